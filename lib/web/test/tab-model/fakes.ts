/** A tokenizer of single bytes and a few words, and a network that follows a script. */

import { chat, type ChatModel } from '../../src/tab-model/engine/chat';
import { ChatTemplate } from '../../src/tab-model/engine/template';
import { Vocabulary } from '../../src/tab-model/engine/vocabulary';
import type { ChatJob, ChatTool, JobEvent, Json } from '../../src/tab-model/protocol';

let next = 256;
const SYMBOLS = Array.from({ length: 256 }, (_, byte) =>
  String.fromCharCode((byte > 32 && byte < 127) || (byte > 160 && byte !== 173) ? byte : next++),
);
const ADDED = ['<|end|>', '<tool_call>', '": "', '"}}'];
export const END = 256;
export const SIZE = END + ADDED.length;

export const vocabulary = new Vocabulary(
  {
    normalizer: null,
    post_processor: null,
    pre_tokenizer: { type: 'ByteLevel', add_prefix_space: false },
    decoder: { type: 'ByteLevel' },
    added_tokens: ADDED.map((content, n) => ({ id: END + n, content, special: n === 0 })),
    model: { type: 'BPE', merges: [], vocab: Object.fromEntries(SYMBOLS.map((s, id) => [s, id])) },
  } as never,
  {},
);

const TEMPLATE = '{% for m in messages %}{{ m.role }}: {{ m.content }}<|end|>{% endfor %}';

export function tool(name: string, properties: Json, required = Object.keys(properties)): ChatTool {
  const parameters = { type: 'object', properties, required };
  return { type: 'function', function: { name, description: '', parameters } };
}

export const JOB: ChatJob = {
  kind: 'chat',
  messages: [{ role: 'user', content: 'Hi' }],
  tools: [],
  tool_choice: 'auto',
  forced_tool: null,
  parallel: true,
  schema: null,
  constrain: true,
  max_tokens: 300,
  stop: [],
  top_logprobs: null,
  temperature: 0,
  top_p: 1,
  seed: 0,
  frequency_penalty: 0,
  presence_penalty: 0,
  logit_bias: {},
};

/** `logitsAt` is told how many tokens have been written. */
export async function reply(logitsAt: (step: number) => Float32Array, changes: Partial<ChatJob>) {
  let step = 0;
  const model: ChatModel = {
    vocabulary,
    template: new ChatTemplate(TEMPLATE, {}),
    endTokens: [END],
    context: 2000,
    network: {
      rewind: ({ length }) => Promise.resolve(length - 1),
      read: () => Promise.resolve(logitsAt(step++)),
    },
  };
  const events: JobEvent[] = [];
  const result = await chat(
    model,
    { ...JOB, ...changes },
    (e) => events.push(e),
    async () => {},
  );
  let text = '';
  const calls: { name: string; arguments: string }[] = [];
  for (const event of events) {
    if (event.type === 'text') text += event.text;
    if (event.type === 'call') calls.push({ name: event.name, arguments: '' });
    if (event.type === 'arguments') calls[calls.length - 1].arguments += event.text;
  }
  return { text, calls, events, result };
}

/** A model that wants to write `text` and stop. */
export function wanting(text: string): (step: number) => Float32Array {
  const ids = vocabulary.encode(text);
  return (step) => new Float32Array(SIZE).map((_, id) => (id === (ids[step] ?? END) ? 9 : 0));
}
