// How far rounded weights move a model's next-token probabilities from the unrounded model's.
// Usage, in lib/web, with FOLDER holding model.safetensors and PRECISION int8, blocks8 or int4:
//   npx esbuild ../../benchmarks/tab_model/rounding.js --bundle --format=esm --platform=node \
//     --packages=external | node --input-type=module - FOLDER PRECISION

import fs from 'node:fs';
import path from 'node:path';

import * as ort from 'onnxruntime-web';

import { Network } from '../../lib/web/src/tab-model/engine/network';
import { openSession } from '../../lib/web/src/tab-model/engine/runtime';
import { highest, logSumExp } from '../../lib/web/src/tab-model/engine/sampling';
import { ChatTemplate } from '../../lib/web/src/tab-model/engine/template';
import { Vocabulary } from '../../lib/web/src/tab-model/engine/vocabulary';
import { fromBlob } from '../../lib/web/src/tab-model/files';
import { buildDecoder } from '../../lib/web/src/tab-model/onnx/decoder';
import { Tensors } from '../../lib/web/src/tab-model/onnx/safetensors';

const QUESTIONS = [
  'Why is the sky blue?',
  'Write a Python function that adds up a list.',
  'How do I brew green tea?',
  'Write a polite email that asks where my parcel is.',
];
const TOKENS = 25;

const [folder, precision] = process.argv.slice(2);
const text = (name) => fs.readFileSync(path.join(folder, name), 'utf8');
const settings = JSON.parse(text('tokenizer_config.json'));
const vocabulary = new Vocabulary(JSON.parse(text('tokenizer.json')), settings);
const template = new ChatTemplate(settings.chat_template ?? text('chat_template.jinja'), {});
ort.env.wasm.numThreads = 1;

/** Log probabilities at each step of the greedy answers, or along those of `leader`. */
async function steps(kind, leader) {
  const weights = fromBlob(await fs.openAsBlob(path.join(folder, 'model.safetensors')));
  const config = JSON.parse(text('config.json'));
  const model = await buildDecoder(config, await Tensors.open([weights]), kind, 256);
  const session = await openSession(ort, model, 'cpu');
  const network = new Network(ort, session);
  const found = [];
  for (const content of QUESTIONS) {
    const prompt = template.render({ messages: [{ role: 'user', content }], tools: [] });
    let tokens = vocabulary.encode(prompt);
    tokens = tokens.slice(await network.rewind(tokens));
    for (let n = 0; n < TOKENS; n++) {
      const logits = await network.read(tokens);
      const total = logSumExp(logits);
      found.push(logits.map((logit) => logit - total));
      tokens = [highest((leader ?? found)[found.length - 1])];
    }
  }
  await session.release();
  return found;
}

const exact = await steps('float32');
const rounded = await steps(precision, exact);
const same = exact.filter((step, n) => highest(step) === highest(rounded[n])).length;
const divergence = (step, n) =>
  step.reduce((sum, logprob, id) => sum + Math.exp(logprob) * (logprob - rounded[n][id]), 0);
const mean = exact.map(divergence).reduce((a, b) => a + b) / exact.length;
console.log(`Same likeliest token: ${same} of ${exact.length}. Mean KL: ${mean.toFixed(4)}.`);
