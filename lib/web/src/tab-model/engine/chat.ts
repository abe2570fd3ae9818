/** One reply: read the prompt, then choose a token at a time. */

import {
  type ChatJob,
  type Conversation,
  type Emit,
  type Json,
  ModelError,
  type TokenLogprob,
} from '../protocol';
import { OPEN_TAG } from './call-format';
import { Grammar } from './grammar';
import type { Network } from './network';
import { ReplyReader } from './reply-reader';
import { logSumExp, ranked, Sampler } from './sampling';
import type { ChatTemplate } from './template';
import type { Vocabulary } from './vocabulary';

/** What is needed to read and write a model's text, without its weights. */
export interface TextModel {
  vocabulary: Vocabulary;
  template: ChatTemplate;
  endTokens: number[];
  context: number;
}

export interface ChatModel extends TextModel {
  network: Pick<Network, 'rewind' | 'read'>;
}

/** Lets a request to stop arrive, and throws if one has. */
export type Pause = () => Promise<void>;

/** For a request that sets no limit: a small model can repeat itself for ever. */
const USUAL_LIMIT = 1024;
/**
 * Tokens that are read between two chances to stop. Each batch has a fixed cost of about five
 * tokens. The size does not follow the computer's speed, as the logits change slightly with it.
 */
const BATCH = 64;

export function promptOf({ vocabulary, template }: TextModel, { messages, tools }: Conversation) {
  const escaped = JSON.parse(JSON.stringify({ messages, tools }), (_key, value: unknown) =>
    typeof value === 'string' ? vocabulary.escape(value) : value,
  ) as Conversation;
  const text = template.render(escaped);
  return { text: vocabulary.unescape(text), tokens: vocabulary.encode(text) };
}

export async function chat(
  model: ChatModel,
  job: ChatJob,
  emit: Emit,
  pause: Pause,
): Promise<Json> {
  const tools = job.tool_choice === 'none' ? [] : job.tools;
  const { text, tokens } = promptOf(model, { messages: job.messages, tools });
  if (tokens.length >= model.context) {
    throw new ModelError(
      'context_length_exceeded',
      `This model's context holds ${model.context} tokens, and this request has ` +
        `${tokens.length}. Drop or summarise older messages, or shorten long tool results.`,
    );
  }
  const grammar = await Grammar.of(job);
  try {
    const cached = await model.network.rewind(tokens);
    emit({ type: 'prompt', text, tokens: tokens.length, cached });
    // The last token is read alone, as it is when the request is repeated, so both replies match.
    const others = tokens.slice(0, -1);
    for (let done = cached; done < others.length; done += BATCH) {
      emit({ type: 'progress', stage: 'reading', done, total: tokens.length });
      await pause();
      await model.network.read(others.slice(done, done + BATCH));
    }
    const logits = await model.network.read(tokens.slice(-1));
    const limit = Math.min(job.max_tokens ?? USUAL_LIMIT, model.context - tokens.length);
    if (limit === 0) return { tokens: 0, cut_off: true };
    return await write(model, job, { grammar, logits, limit }, emit, pause);
  } finally {
    grammar?.dispose();
  }
}

async function write(
  model: ChatModel,
  job: ChatJob,
  { grammar, logits, limit }: { grammar: Grammar | null; logits: Float32Array; limit: number },
  emit: Emit,
  pause: Pause,
): Promise<Json> {
  const { vocabulary } = model;
  const mayCall = job.tools.length > 0 && job.tool_choice !== 'none';
  const calls = !mayCall ? 'none' : grammar ? 'exact' : 'loose';
  const reader = new ReplyReader({ stop: job.stop, calls, json: job.schema !== null }, emit);
  const banned = job.tool_choice === 'none' ? vocabulary.idOf(OPEN_TAG) : undefined;
  const sampler = new Sampler(job);
  const decoder = new TextDecoder();
  for (let tokens = 1; ; tokens++) {
    const scores = sampler.scores(logits);
    if (banned !== undefined) scores[banned] = -Infinity;
    const id = await choose(model, scores, grammar);
    const ended = model.endTokens.includes(id);
    emit({ type: 'progress', stage: 'writing', done: tokens });
    if (!ended) {
      if (job.top_logprobs !== null) {
        emit({ type: 'logprob', entry: logprobs(vocabulary, logits, id, job.top_logprobs) });
      }
      sampler.chose(id);
      reader.add(decoder.decode(vocabulary.bytes(id), { stream: true }));
    }
    if (ended || reader.ended || tokens >= limit) {
      reader.finish();
      return { tokens, cut_off: !ended && !reader.ended, stopped_at: reader.stoppedAt };
    }
    await pause();
    logits = await model.network.read([id]);
  }
}

/** The best token that the grammar allows. The grammar moves past it. */
async function choose(model: TextModel, scores: Float32Array, grammar: Grammar | null) {
  const { vocabulary, endTokens } = model;
  const mayStart = await grammar?.firstBytes();
  const possible = (id: number) =>
    endTokens.includes(id) ||
    (!vocabulary.isSpecial(id) && (mayStart?.(vocabulary.bytes(id)) ?? true));
  for (const id of ranked(scores, possible)) {
    if (!grammar) return id;
    if (endTokens.includes(id) ? grammar.acceptEnd() : grammar.accept(vocabulary.bytes(id))) {
      return id;
    }
  }
  throw new ModelError('invalid_value', 'No token of this model can continue the required JSON.');
}

/** The model's own probabilities: before temperature, penalties and the grammar. */
function logprobs(vocabulary: Vocabulary, logits: Float32Array, chosen: number, count: number) {
  const total = logSumExp(logits);
  const entry = (id: number): TokenLogprob => ({
    token: vocabulary.text(id),
    logprob: logits[id] - total,
    bytes: [...vocabulary.bytes(id)],
  });
  const top_logprobs: TokenLogprob[] = [];
  for (const id of ranked(logits)) {
    if (top_logprobs.length === count) break;
    top_logprobs.push(entry(id));
  }
  return { ...entry(chosen), top_logprobs };
}
