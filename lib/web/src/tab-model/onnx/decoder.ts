/** Turns a Llama or Granite checkpoint, as its makers publish it, into an ONNX decoder. */

import { ModelError } from '../protocol';
import { FLOAT, Graph, INT32, INT64, type OnnxModel } from './graph';
import { Linears, type Precision, ROTATED } from './linear';
import type { Tensors } from './safetensors';

/** The fields of config.json that are read. The multipliers are Granite's. */
export interface DecoderConfig {
  model_type?: string;
  hidden_size: number;
  hidden_act?: string;
  head_dim?: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  num_key_value_heads?: number;
  num_local_experts?: number;
  layer_types?: string[];
  position_embedding_type?: string;
  max_position_embeddings?: number;
  rms_norm_eps: number;
  rope_theta?: number;
  rope_scaling?: unknown;
  rope_parameters?: { rope_theta?: number; rope_type?: string };
  attention_bias?: boolean;
  mlp_bias?: boolean;
  attention_multiplier?: number;
  embedding_multiplier?: number;
  residual_multiplier?: number;
  logits_scaling?: number;
}

const EMBEDDINGS = 'model.embed_tokens.weight';

/** Refuses a checkpoint that the graph below would compute wrongly. */
export function checkConvertible(config: DecoderConfig): void {
  const type = config.model_type ?? 'unknown';
  const found = Object.entries({
    [`the architecture "${type}"`]: !['llama', 'granite', 'granitemoehybrid'].includes(type),
    'layers other than attention': config.layer_types?.some((each) => each !== 'attention'),
    'a mixture of experts': config.num_local_experts,
    'scaled or absent rotary positions':
      config.rope_scaling ||
      (config.rope_parameters?.rope_type ?? 'default') !== 'default' ||
      (config.position_embedding_type ?? 'rope') !== 'rope',
    biases: config.attention_bias || config.mlp_bias,
    'an activation other than SiLU': (config.hidden_act ?? 'silu') !== 'silu',
    [`a width that is no multiple of ${ROTATED}`]: config.hidden_size % ROTATED !== 0,
  }).find(([, present]) => present);
  if (found) {
    throw new ModelError(
      'model_unusable',
      `This model has ${found[0]}, which cannot be run from .safetensors files here. Use its ` +
        'ONNX export, which has a folder named onnx.',
    );
  }
}

/** Its inputs and outputs are named as in ONNX exports. Logits are for the last token only. */
export async function buildDecoder(
  config: DecoderConfig,
  tensors: Tensors,
  precision: Precision,
  context: number,
): Promise<OnnxModel> {
  const graph = new Graph();
  const linears = new Linears(graph, precision);
  const heads = config.num_attention_heads;
  const sharedHeads = config.num_key_value_heads ?? heads;
  const headSize = config.head_dim ?? config.hidden_size / heads;
  const head = tensors.has('lm_head.weight') ? 'lm_head.weight' : EMBEDDINGS;
  if (head === EMBEDDINGS) tensors.expectAgain(head);

  const ids = graph.input('input_ids', INT64, [1, 'new']);
  const mask = graph.input('attention_mask', INT64, [1, 'all']);
  const count = graph.op('ReduceSum', [mask, graph.integers(1)], { keepdims: 0 });
  const last = graph.op('Cast', [graph.op('Sub', [count, graph.integers(1)])], { to: INT32 });
  const total = graph.op('Cast', [graph.op('Shape', [mask], { start: 1 })], { to: INT32 });
  const theta = config.rope_parameters?.rope_theta ?? config.rope_theta ?? 10_000;
  const rotary = [Math.cos, Math.sin].map((wave) =>
    graph.constant(rotaryTable(wave, theta, headSize, context), [context, headSize / 2]),
  );
  const ones = graph.constant(new Float32Array(config.hidden_size).fill(1));

  const times = (x: string, factor = 1) =>
    factor === 1 ? x : graph.op('Mul', [x, graph.scalar(factor)]);

  async function normThenLinear(x: string, norm: string, names: string[], sensitive = false) {
    const attributes = { epsilon: { float: config.rms_norm_eps }, axis: -1 };
    const normed = graph.op('SimplifiedLayerNormalization', [x, ones], attributes);
    return linears.apply(normed, tensors.matrix(...names), await tensors.vector(norm), sensitive);
  }

  async function attention(x: string, layer: number, at: string): Promise<string> {
    const names = [...'qkv'].map((part) => `${at}self_attn.${part}_proj.weight`);
    const packed = await normThenLinear(x, `${at}input_layernorm.weight`, names, true);
    const parts = [graph.name(), graph.name(), graph.name()];
    const widths = [heads, sharedHeads, sharedHeads].map((each) => each * headSize);
    graph.op('Split', [packed, graph.integers(...widths)], { axis: -1 }, parts);
    const past = ['key', 'value'].map((part) =>
      graph.input(`past_key_values.${layer}.${part}`, FLOAT, [1, sharedHeads, 'past', headSize]),
    );
    const present = ['key', 'value'].map((part) =>
      graph.output(`present.${layer}.${part}`, FLOAT, [1, sharedHeads, 'all', headSize]),
    );
    const mixed = graph.op(
      'ms.GroupQueryAttention',
      [...parts, ...past, last, total, ...rotary],
      {
        num_heads: heads,
        kv_num_heads: sharedHeads,
        do_rotary: 1,
        scale: { float: config.attention_multiplier ?? headSize ** -0.5 },
      },
      [graph.name(), ...present],
    );
    return linears.apply(mixed, tensors.matrix(`${at}self_attn.o_proj.weight`), undefined, true);
  }

  async function feedForward(x: string, at: string): Promise<string> {
    const [down, ...up] = (
      config.model_type === 'granitemoehybrid'
        ? ['shared_mlp.output_linear', 'shared_mlp.input_linear']
        : ['mlp.down_proj', 'mlp.gate_proj', 'mlp.up_proj']
    ).map((name) => `${at}${name}.weight`);
    const both = await normThenLinear(x, `${at}post_attention_layernorm.weight`, up);
    const [gate, value] = [graph.name(), graph.name()];
    graph.op('Split', [both], { axis: -1, num_outputs: 2 }, [gate, value]);
    const opened = graph.op('Mul', [gate, graph.op('Sigmoid', [gate])]);
    return linears.apply(graph.op('Mul', [opened, value]), tensors.matrix(down));
  }

  let x = times(await linears.lookUp(ids, tensors.matrix(EMBEDDINGS)), config.embedding_multiplier);
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const at = `model.layers.${layer}.`;
    x = graph.op('Add', [x, times(await attention(x, layer, at), config.residual_multiplier)]);
    x = graph.op('Add', [x, times(await feedForward(x, at), config.residual_multiplier)]);
  }
  x = graph.op('Slice', [x, graph.integers(-1), graph.integers(context), graph.integers(1)]);
  x = await normThenLinear(x, 'model.norm.weight', [head], true);
  const logits = graph.output('logits', FLOAT, [1, 1, tensors.matrix(head).rows]);
  graph.op('Div', [x, graph.scalar(config.logits_scaling ?? 1)], {}, [logits]);
  return graph.finish();
}

function rotaryTable(wave: (angle: number) => number, theta: number, size: number, length: number) {
  const rates = Array.from({ length: size / 2 }, (_, i) => theta ** ((-2 * i) / size));
  return new Float32Array(length * rates.length).map((_, at) =>
    wave(Math.floor(at / rates.length) * rates[at % rates.length]),
  );
}
