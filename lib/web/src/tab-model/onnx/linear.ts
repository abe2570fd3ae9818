/**
 * A linear layer, with its weights rounded row by row for a CPU, or block by block for a GPU.
 *
 * A few channels of a layer's input are hundreds of times larger than the rest, and rounding to
 * their scale garbles answers. So input and weights are both multiplied by one Hadamard matrix,
 * which spreads each channel over its neighbours and leaves the product unchanged.
 */

import type { Graph } from './graph';
import type { Matrix } from './safetensors';

/** `int8` is for a CPU, and the next two for a GPU. `float32` measures what the others lose. */
export type Precision = 'int8' | 'blocks8' | 'int4' | 'float32';

/** How many channels are mixed. Layer widths must be a multiple of it. */
export const ROTATED = 64;
const GPU_BLOCK = 32;
/**
 * The outputs in one strip of a CPU's weights. ONNX Runtime repacks them column by column at each
 * run, which is three times quicker from strips that fit the processor's cache.
 */
const STRIP = 64;

export class Linears {
  readonly #graph: Graph;
  #rotation?: string;

  constructor(
    graph: Graph,
    private readonly precision: Precision,
  ) {
    this.#graph = graph;
  }

  /** `(x * gain) @ weights.T`. A norm's gain is where most large channels come from. */
  async apply(x: string, weights: Matrix, gain?: Float32Array, sensitive = false): Promise<string> {
    if (this.precision === 'float32') return this.#float32(x, weights, gain);
    if (this.precision === 'int8')
      return this.#int8(this.#rotate(x, weights), rotated(weights, gain));
    const bits = this.precision === 'int4' && !sensitive ? 4 : 8;
    return this.#blocks(this.#rotate(x, weights), rotated(weights, gain), bits);
  }

  /** The rows of `table` that `ids` name. */
  async lookUp(ids: string, table: Matrix): Promise<string> {
    const graph = this.#graph;
    const shape = [table.rows, table.columns];
    if (this.precision === 'float32') {
      return graph.op('Gather', [graph.constant(await whole(table), shape), ids]);
    }
    const { values, scales } = await roundRows(table, 1);
    const rows = graph.op('Gather', [graph.constant(values, shape), ids]);
    const scale = graph.op('Gather', [graph.constant(scales, [table.rows, 1]), ids]);
    return graph.op('Mul', [graph.op('Cast', [rows], { to: 1 }), scale]);
  }

  #rotate(x: string, { columns }: Matrix): string {
    const graph = this.#graph;
    this.#rotation ??= graph.constant(rotationMatrix(), [ROTATED, ROTATED]);
    const groups = graph.op('Reshape', [x, graph.integers(-1, ROTATED)]);
    const mixed = graph.op('MatMul', [groups, this.#rotation]);
    return graph.op('Reshape', [mixed, graph.integers(1, -1, columns)]);
  }

  async #float32(x: string, weights: Matrix, gain?: Float32Array): Promise<string> {
    const graph = this.#graph;
    const matrix = graph.constant(await whole(weights), [weights.rows, weights.columns]);
    const scaled = gain ? graph.op('Mul', [x, graph.constant(gain)]) : x;
    return graph.op('ms.FusedMatMul', [scaled, matrix], { transB: 1 });
  }

  /** Each token has its own scale, so that one token's large values do not coarsen the others. */
  async #int8(x: string, weights: Matrix): Promise<string> {
    const graph = this.#graph;
    const { values, scales } = await roundRows(weights, STRIP);
    const largest = graph.op('ReduceMax', [graph.op('Abs', [x]), graph.integers(-1)]);
    const scale = graph.op('Add', [largest, graph.scalar(1e-20)]);
    const step = graph.scalar(1 / 127);
    const zero = graph.constant(Uint8Array.of(128), []);
    const rounded = graph.op('QuantizeLinear', [graph.op('Div', [x, scale]), step, zero]);
    const strips = scales.length / STRIP;
    const matrix = graph.constant(values, [strips, weights.columns, STRIP]);
    const inputs = [rounded, matrix, step, graph.constant(scales, [strips, 1, STRIP]), zero];
    let y = graph.op('ms.MatMulIntegerToFloat', inputs);
    y = graph.op('Transpose', [y], { perm: [1, 0, 2] });
    y = graph.op('Reshape', [y, graph.integers(1, -1, scales.length)]);
    if (scales.length > weights.rows) {
      y = graph.op('Slice', [y, ...[0, weights.rows, -1].map((each) => graph.integers(each))]);
    }
    return graph.op('Mul', [y, scale]);
  }

  async #blocks(x: string, weights: Matrix, bits: 4 | 8): Promise<string> {
    const graph = this.#graph;
    const { rows, columns } = weights;
    const values = new Uint8Array((rows * columns * bits) / 8);
    const scales = new Float32Array((rows * columns) / GPU_BLOCK);
    let block = 0;
    for await (const run of weights.runs()) {
      for (let at = 0; at < run.length; at += GPU_BLOCK, block++) {
        scales[block] = roundBlock(run, at, bits, values, block * GPU_BLOCK);
      }
    }
    const shape = [rows, columns / GPU_BLOCK, (GPU_BLOCK * bits) / 8];
    return graph.op('ms.MatMulNBits', [x, graph.constant(values, shape), graph.constant(scales)], {
      K: columns,
      N: rows,
      bits,
      block_size: GPU_BLOCK,
    });
  }
}

