/** Runs jobs, one at a time. It keeps one chat model and one embedding model in memory. */

import type { InferenceSession } from 'onnxruntime-web';

import { type ModelFiles, readJson, readText } from '../files';
import { deviceFor, weightFiles } from '../layout';
import { buildDecoder, checkConvertible, type DecoderConfig } from '../onnx/decoder';
import type { OnnxModel } from '../onnx/graph';
import { Tensors } from '../onnx/safetensors';
import { type Device, type Emit, type Job, type Json, ModelError } from '../protocol';
import { chat, type ChatModel, type Pause, promptOf, type TextModel } from './chat';
import { embed, type Encoder } from './embed';
import { Network } from './network';
import { openSession, type Runtime } from './runtime';
import { ChatTemplate } from './template';
import { Vocabulary } from './vocabulary';

/** The cache of a longer conversation would crowd the 4 GB that WebAssembly can address. */
const LONGEST_CONTEXT = 8192;
/** Bytes of weights. At 4 bits a smaller model saves little memory, and picks wrong tools. */
const FOUR_BITS_ABOVE = 2e9;

export interface Task {
  job: Job;
  /** Changes whenever the files do. */
  key: string;
  files: ModelFiles;
  device: Device;
  emit: Emit;
  pause: Pause;
}

/** Holds the value for the latest key, and frees the one before. */
class Slot<T extends object> {
  #held?: { key: string; value: T & { session?: InferenceSession } };

  async get(key: string, load: () => Promise<T>): Promise<T> {
    if (this.#held?.key !== key) {
      await this.#held?.value.session?.release();
      this.#held = undefined;
      this.#held = { key, value: await load() };
    }
    return this.#held.value;
  }
}

export class Engine {
  readonly #text = new Slot<TextModel>();
  readonly #chat = new Slot<ChatModel & { network: Network }>();
  readonly #encoder = new Slot<Encoder>();

  constructor(private readonly runtimeFor: (device: Device) => Promise<Runtime>) {}

  async run(task: Task): Promise<Json> {
    const { job, key, files, emit, pause } = task;
    if (job.kind === 'embed') {
      const encoder = await this.#encoder.get(key, () => this.#loadEncoder(files));
      return embed(encoder, job.texts, emit, pause);
    }
    const text = await this.#text.get(key, () => loadText(files));
    if (job.kind === 'template') return { prompt: promptOf(text, job).text };
    if (job.kind === 'tokenize') {
      const piece = (id: number) => ({ id, bytes: [...text.vocabulary.bytes(id)] });
      return { tokens: text.vocabulary.encode(job.text).map(piece) };
    }
    const model = await this.#chat.get(`${key} ${task.device}`, () => this.#loadChat(task, text));
    if (job.kind !== 'chat') return {};
    const { busy } = model.network;
    const result = await chat(model, job, emit, pause);
    return { ...result, runtime_ms: model.network.busy - busy };
  }

  async #loadChat({ files, device: wanted, emit, pause }: Task, text: TextModel) {
    const paths = Object.keys(files);
    const device = deviceFor(paths, wanted);
    const weights = weightFiles(paths, device);
    const config = await readJson<DecoderConfig>(files, 'config.json');
    emit({ type: 'progress', stage: 'loading', done: 0, total: 1 });
    const runtime = await this.runtimeFor(device);
    let model: OnnxModel;
    if (weights[0].endsWith('.onnx')) {
      model = await readExport(files, weights);
    } else {
      checkConvertible(config);
      const tensors = await Tensors.open(weights.map((path) => files[path]));
      tensors.onProgress = (done, total) => {
        emit({ type: 'progress', stage: 'loading', done, total });
        return pause();
      };
      const bytes = weights.reduce((sum, path) => sum + files[path].size, 0);
      const precision = device === 'cpu' ? 'int8' : bytes > FOUR_BITS_ABOVE ? 'int4' : 'blocks8';
      model = await buildDecoder(config, tensors, precision, text.context);
    }
    const session = await openSession(runtime, model, device, config.num_hidden_layers);
    return { ...text, session, network: new Network(runtime, session) };
  }

  async #loadEncoder(files: ModelFiles): Promise<Encoder> {
    const runtime = await this.runtimeFor('cpu');
    const model = await readExport(files, weightFiles(Object.keys(files), 'cpu'));
    const session = await openSession(runtime, model, 'cpu');
    return { runtime, session, ...(await loadVocabulary(files)) };
  }
}

async function readExport(files: ModelFiles, [path, ...others]: string[]): Promise<OnnxModel> {
  const bytes = (file: string) => files[file].read(0, files[file].size);
  const externalData = await Promise.all(
    others.map(async (file) => ({ path: file.replace('onnx/', ''), data: await bytes(file) })),
  );
  return { graph: await bytes(path), externalData };
}

async function loadVocabulary(files: ModelFiles) {
  const config = await readJson<DecoderConfig & Json>(files, 'config.json');
  const settings = await readJson<Json>(files, 'tokenizer_config.json');
  const vocabulary = new Vocabulary(await readJson(files, 'tokenizer.json'), settings);
  const context = Math.min(config.max_position_embeddings ?? Infinity, LONGEST_CONTEXT);
  return { config, settings, vocabulary, context };
}

async function loadText(files: ModelFiles): Promise<TextModel> {
  const { config, settings, vocabulary, context } = await loadVocabulary(files);
  const source = (await readText(files['chat_template.jinja'])) ?? settings.chat_template;
  if (typeof source !== 'string') {
    throw new ModelError('model_unusable', 'This model has no chat template, so it cannot chat.');
  }
  const [bos_token, eos_token] = [settings.bos_token, settings.eos_token].map(
    (token) => (token as { content?: string } | null)?.content ?? (token as string | null) ?? '',
  );
  const generation = await readJson<Json>(files, 'generation_config.json');
  const endTokens = [vocabulary.idOf(eos_token), config.eos_token_id, generation.eos_token_id]
    .flat()
    .filter((id) => typeof id === 'number');
  const template = new ChatTemplate(source, { bos_token, eos_token });
  return { vocabulary, template, endTokens, context };
}
