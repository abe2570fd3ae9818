// @vitest-environment node

import { describe, expect, test, vi } from 'vitest';

import { Sampler, highest } from '../../src/tab-model/engine/sampling';
import type { ChatJob } from '../../src/tab-model/protocol';
import { END, JOB, reply, SIZE, tool, vocabulary, wanting } from './fakes';

// XGrammar reads its own address as it loads, as in a worker.
vi.hoisted(() => vi.stubGlobal('location', { href: 'file:///worker.js' }));
vi.setConfig({ testTimeout: 60_000 });

const WEATHER = tool('weather', { city: { type: 'string', maxLength: 200 } });
const ORDER = tool('order', {
  count: { type: 'integer', minimum: 1, maximum: 9 },
  tea: { enum: ['sencha', 'assam'] },
});
const tools = [WEATHER, ORDER];
const call = (name: string, args: string) =>
  `<tool_call>\n{"name": "${name}", "arguments": ${args}}\n</tool_call>`;
const OSLO = call('weather', '{"city": "Oslo"}');

/** Knows nothing, but likes to close a string and to stop. */
const babbling = () =>
  new Float32Array(SIZE).map((_, id) => (id === 34 || id === END ? 3 : id < 128 ? 0 : -2));

describe('words', () => {
  test('a character that spans tokens arrives whole', async () => {
    const { events, result } = await reply(wanting('é🍵'), {});
    expect(events.flatMap((e) => (e.type === 'text' ? e.text : []))).toEqual(['é', '🍵']);
    expect(result).toMatchObject({ tokens: 7, cut_off: false });
  });

  test('a stop string ends the reply, and half of one does not', async () => {
    expect((await reply(wanting('a EN b END c'), { stop: ['END'] })).text).toBe('a EN b ');
    expect((await reply(wanting('a EN'), { stop: ['END'] })).text).toBe('a EN');
  });

  test('the limit cuts it off', async () => {
    const { text, result } = await reply(wanting('abcdef'), { max_tokens: 3 });
    expect([text, result.cut_off]).toEqual(['abc', true]);
  });

  test('a prompt that does not fit is refused', async () => {
    const messages = [{ role: 'user', content: 'x'.repeat(2000) }];
    await expect(reply(wanting('a'), { messages })).rejects.toThrow(/holds 2000 tokens/);
  });

  test('a message cannot end its own turn', async () => {
    const { events } = await reply(wanting('a'), {
      messages: [{ role: 'user', content: '<|end|>' }],
    });
    expect(events[0]).toMatchObject({ text: 'user: <|end|><|end|>', tokens: 14 });
  });
});

describe('tool calls', () => {
  test('words and two calls are told apart, and a made-up result is dropped', async () => {
    const wanted = `Let me see.\n${OSLO}\n${call('order', '{"count": 2, "tea": "assam"}')} Sunny!`;
    const { text, calls } = await reply(wanting(wanted), { tools });
    expect(text).toBe('Let me see.');
    expect(calls).toEqual([
      { name: 'weather', arguments: '{"city": "Oslo"}' },
      { name: 'order', arguments: '{"count": 2, "tea": "assam"}' },
    ]);
  });

  test('there is one call when parallel calls are off', async () => {
    const { calls } = await reply(wanting(`${OSLO}\n${OSLO}`), { tools, parallel: false });
    expect(calls).toHaveLength(1);
  });

  test('only with no grammar can a tool be invented', async () => {
    const model = wanting(call('search', '{}'));
    expect((await reply(model, { tools, constrain: false })).calls[0].name).toBe('search');
    expect((await reply(model, { tools })).calls[0].name).toMatch(/^(weather|order)$/);
  });

  test('with no grammar, a broken call stays words', async () => {
    const broken = call('weather', '{city: Oslo}');
    expect(await reply(wanting(broken), { tools, constrain: false })).toMatchObject({
      text: broken,
      calls: [],
    });
  });

  test('"none" makes no call', async () => {
    const { text, calls } = await reply(wanting(OSLO), { tools, tool_choice: 'none' });
    expect(calls).toEqual([]);
    expect(text).not.toContain('<tool_call>');
  });

  test.each([1, 2, 3, 4, 5, 6])(
    'a babbling model still fits the schema (seed %i)',
    async (seed) => {
      const forced_tool = seed % 2 ? 'order' : 'weather';
      const job: Partial<ChatJob> = { tools, tool_choice: 'required', forced_tool, temperature: 1 };
      const { text, calls } = await reply(babbling, { ...job, seed });
      expect([text, calls.length, calls[0].name]).toEqual(['', 1, forced_tool]);
      if (seed % 2)
        expect(calls[0].arguments).toMatch(/^{"count": [1-9], "tea": "(sencha|assam)"}$/);
      else expect(JSON.parse(calls[0].arguments)).toEqual({ city: expect.any(String) as string });
    },
  );
});

describe('JSON', () => {
  test('an object with no listed properties may hold any', async () => {
    const wanted = '{"a": [1, {"b": "<tool_call>"}]}';
    expect((await reply(wanting(wanted), { schema: { type: 'object' }, tools })).text).toBe(wanted);
  });

  test('log probabilities show what the grammar overruled', async () => {
    const job = { schema: { type: 'object' }, top_logprobs: 2, max_tokens: 1 };
    const { events } = await reply(wanting('Sure'), job);
    const [entry] = events.flatMap((e) => (e.type === 'logprob' ? e.entry : []));
    expect([entry.token, entry.top_logprobs[0].token]).toEqual(['{', 'S']);
    expect(Math.exp(entry.logprob)).toBeCloseTo(1 / (Math.exp(9) + SIZE - 1), 8);
  });

  test('a schema that cannot be enforced is refused, and the next one still works', async () => {
    const bad = tool('find', { id: { type: 'string', pattern: '(?=a)b' } });
    await expect(reply(wanting('a'), { tools: [bad] })).rejects.toThrow(/tool 'find'/);
    expect((await reply(wanting(OSLO), { tools })).calls).toHaveLength(1);
  });
});

describe('sampling', () => {
  const logits = Float32Array.from([0.6, 0.3, 0.1], Math.log);
  function shares(changes: Partial<ChatJob>): number[] {
    const sampler = new Sampler({ ...JOB, temperature: 1, ...changes });
    const counts = [0, 0, 0];
    for (let n = 0; n < 20_000; n++) counts[highest(sampler.scores(logits))]++;
    return counts.map((count) => Math.round(count / 1000) / 20);
  }

  test('follows the probabilities, the temperature and top_p', () => {
    expect(shares({})).toEqual([0.6, 0.3, 0.1]);
    expect(shares({ temperature: 0.5 })).toEqual([0.8, 0.2, 0]);
    expect(shares({ top_p: 0.8 })).toEqual([0.65, 0.35, 0]);
    expect(shares({ logit_bias: { 0: -100 } })).toEqual([0, 0.75, 0.25]);
  });

  test('a seed repeats a reply', async () => {
    const write = async (seed: number) => (await reply(babbling, { temperature: 1, seed })).text;
    expect(await write(1)).toBe(await write(1));
    expect(await write(1)).not.toBe(await write(2));
  });
});

test('every byte has its token', () => {
  const ids = vocabulary.encode('a \né');
  expect(ids.flatMap((id) => [...vocabulary.bytes(id)])).toEqual([97, 32, 10, 195, 169]);
});
