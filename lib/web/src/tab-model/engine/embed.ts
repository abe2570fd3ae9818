/** Texts to vectors: the mean of an encoder's outputs, scaled to length 1. */

import type { InferenceSession } from 'onnxruntime-web';

import { type Emit, type Json, ModelError } from '../protocol';
import type { Pause } from './chat';
import { int64, type Runtime } from './runtime';
import type { Vocabulary } from './vocabulary';

export interface Encoder {
  runtime: Runtime;
  session: InferenceSession;
  vocabulary: Vocabulary;
  context: number;
}

export async function embed(
  model: Encoder,
  texts: string[],
  emit: Emit,
  pause: Pause,
): Promise<Json> {
  const encoded = texts.map((text) => model.vocabulary.encode(text, true));
  const long = encoded.findIndex((tokens) => tokens.length > model.context);
  if (long >= 0) {
    throw new ModelError(
      'context_length_exceeded',
      `This model's context holds ${model.context} tokens, and input[${long}] has ` +
        `${encoded[long].length}. Split that text into shorter ones.`,
    );
  }
  const vectors: number[][] = [];
  // One at a time, so that a text's vector does not depend on the others in the request.
  for (const tokens of encoded) {
    emit({ type: 'progress', stage: 'embedding', done: vectors.length, total: texts.length });
    await pause();
    vectors.push(await vectorOf(model, tokens));
  }
  return { vectors, tokens: encoded.flat().length };
}

async function vectorOf({ runtime, session }: Encoder, tokens: number[]): Promise<number[]> {
  const values: Record<string, number[]> = {
    input_ids: tokens,
    attention_mask: tokens.map(() => 1),
    token_type_ids: tokens.map(() => 0),
  };
  const feeds = session.inputNames.map((name) => [name, int64(runtime, values[name])] as const);
  const { data, dims } = (await session.run(Object.fromEntries(feeds)))[session.outputNames[0]];
  const sum = new Array<number>(dims[dims.length - 1]).fill(0);
  (data as Float32Array).forEach((value, at) => (sum[at % sum.length] += value));
  const length = Math.hypot(...sum);
  return sum.map((value) => Math.fround(value / length));
}
