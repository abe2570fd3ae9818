import { beforeEach, expect, it, vi } from 'vitest';

import { storageName } from '../../src/shared/site';

let progress: typeof import('../../src/storage/progress');

const required = (name: string) => ({ name, optional: false });
const lessons = [
  { id: 'intro', exercises: [] },
  { id: 'one', exercises: [required('a'), required('constructor'), { name: 'x', optional: true }] },
  { id: 'two', exercises: [required('b')] },
];

beforeEach(async () => {
  localStorage.clear();
  vi.restoreAllMocks();
  vi.resetModules();
  progress = await import('../../src/storage/progress');
});

it('counts a lesson as done when its required checks have passed', () => {
  expect(progress.lessonProgress(lessons[1])).toMatchObject({ state: 'new', passed: 0 });
  progress.recordPass('a');
  progress.recordFinish('one');
  expect(progress.lessonProgress(lessons[1])).toMatchObject({ state: 'started', passed: 1 });
  progress.recordPass('constructor');
  expect(progress.lessonProgress(lessons[1])).toMatchObject({ state: 'done', optionalPassed: 0 });
});

it('counts a lesson with no exercise as done once it is read through', () => {
  progress.recordStart('intro');
  expect(progress.lessonProgress(lessons[0]).state).toBe('started');
  progress.recordFinish('intro');
  expect(progress.lessonProgress(lessons[0]).state).toBe('done');
});

it('continues from the last lesson worked on, and comes back to skipped ones', () => {
  const next = () => progress.lessonToContinue(lessons)?.id;
  expect(next()).toBe('intro');
  progress.recordStart('one');
  expect(next()).toBe('one');
  ['a', 'constructor'].forEach(progress.recordPass);
  expect(next()).toBe('two');
  progress.recordPass('b');
  expect(next()).toBe('intro');
  progress.recordFinish('intro');
  expect(next()).toBeUndefined();
});

it.each(['{', 'null', '[]', '{"version":1,"passed":7}'])('carries on after the value %s', (bad) => {
  localStorage.setItem(storageName('progress'), bad);
  progress.recordPass('a');
  expect(Object.keys(progress.readProgress().passed)).toEqual(['a']);
});

it('does not rewrite what a newer version stored', () => {
  const newer = '{"version":2,"stars":5}';
  localStorage.setItem(storageName('progress'), newer);
  progress.recordPass('a');
  expect(localStorage.getItem(storageName('progress'))).toBe(newer);
});

it('keeps progress for the page when storage is full, and stores it once there is room', () => {
  vi.spyOn(Storage.prototype, 'setItem').mockImplementationOnce(() => {
    throw new DOMException('full', 'QuotaExceededError');
  });
  progress.recordPass('a');
  expect(progress.progressIsStored()).toBe(false);
  progress.recordPass('b');
  expect(localStorage.getItem(storageName('progress'))).toMatch(/"a":.*"b":/);
});

it('keeps a switch to ours until they pass with different code', () => {
  progress.recordSolution('a', { code: 'one' });
  progress.preferOurs('a', true);
  progress.recordSolution('a', { code: 'one' });
  expect(progress.readProgress().solutions).toEqual({ a: { code: 'one', ours: true } });
  progress.recordSolution('a', { code: 'two' });
  expect(progress.readProgress().solutions).toEqual({ a: { code: 'two' } });
});

it("takes a backup's solutions where this browser has none", () => {
  progress.recordSolution('a', { code: 'here' });
  const solutions = { a: { code: 'there' }, b: { code: 'there' } };
  progress.mergeProgress(progress.toProgress({ solutions }));
  expect(progress.readProgress().solutions).toEqual({ a: { code: 'here' }, b: { code: 'there' } });
});
