import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';

import { FileSync } from '../../src/kernel/file-sync';
import { KernelFiles } from '../../src/kernel/kernel-files';
import { FOLDER, type Content, type MirroredStore } from '../../src/shared/file-changes';
import { notebookFile, writeFile } from '../../src/storage/files';
import { course, lesson, PATH, wipeBrowser } from '../storage/samples';

// A thousandth of the limit, to keep the test quick.
vi.mock('../../src/shared/file-changes', async (real) => ({
  ...(await real<object>()),
  MAX_FILES_BYTES: 50_000,
}));

const news = async (tab: FileSync, everything = false) =>
  Object.fromEntries(await tab.news(everything));
const stored = (store: MirroredStore = 'files') => news(new FileSync(store), true);

function save(tab: FileSync, ...batches: Record<string, Content>[]) {
  for (const batch of batches) tab.save({ changes: Object.entries(batch), tooLarge: [] });
  return tab.settle();
}

const [ONE, TWO, THREE] = ['one', 'two', 'three'].map((text) => btoa(text));
const kilobytes = (n: number) => 'AAAA'.repeat(Math.floor((n * 1e3) / 3));

let served: Record<string, string>;

beforeEach(() => {
  wipeBrowser();
  served = { '/course.json': JSON.stringify(course) };
  vi.stubGlobal('fetch', ({ pathname }: URL) =>
    Promise.resolve(new Response(served[pathname], { status: pathname in served ? 200 : 404 })),
  );
});
afterEach(() => void vi.restoreAllMocks());

describe.each([
  ['files', 'notes.txt', 'notes-conflict-N.txt'],
  ['databases', 'notes', 'notes-conflict-N'],
] as const)('%s', (store, name, copyName) => {
  const copy = (n: number) => copyName.replace('N', String(n));
  const tabs = () => [new FileSync(store), new FileSync(store)];

  test('the last of many versions is the one stored', async () => {
    expect(await save(tabs()[0], { [name]: ONE }, { [name]: TWO })).toEqual([]);
    expect(await stored(store)).toEqual({ [name]: TWO });
  });

  test('a tab is told only what it has not seen, unless its Python is new', async () => {
    const [first, second] = tabs();
    await save(first, { [name]: ONE });
    expect(await news(first)).toEqual({});
    expect(await news(first, true)).toEqual({ [name]: ONE });
    expect(await news(second)).toEqual({ [name]: ONE });
    await save(second, { [name]: null });
    expect(await news(first)).toEqual({ [name]: null });
  });

  test('when two tabs write at once, both versions are kept and the later tab is told', async () => {
    const [first, second] = tabs();
    await save(first, { [name]: ONE });
    expect(await save(second, { [name]: TWO })).toEqual([{ name, copy: copy(1) }]);
    await save(second, { [name]: THREE }, { [name]: THREE });
    expect((await news(second))[name]).toBe(ONE);
    await save(first, { [name]: TWO });
    await save(second, { [name]: ONE });
    expect(await stored(store)).toEqual({ [name]: TWO, [copy(1)]: THREE, [copy(2)]: ONE });
  });

  test('a version that Python does not hold is neither written over nor deleted', async () => {
    const [first, second] = tabs();
    await save(first, { [name]: ONE });
    await second.news(false);
    second.markOutOfDate(name);
    await save(second, { [name]: TWO });
    await save(second, { [name]: null });
    expect((await news(second))[name]).toBe(ONE);
  });

  test('full storage is reported once, and the write is made when there is room', async () => {
    const [tab] = tabs();
    const put = vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(() => {
      throw new DOMException('', 'QuotaExceededError');
    });
    const problem = "This browser's storage is full.";
    expect(await save(tab, { [name]: ONE })).toEqual([{ name, problem }]);
    put.mockRestore();
    expect(await tab.settle()).toEqual([]);
    expect(await stored(store)).toEqual({ [name]: ONE });
  });

  test('with no storage, cells still start, and the first write says so', async () => {
    const [tab] = tabs();
    vi.stubGlobal('indexedDB', undefined);
    expect(await news(tab, true)).toEqual({});
    expect(JSON.stringify(await save(tab, { [name]: ONE }))).toMatch(/does not let/);
  });
});

test("each kind of record that JupyterLite's own drive wrote reaches Python", async () => {
  await writeFile('data', { type: 'directory', format: 'json', content: [] }, undefined);
  await writeFile('data/a.txt', { type: 'file', format: 'text', content: 'é' }, undefined);
  await writeFile('b.json', { type: 'file', format: 'json', content: 7 }, undefined);
  await writeFile('c.ipynb', { type: 'notebook', format: 'base64', content: ONE }, undefined);
  const files = { data: FOLDER, 'data/a.txt': 'w6k=', 'b.json': btoa('7'), 'c.ipynb': ONE };
  expect(await stored()).toEqual(files);
});

test('Python neither sees nor replaces a saved notebook', async () => {
  const tab = new FileSync('files');
  await tab.news(true);
  for (const path of [PATH, 'notebooks/Mine.ipynb']) {
    await writeFile(path, notebookFile(lesson()), undefined);
    expect(await news(tab)).toEqual({});
    const problem = 'A notebook has this name.';
    expect(await save(tab, { [path]: ONE })).toEqual([{ name: path, problem }]);
  }
  expect(await stored()).toEqual({});
});

test('past the limit a file is refused, and a rename loses nothing', async () => {
  const tab = new FileSync('files');
  const [thirty, sixty] = [kilobytes(30), kilobytes(60)];
  await save(tab, { a: thirty });
  expect(await save(tab, { a: null, b: thirty })).toEqual([]);
  const problem = 'Your files would take more than 50 MB, the limit.';
  expect(await save(tab, { b: null, c: sixty, d: ONE })).toEqual([{ name: 'c', problem }]);
  expect(Object.keys(await stored())).toEqual(['b', 'd']);
});

test("a lesson's file is given unless the learner has one, and is asked for until it comes", async () => {
  const given = ['mine.csv', 'late.csv'].map((name) => ({ name, url: name, hash: '1' }));
  const kernel = new KernelFiles(() => Promise.resolve({ lesson: '', folder: '', given }));
  const other = new FileSync('files');
  served['/mine.csv'] = 'two';
  await save(other, { 'mine.csv': ONE });
  expect(await kernel.news(true)).toMatchObject({
    files: [['mine.csv', ONE]],
    missing: ['late.csv'],
  });
  served['/late.csv'] = 'three';
  expect(await kernel.news(false)).toMatchObject({ files: [['late.csv', THREE]], missing: [] });
  await save(other, { 'mine.csv': null });
  expect((await kernel.news(false)).files).toEqual([['mine.csv', TWO]]);
  expect(await stored()).toEqual({});
});
