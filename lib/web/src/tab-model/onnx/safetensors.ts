/** Reads tensors from .safetensors files a few rows at a time, so that no file is held whole. */

import type { ModelFile } from '../files';
import { ModelError } from '../protocol';

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

type Located = Entry & { file: ModelFile; from: number; to: number };

/** A vector is a matrix of one row. */
export interface Matrix {
  rows: number;
  columns: number;
  /** The values, in runs of whole rows. A run may be changed in place. */
  runs(): AsyncIterable<Float32Array>;
}

/** Few enough to stay in the processor's cache through every pass over them. */
const RUN_VALUES = 1 << 16;
const RUNS_PER_REPORT = 32;
const LARGEST_HEADER = 1 << 22;
const DECODERS: Record<string, [bytes: number, (data: ArrayBuffer) => Float32Array]> = {
  F32: [4, (data) => new Float32Array(data)],
  BF16: [2, (data) => fromBfloat16(new Uint16Array(data))],
  F16: [2, (data) => Float32Array.from(new Uint16Array(data), fromFloat16)],
};

export class Tensors {
  readonly #entries = new Map<string, Located>();
  /** Told how many bytes have been read. */
  onProgress?: (done: number, total: number) => Promise<void>;
  #runCount = 0;
  #done = 0;
  #total = 0;

  static async open(files: ModelFile[]): Promise<Tensors> {
    const tensors = new Tensors();
    for (const file of files) await tensors.#index(file);
    return tensors;
  }

  has(name: string): boolean {
    return this.#entries.has(name);
  }

  /** The named tensors, one below another. */
  matrix(...names: string[]): Matrix {
    const parts = names.map((name) => {
      const entry = this.#entries.get(name);
      if (!entry) throw new ModelError('model_unusable', `The weights lack the tensor ${name}.`);
      return entry;
    });
    const columns = parts[0].shape.at(-1) ?? 1;
    const rows = parts.reduce((sum, { shape }) => sum + (shape.length > 1 ? shape[0] : 1), 0);
    return { rows, columns, runs: () => this.#runs(parts, columns) };
  }

  async vector(name: string): Promise<Float32Array> {
    for await (const run of this.matrix(name).runs()) return run;
    return new Float32Array();
  }

  async *#runs(parts: Located[], columns: number): AsyncIterable<Float32Array> {
    for (const { dtype, file, from, to } of parts) {
      const [bytes, decode] = DECODERS[dtype];
      const step = Math.ceil(RUN_VALUES / columns) * columns * bytes;
      for (let at = from; at < to; at += step) {
        const run = (await file.read(at, Math.min(at + step, to))).buffer;
        this.#done += run.byteLength;
        if (this.#runCount++ % RUNS_PER_REPORT === 0)
          await this.onProgress?.(this.#done, this.#total);
        yield decode(run);
      }
    }
  }

  /** Counts a tensor twice in the progress, as it will be read twice. */
  expectAgain(name: string): void {
    const { from = 0, to = 0 } = this.#entries.get(name) ?? {};
    this.#total += to - from;
  }

  async #index(file: ModelFile): Promise<void> {
    const { start, header } = await readHeader(file);
    for (const [name, entry] of Object.entries(header)) {
      if (name === '__metadata__') continue;
      if (!(entry.dtype in DECODERS)) {
        const problem = `The weights are stored as ${entry.dtype}. Use BF16, F16 or F32 weights.`;
        throw new ModelError('model_unusable', problem);
      }
      const [from, to] = entry.data_offsets;
      if (start + to > file.size) {
        throw new ModelError('model_unusable', 'A .safetensors file is cut short.');
      }
      this.#entries.set(name, { ...entry, file, from: start + from, to: start + to });
      this.#total += to - from;
    }
  }
}

async function readHeader(
  file: ModelFile,
): Promise<{ start: number; header: Record<string, Entry> }> {
  const opening = await file.read(0, LARGEST_HEADER);
  try {
    const start = 8 + Number(new DataView(opening.buffer).getBigUint64(0, true));
    const text = new TextDecoder().decode(opening.subarray(8, start));
    return { start, header: JSON.parse(text) as Record<string, Entry> };
  } catch {
    throw new ModelError('model_unusable', 'A .safetensors file does not start with its index.');
  }
}

function fromBfloat16(halves: Uint16Array): Float32Array {
  const bits = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) bits[i] = halves[i] << 16;
  return new Float32Array(bits.buffer);
}

export function fromFloat16(half: number): number {
  const exponent = (half >> 10) & 31;
  const fraction = (half & 1023) / 1024;
  const size = exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return half & 0x8000 ? -size : size;
}
