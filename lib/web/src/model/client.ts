/** The dialog's own calls to a provider: listing its models, and a test with a real tool call. */

import problems from '../../../looplab/providers/problems.json';
import { isLoopback } from '../shared/addresses';
import { asList, asRecord, parseJson, valueAt } from '../shared/json';
import { withoutKey } from './keys';
import { fill } from './normalize';
import { presetNamed, providerName } from './presets';
import { findProblem, type Kind } from './response-errors';
import type { Endpoint } from './settings';

const LIST_SECONDS = 20;
// A local server may first have to load the model.
const TEST_SECONDS = 120;

const NOT_FOR_CHAT =
  /embed|whisper|\btts\b|dall-e|moderation|transcribe|realtime|imagen|\bimage\b|\bveo\b|\bocr\b/i;

const TEST_REQUEST = {
  messages: [
    { role: 'system', content: 'Use your tools to answer.' },
    { role: 'user', content: 'Add 17 and 25.' },
  ],
  tools: [
    {
      type: 'function',
      function: {
        name: 'add',
        description: 'Add two numbers.',
        parameters: {
          type: 'object',
          properties: { a: { type: 'number' }, b: { type: 'number' } },
          required: ['a', 'b'],
        },
      },
    },
  ],
};

/** A failed call, in plain words. */
export class Problem extends Error {
  readonly title: string;

  constructor(
    readonly kind: Kind,
    endpoint: Endpoint,
    url: string,
    status = 0,
    readonly said = '',
  ) {
    const preset = presetNamed(endpoint.preset);
    const { origin } = location;
    const text = fill(problems.explanations[kind].text, {
      provider: providerName(endpoint),
      model: endpoint.model,
      url,
      status,
      start: preset.start ?? problems.phrases.start,
      allow: fill(preset.allow ?? problems.phrases.allow, { origin }),
    });
    // The wording is shared with notebooks, which have to point the learner here.
    super(text.replace(/ in the model settings|(?<=model) there/g, ''));
    this.title = problems.explanations[kind].title;
  }
}

/** The ids of the models that may be able to chat, in order. */
export async function listModels(endpoint: Endpoint, signal: AbortSignal): Promise<string[]> {
  const preset = presetNamed(endpoint.preset);
  const headers = { ...preset.list_headers };
  if (preset.list_key_header && endpoint.key) headers[preset.list_key_header] = endpoint.key;
  const data = await call(endpoint, '/models', { headers }, LIST_SECONDS, signal);
  const prefix = preset.model_prefix ?? '';
  const ids = asList(valueAt(data, 'data') ?? data)
    .map((entry) => asRecord(entry).id)
    .filter((id) => typeof id === 'string')
    .map((id) => (id.startsWith(prefix) ? id.slice(prefix.length) : id))
    .filter((id) => id && !NOT_FOR_CHAT.test(id));
  return [...new Set(ids)].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
}

/** Offers the model one tool, and returns the call that it made, or null if it made none. */
export async function testModel(endpoint: Endpoint, signal: AbortSignal): Promise<string | null> {
  const { model } = endpoint;
  const request = { model, ...TEST_REQUEST };
  for (const rule of presetNamed(endpoint.preset).rules ?? []) {
    const excepted = rule.except_models && new RegExp(rule.except_models).test(model);
    if (new RegExp(rule.models ?? '').test(model) && !excepted) Object.assign(request, rule.set);
  }
  const post = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(request),
  };
  const data = await call(endpoint, '/chat/completions', post, TEST_SECONDS, signal);
  const { name, arguments: given } = asRecord(
    valueAt(data, 'choices.0.message.tool_calls.0.function'),
  );
  if (typeof name !== 'string') return null;
  const written = typeof given === 'string' ? given : JSON.stringify(given ?? {});
  return `${name}(${written.slice(0, 80)})`;
}

async function call(
  endpoint: Endpoint,
  path: string,
  init: { method?: string; headers: Record<string, string>; body?: string },
  seconds: number,
  cancel: AbortSignal,
): Promise<unknown> {
  const url = endpoint.base_url + path;
  const headers = { ...presetNamed(endpoint.preset).headers, ...init.headers };
  if (endpoint.key) headers.authorization = `Bearer ${endpoint.key}`;
  const signal = AbortSignal.any([cancel, AbortSignal.timeout(seconds * 1000)]);
  let response: Response | undefined;
  let text: string;
  try {
    // A redirect would carry the key to an address that it was not entered for.
    response = await fetch(url, {
      ...init,
      headers,
      signal,
      redirect: 'manual',
      cache: 'no-store',
    });
    text = withoutKey(await response.text(), endpoint.key);
  } catch {
    cancel.throwIfAborted();
    const known = signal.aborted ? 'timeout' : response && 'dropped';
    throw new Problem(known ?? (await whyNoAnswer(endpoint, !!init.body, cancel)), endpoint, url);
  }
  const found = findProblem(response.status, text, !!init.body);
  if (!found) return parseJson(text);
  const kind = found.kind === 'wrong_key' && !endpoint.key ? 'no_key' : found.kind;
  throw new Problem(kind, endpoint, url, response.status, found.said);
}

/** Browsers report CORS, a hidden refusal and an absent server alike, so ask in other ways. */
async function whyNoAnswer(
  endpoint: Endpoint,
  posted: boolean,
  cancel: AbortSignal,
): Promise<Kind> {
  const url = new URL(`${endpoint.base_url}/models`);
  try {
    const signal = AbortSignal.any([cancel, AbortSignal.timeout(LIST_SECONDS * 1000)]);
    await fetch(url, { mode: 'no-cors', cache: 'no-store', credentials: 'omit', signal });
  } catch {
    if (isLoopback(url.hostname)) return 'not_listening';
    return location.protocol === 'https:' && url.protocol === 'http:' ? 'insecure' : 'unreachable';
  }
  if (!posted) return 'blocked';
  try {
    await listModels(endpoint, cancel);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (error.kind === 'wrong_key') return 'hidden_wrong_key';
    const telling: Kind[] = ['blocked', 'no_key', 'no_credit', 'browsers_forbidden'];
    if (telling.includes(error.kind)) return error.kind;
  }
  return 'blocked_call';
}
