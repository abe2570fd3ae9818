/** Runs a decoder on tokens, and keeps its key-value cache so that no token is read twice. */

import type { InferenceSession, Tensor } from 'onnxruntime-web';

import { fromFloat16 } from '../onnx/safetensors';
import { ModelError } from '../protocol';
import { int64, type Runtime } from './runtime';

const PAST = 'past_key_values.';

export class Network {
  /** The tokens that the cache stands for. */
  #tokens: number[] = [];
  #cache: Record<string, Tensor> = {};
  /** Milliseconds spent inside ONNX Runtime, for the benchmark. */
  busy = 0;

  constructor(
    private readonly runtime: Runtime,
    private readonly session: InferenceSession,
  ) {
    for (const input of session.inputMetadata) {
      if (['input_ids', 'attention_mask', 'position_ids'].includes(input.name)) continue;
      if (!input.name.startsWith(PAST) || !input.isTensor) {
        throw new ModelError('model_unusable', `The model wants the unknown input ${input.name}.`);
      }
      const [, heads, , size] = input.shape as number[];
      const empty = input.type === 'float16' ? new Uint16Array() : new Float32Array();
      this.#cache[input.name] = new runtime.Tensor(input.type, empty, [1, heads, 0, size]);
    }
  }

  /** Keeps what the cache shares with `tokens`, short of the last, and returns how many that is. */
  async rewind(tokens: number[]): Promise<number> {
    let kept = 0;
    while (kept < tokens.length - 1 && tokens[kept] === this.#tokens[kept]) kept++;
    if (kept === this.#tokens.length) return kept;
    for (const [name, tensor] of Object.entries(this.#cache)) {
      const [, heads, length, size] = tensor.dims;
      const all = (await tensor.getData(true)) as Float32Array;
      const part = all.slice(0, heads * kept * size);
      for (let head = 1; head < heads; head++) {
        const start = head * length * size;
        part.set(all.subarray(start, start + kept * size), head * kept * size);
      }
      this.#cache[name] = new this.runtime.Tensor(tensor.type, part, [1, heads, kept, size]);
    }
    this.#tokens.length = kept;
    return kept;
  }

  /** Reads more tokens, and returns the logits of the one to follow. */
  async read(tokens: number[]): Promise<Float32Array> {
    const past = this.#tokens.length;
    const feeds: Record<string, Tensor> = {
      ...this.#cache,
      input_ids: int64(this.runtime, tokens),
      attention_mask: int64(this.runtime, new Array<number>(past + tokens.length).fill(1)),
    };
    if (this.session.inputNames.includes('position_ids')) {
      const positions = tokens.map((_, i) => past + i);
      feeds.position_ids = int64(this.runtime, positions);
    }
    const started = performance.now();
    const outputs = await this.session.run(feeds);
    this.busy += performance.now() - started;
    for (const [name, old] of Object.entries(this.#cache)) {
      this.#cache[name] = outputs[name.replace(PAST, 'present.')];
      old.dispose();
    }
    this.#tokens.push(...tokens);
    const { data, dims } = outputs.logits;
    const last = (data as Float32Array | Uint16Array).subarray(-dims[2]);
    return last instanceof Uint16Array
      ? Float32Array.from(last, fromFloat16)
      : new Float32Array(last);
  }
}
