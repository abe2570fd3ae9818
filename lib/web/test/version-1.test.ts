/** What the first release stored, as its site wrote it, must open whole. */

import { beforeEach, expect, it } from 'vitest';

import backup from '../../../tests/fixtures/v1/backup.json';
import stored from '../../../tests/fixtures/v1/local-storage.json';
import trace from '../../../tests/fixtures/v1/trace.json';
import { currentEndpoint, savedKey } from '../src/model/settings';
import type { Course } from '../src/shared/site';
import { makeBackup, restoreBackup } from '../src/storage/backup';
import { editedCells, type Notebook, sourceOf } from '../src/storage/notebooks';
import { readProgress } from '../src/storage/progress';
import { Run } from '../src/viewer/run';
import { readTrace } from '../src/viewer/validate';
import { fileOf, readBackup, wipeBrowser } from './storage/samples';

document.head.innerHTML = '<meta name="looplab-root" content="/school/course/">';

beforeEach(wipeBrowser);

it('reads progress, settings and the key under their names', () => {
  Object.assign(localStorage, stored);
  const key = 'made-up-key-0123456789';
  const base_url = 'http://127.0.0.1:43715/v1';
  expect(readProgress()).toEqual(JSON.parse(stored['looplab:/school/course/:progress']));
  expect(currentEndpoint()).toEqual({ base_url, model: 'my-model', preset: 'custom', key });
  expect(savedKey()).toEqual({ base_url, key, remembered: true });
});

it('restores a backup, and backs up the same again', async () => {
  const course = { title: backup.course.title, lessons: [] } as unknown as Course;
  await restoreBackup(await readBackup(fileOf(JSON.stringify(backup)), course));
  // Restoring trusts no cell, and a folder's listing is not stored.
  const expected = JSON.parse(
    JSON.stringify(backup)
      .replaceAll('"trusted":true', '"trusted":false')
      .replace('"content":[]', '"content":null'),
  ) as typeof backup;
  const { progress, items, copies } = await makeBackup(course);
  expect(progress).toEqual(expected.progress);
  expect(items).toEqual(expected.items);
  expect(copies).toEqual(expected.copies);
});

it("tells the learner's cells from the course's by a notebook's metadata", () => {
  const notebook = backup.copies[0].content as Notebook;
  expect(editedCells(notebook).map(sourceOf)).toEqual(['first_try = "héllo 🍵"']);
});

it('reads a trace', () => {
  const read = readTrace(trace);
  if (typeof read === 'string') throw new Error(read);
  expect(read).toEqual(trace);
  expect(new Run(read).text(read.calls[1].url)).toMatch(/\/chat\/completions$/);
});
