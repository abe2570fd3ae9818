/** The tables of cases that the Python tests read too. */

import { describe, expect, it } from 'vitest';

import { responses } from '../../../../tests/looplab/providers/cases/responses.json';
import inputs from '../../../../tests/looplab/providers/cases/normalize.json';
import { findProblem } from '../../src/model/response-errors';
import { looksLikeKey, withoutKey } from '../../src/model/keys';
import {
  normalizeKey,
  normalizeModel,
  normalizeUrl,
  InvalidSetting,
} from '../../src/model/normalize';
import { authorityOf, presetAt } from '../../src/model/presets';

interface Case {
  input: string;
  url?: string;
  expected?: string;
  problem?: string;
  preset?: string;
}

const RANDOM = 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6';
const tables = JSON.parse(JSON.stringify(inputs).replaceAll('RANDOM', RANDOM)) as typeof inputs;
const normalizers: [string, Case[], (text: string, url?: string) => string][] = [
  ['address', tables.urls, normalizeUrl],
  ['key', tables.keys, normalizeKey],
  ['model', tables.models, normalizeModel],
];

describe.each(normalizers)('a pasted %s', (_name, cases, normalize) => {
  it.each(cases)('$input', ({ input, url, expected, problem, preset }) => {
    let outcome;
    try {
      outcome = { expected: normalize(input, url) };
    } catch (error) {
      outcome = { problem: error instanceof InvalidSetting && error.kind };
    }
    expect(outcome).toEqual({ expected, problem });
    if (preset) expect(presetAt(authorityOf(expected ?? '')).id).toBe(preset);
  });

  it('is refused when it is a whole document', () => {
    expect(() => normalize('a '.repeat(500_000))).toThrow('longer than');
  });
});

it('tells keys from placeholders', () => {
  expect(tables.key_like.filter((text) => !looksLikeKey(text))).toEqual([]);
  expect(tables.not_key_like.filter(looksLikeKey)).toEqual([]);
});

it('hides an echo of the key', () => {
  const key = `sk-proj-${RANDOM}`;
  for (const echo of [key, `${key.slice(0, 24)}`, `sk-proj-****${key.slice(-4)}`]) {
    expect(withoutKey(`Bad key: ${echo}. Wait...then retry`, key)).toBe(
      'Bad key: [key hidden]. Wait...then retry',
    );
  }
});

it.each(responses)('reads the response: $name', ({ status, body, kind, said }) => {
  const found = findProblem(status, typeof body === 'string' ? body : JSON.stringify(body), true);
  expect(found?.kind ?? null).toBe(kind);
  expect(found?.said ?? '').toContain(said);
});
