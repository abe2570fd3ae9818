/** The tables of cases that the Python tests read too. */

import { describe, expect, it } from 'vitest';

import answers from '../../../../tests/looplab/providers/cases/answers.json';
import pasted from '../../../../tests/looplab/providers/cases/pasted.json';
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
  pasted: string;
  url?: string;
  mended?: string;
  problem?: string;
  preset?: string;
}

const RANDOM = 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6';
const tables = JSON.parse(JSON.stringify(pasted).replaceAll('RANDOM', RANDOM)) as typeof pasted;
const menders: [string, Case[], (text: string, url?: string) => string][] = [
  ['address', tables.urls, normalizeUrl],
  ['key', tables.keys, normalizeKey],
  ['model', tables.models, normalizeModel],
];

describe.each(menders)('a pasted %s', (_name, cases, mend) => {
  it.each(cases)('$pasted', ({ pasted, url, mended, problem, preset }) => {
    let outcome;
    try {
      outcome = { mended: mend(pasted, url) };
    } catch (error) {
      outcome = { problem: error instanceof InvalidSetting && error.kind };
    }
    expect(outcome).toEqual({ mended, problem });
    if (preset) expect(presetAt(authorityOf(mended ?? '')).id).toBe(preset);
  });

  it('is refused when it is a whole document', () => {
    expect(() => mend('a '.repeat(500_000))).toThrow('longer than');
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

it.each(answers.answers)('reads the answer: $name', ({ status, body, kind, said }) => {
  const found = findProblem(status, typeof body === 'string' ? body : JSON.stringify(body), true);
  expect(found?.kind ?? null).toBe(kind);
  expect(found?.said ?? '').toContain(said);
});
