import { expect, it } from 'vitest';

import { withReleases } from '../../src/lesson/releases';
import { editedCells, markOriginal, type Notebook } from '../../src/storage/notebooks';
import { changed, lesson, printed, sources } from '../storage/samples';

const given = markOriginal(lesson('v1', { prose: 'See lesson two.' }));
const mine = changed(given, 2, { source: 'greet = 1', ...printed('ran') });
const help = { exercise: { name: 'greet', solution: 'greet = 2' } };

it('takes in a solution and a link, and keeps the answer and its output', () => {
  const linked = lesson('v2', { prose: 'See [lesson two](index.html?path=2.ipynb).' });
  const fresh = markOriginal(changed(linked, 2, { metadata: { looplab: help } }));
  const result = withReleases(mine, fresh) as Notebook;
  expect(sources(result)).toEqual([sources(fresh)[0], 'print(1)', 'greet = 1']);
  expect(result.cells[2]).toMatchObject({ ...printed('ran'), metadata: { looplab: help } });
  expect(result.metadata.looplab?.hash).toBe('v2');
  expect(editedCells(result).map(({ id }) => id)).toEqual(['c']);
});

it.each([
  ['prose', lesson('v2', { prose: 'See lesson three.' })],
  ['a starter', lesson('v2', { prose: 'See lesson two.', starter: 'greet = ""' })],
  ['a cell less', { ...given, cells: given.cells.slice(1) }],
  ['the order', { ...given, cells: given.cells.toReversed() }],
])('leaves a change of %s to the learner', (_, fresh) => {
  expect(withReleases(mine, markOriginal(fresh))).toBeNull();
});
