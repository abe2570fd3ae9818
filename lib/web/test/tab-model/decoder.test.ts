// @vitest-environment node

import * as ort from 'onnxruntime-web';
import { expect, test } from 'vitest';

import { Network } from '../../src/tab-model/engine/network';
import { openSession } from '../../src/tab-model/engine/runtime';
import { fromBlob } from '../../src/tab-model/files';
import { buildDecoder, checkConvertible } from '../../src/tab-model/onnx/decoder';
import type { Precision } from '../../src/tab-model/onnx/linear';
import { Tensors } from '../../src/tab-model/onnx/safetensors';

ort.env.wasm.numThreads = 1;

const CONFIG = {
  model_type: 'llama',
  hidden_size: 128,
  num_hidden_layers: 1,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  rms_norm_eps: 1e-5,
};
const SHAPES = {
  embed_tokens: [40, 128],
  norm: [128],
  'layers.0.input_layernorm': [128],
  'layers.0.post_attention_layernorm': [128],
  'layers.0.self_attn.q_proj': [128, 128],
  'layers.0.self_attn.k_proj': [64, 128],
  'layers.0.self_attn.v_proj': [64, 128],
  'layers.0.self_attn.o_proj': [128, 128],
  'layers.0.mlp.gate_proj': [192, 128],
  'layers.0.mlp.up_proj': [192, 128],
  'layers.0.mlp.down_proj': [128, 192],
};

function checkpoint(): Blob {
  let [state, at] = [1, 0];
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647 - 0.5;
  const header: Record<string, unknown> = {};
  const parts = Object.entries(SHAPES).map(([name, shape]) => {
    const values = new Float32Array(shape.reduce((a, b) => a * b));
    values.forEach((_, i) => (values[i] = shape.length > 1 ? random() / 4 : 1 + random()));
    const data_offsets = [at, (at += values.byteLength)];
    header[`model.${name}.weight`] = { dtype: 'F32', shape, data_offsets };
    return values;
  });
  const index = JSON.stringify(header);
  return new Blob([BigUint64Array.of(BigInt(index.length)), index, ...parts]);
}

async function network(precision: Precision): Promise<Network> {
  const tensors = await Tensors.open([fromBlob(checkpoint())]);
  const model = await buildDecoder(CONFIG, tensors, precision, 64);
  return new Network(ort, await openSession(ort, model, 'cpu'));
}

function relativeError(found: Float32Array, exact: Float32Array): number {
  return Math.hypot(...found.map((value, i) => value - exact[i])) / Math.hypot(...exact);
}

test.each([
  ['int8', 0.03],
  ['blocks8', 0.03],
  ['int4', 0.2],
] as const)('%s weights stay near the unrounded ones', { timeout: 60_000 }, async (kind, most) => {
  const tokens = [3, 14, 15, 9, 26];
  const exact = await (await network('float32')).read(tokens);
  expect(relativeError(await (await network(kind)).read(tokens), exact)).toBeLessThan(most);
});

test('a rewound cache gives the logits of a fresh reading', { timeout: 60_000 }, async () => {
  const used = await network('int8');
  await used.read([3, 14, 15, 9]);
  expect(await used.rewind([3, 14, 7, 8])).toBe(2);
  const fresh = await (await network('int8')).read([3, 14, 7, 8]);
  expect(relativeError(await used.read([7, 8]), fresh)).toBeLessThan(0.005);
  expect(await used.rewind([3, 14, 7, 8])).toBe(3);
});

test('what cannot be converted is refused by name', async () => {
  expect(() => checkConvertible({ ...CONFIG, model_type: 'qwen3' })).toThrow(/"qwen3"/);
  expect(() => checkConvertible({ ...CONFIG, layer_types: ['mamba'] })).toThrow(/other than/);
  await expect(Tensors.open([fromBlob(checkpoint().slice(0, 9000))])).rejects.toThrow(/cut short/);
  await expect(Tensors.open([fromBlob(new Blob(['<html>']))])).rejects.toThrow(/its index/);
});