function rotated(weights: Matrix, gain?: Float32Array): Matrix {
  async function* runs() {
    for await (const run of weights.runs()) {
      if (gain) multiplyRows(run, gain);
      hadamard(run);
      yield run;
    }
  }
  return { ...weights, runs };
}

function multiplyRows(run: Float32Array, gain: Float32Array): void {
  for (let at = 0; at < run.length; at += gain.length) {
    for (let i = 0; i < gain.length; i++) run[at + i] *= gain[i];
  }
}

/** The fast Walsh-Hadamard transform of each group of ROTATED values, two levels to a pass. */
function hadamard(values: Float32Array): void {
  for (let gap = 1; gap < ROTATED; gap *= 4) {
    for (let start = 0; start < values.length; start += 4 * gap) {
      for (let i = start; i < start + gap; i++) {
        const a = values[i] + values[i + gap];
        const b = values[i] - values[i + gap];
        const c = values[i + 2 * gap] + values[i + 3 * gap];
        const d = values[i + 2 * gap] - values[i + 3 * gap];
        values[i] = a + c;
        values[i + gap] = b + d;
        values[i + 2 * gap] = a - c;
        values[i + 3 * gap] = b - d;
      }
    }
  }
}

/** The inverse of `hadamard`, as a matrix. */
function rotationMatrix(): Float32Array {
  const matrix = new Float32Array(ROTATED * ROTATED);
  for (let i = 0; i < ROTATED; i++) matrix[i * ROTATED + i] = 1 / ROTATED;
  hadamard(matrix);
  return matrix;
}

async function whole(matrix: Matrix): Promise<Float32Array> {
  const values = new Float32Array(matrix.rows * matrix.columns);
  let at = 0;
  for await (const run of matrix.runs()) {
    values.set(run, at);
    at += run.length;
  }
  return values;
}

/** 8-bit values with one scale for each row, as transposed strips of rows. The last is padded. */
async function roundRows(matrix: Matrix, strip: number) {
  const { rows, columns } = matrix;
  const scales = new Float32Array(Math.ceil(rows / strip) * strip);
  const values = new Int8Array(scales.length * columns);
  let row = 0;
  for await (const run of matrix.runs()) {
    for (let at = 0; at < run.length; at += columns, row++) {
      const first = (row - (row % strip)) * columns + (row % strip);
      scales[row] = roundRow(run.subarray(at, at + columns), values.subarray(first), strip);
    }
  }
  return { values, scales };
}

function roundRow(row: Float32Array, rounded: Int8Array, stride: number): number {
  const scale = Math.abs(extreme(row, 0, row.length)) / 127 || 1;
  const inverse = 1 / scale;
  for (let i = 0; i < row.length; i++) rounded[i * stride] = ((row[i] * inverse + 128.5) | 0) - 128;
  return scale;
}

/** The value farthest from zero. */
function extreme(run: Float32Array, from: number, to: number): number {
  let size = 0;
  let value = 0;
  for (let i = from; i < to; i++) {
    if (Math.abs(run[i]) > size) size = Math.abs((value = run[i]));
  }
  return value;
}

/** Writes one block of unsigned values, centred on half their range, and returns its scale. */
function roundBlock(run: Float32Array, at: number, bits: number, out: Uint8Array, first: number) {
  const half = 1 << (bits - 1);
  const scale = extreme(run, at, at + GPU_BLOCK) / -half || 1;
  for (let i = 0; i < GPU_BLOCK; i++) {
    const value = Math.min((run[at + i] / scale + half + 0.5) | 0, 2 * half - 1);
    if (bits === 8) out[first + i] = value;
    else out[(first + i) >> 1] |= value << (4 * (i & 1));
  }
  return scale;
}
