import { unzipSync, zipSync } from 'fflate';
import { beforeEach, describe, expect, it, vi } from 'vitest';

import { chooseEndpoint } from '../../src/model/settings';
import { MAX_FILES_BYTES } from '../../src/shared/file-changes';
import { addToWorkbench, type OnClash } from '../../src/storage/adding';
import { makeBackup, restoreBackup } from '../../src/storage/backup';
import { databaseItem, replace } from '../../src/storage/copies';
import { downloadBackup } from '../../src/storage/download';
import { notebookFile, readFile, readFiles, toRecord } from '../../src/storage/files';
import { MAX_FILES } from '../../src/storage/incoming';
import type { Notebook } from '../../src/storage/notebooks';
import * as own from '../../src/storage/own-notebooks';
import { notebookName } from '../../src/storage/paths';
import { restoreFile } from '../../src/storage/restoring';
import { filesIn, namedFiles, shareableFiles, sharedFile } from '../../src/storage/sharing';
import { inTransaction } from '../../src/storage/stores';
import { bytesOf, deleteFromFolder } from '../../src/storage/working-folder';
import { download } from '../../src/ui/files';
import { chooseAction } from '../../src/ui/dialog';
import {
  changed,
  course,
  database,
  fileOf,
  lesson,
  PATH,
  readBackup,
  sources,
  wipeBrowser,
} from './samples';

// The limits are tested at their real size.
vi.setConfig({ testTimeout: 60_000 });
vi.mock('../../src/ui/dialog');
vi.mock('../../src/ui/files');
vi.mock('../../src/shared/site', async (original) => ({
  ...(await original<object>()),
  loadCourse: () => Promise.resolve(course),
}));

type Contents = Record<string, string | Uint8Array>;

const KEY = `sk-proj-${'aB3dE6gH9'.repeat(6)}`;
const encode = (text: string) => Uint8Array.from(new TextEncoder().encode(text));
const theirs = changed(lesson(), 2, { source: 'print(open("costs.csv").read())' });
const THEIRS = JSON.stringify(theirs);

function add(contents: Contents, choice?: OnClash) {
  const dropped = Object.entries(contents).map(([path, body]) => ({ path, blob: fileOf(body) }));
  return addToWorkbench(dropped, { ask: () => Promise.resolve(choice) });
}

function zip(contents: Record<string, string>): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(contents).map(([k, v]) => [k, encode(v)])));
}

const paths = async () => (await readFiles()).map(({ path }) => path);
const textOf = async (path: string) => new TextDecoder().decode(bytesOf((await readFile(path))!));
const notebookAt = async (path: string) => (await readFile(path))?.content as Notebook;

beforeEach(() => {
  vi.resetAllMocks();
  wipeBrowser();
});

describe('own notebooks', () => {
  it('are made, renamed, duplicated and deleted, and never written over', async () => {
    const first = await own.createNotebook('  Cafe\u0301   #1.ipynb ');
    expect(first).toBe('notebooks/Café #1.ipynb');
    expect(new URL(own.addressOf(first)).searchParams.get('path')).toBe(first);
    await expect(own.createNotebook('Café #1')).rejects.toThrow(/You have a notebook called/);
    const copies = [await own.duplicateNotebook(first), await own.duplicateNotebook(first)];
    expect(copies.map(notebookName)).toEqual(['Café #1 copy', 'Café #1 copy 2']);
    await expect(own.renameNotebook(first, 'Café #1 copy')).rejects.toThrow(/You have/);
    await own.renameNotebook(first, 'Costs');
    await expect(own.duplicateNotebook(first)).rejects.toThrow(/renamed or deleted/);
    for (const copy of copies) await own.deleteNotebook(copy);
    expect(await paths()).toEqual(['notebooks/Costs.ipynb']);
    expect(sources(await notebookAt('notebooks/Costs.ipynb'))).toEqual(['# Café \\#1', '']);
  });

  it.each([
    [' ', /Type a name/],
    ['../01-one', /cannot hold \//],
    ['x'.repeat(81), /80 characters/],
  ])('cannot be called %j', async (name, reason) => {
    await expect(own.createNotebook(name)).rejects.toThrow(reason);
  });

  it('come back from a backup, with their files and without the key', async () => {
    chooseEndpoint(
      { base_url: 'http://127.0.0.1:1/v1', model: 'm', preset: 'custom', key: KEY },
      true,
    );
    await own.createNotebook('Costs');
    await add({ 'data/a.bin': new Uint8Array([0, 255, 13, 10]), '.env': `KEY=${KEY}\n` });
    const [before, backup] = [await paths(), JSON.stringify(await makeBackup(course))];
    wipeBrowser();
    await restoreBackup(await readBackup(fileOf(backup), course));
    expect(await paths()).toEqual(before);
    expect([...bytesOf((await readFile('data/a.bin'))!)]).toEqual([0, 255, 13, 10]);
    expect(await textOf('.env')).toBe('KEY=[key removed]\n');
  });
});

describe('adding files', () => {
  it('keeps their bytes, and tidies their names', async () => {
    const bytes = new Uint8Array([0xef, 0xbb, 0xbf, 0xe9, 13, 10]);
    await add({ 'docs\\the\u0301.csv': bytes, 'docs/.DS_Store': 'x', '../up.txt': '' });
    expect(await paths()).toEqual(['docs', 'docs/thé.csv', 'up.txt']);
    expect([...bytesOf((await readFile('docs/thé.csv'))!)]).toEqual([...bytes]);
    await add({ 'docs2/a': '' });
    await deleteFromFolder('docs');
    expect(await paths()).toEqual(['docs2', 'docs2/a', 'up.txt']);
  });

  it('replaces a different file only when told to', async () => {
    await add({ 'a.csv': 'one' });
    expect((await add({ 'a.csv': 'one' }))?.files).toEqual(['a.csv']);
    expect(await add({ 'a.csv': 'two', 'b.csv': '' })).toBeUndefined();
    expect(await paths()).toEqual(['a.csv']);
    await add({ 'a.csv': 'two' }, 'keep-both');
    expect([await textOf('a.csv'), await textOf('a-2.csv')]).toEqual(['one', 'two']);
    await add({ 'a.csv': 'three' }, 'replace');
    expect(await textOf('a.csv')).toBe('three');
  });

  it('refuses too much without reading it', async () => {
    const blob = (size: number) => ({ path: 'big', blob: { size } as Blob });
    await expect(addToWorkbench([blob(MAX_FILES_BYTES + 1)])).rejects.toThrow(/50.1 MB.* 50 MB/);
    const many = Array.from({ length: MAX_FILES + 1 }, () => blob(0));
    await expect(addToWorkbench(many)).rejects.toThrow(/over 1000 files/);
  });

  it('counts what is there already, to the byte', async () => {
    const content = 'x'.repeat(MAX_FILES_BYTES - 3);
    const record = toRecord('old', { type: 'file', format: 'text', content }, '');
    await inTransaction('files', (records) => records.put('old', record));
    await expect(add({ a: '12', b: '34' })).rejects.toThrow(/The limit is 50 MB/);
    await add({ a: '123' });
    expect(await paths()).toEqual(['a', 'old']);
  });

  it('restores a backup whole past the limit, and says so', async () => {
    await add({ 'mine.txt': '1234' });
    const backup = JSON.stringify(await makeBackup(course));
    const restore = () => restoreFile(Object.assign(fileOf(backup), { name: 'a.json' }) as File);
    expect(await restore()).toBe('Restored 1 file.');
    wipeBrowser();
    const content = 'x'.repeat(MAX_FILES_BYTES - 3);
    await replace({ path: 'old', type: 'file', format: 'text', content }, 'restore');
    expect(await restore()).toMatch(/^Restored 1 file. Your files now take 50.1 MB.* is 50 MB/);
    expect(await textOf('mine.txt')).toBe('1234');
  });

  it('says when a backup is too large to restore', async () => {
    const size = vi.spyOn(Blob.prototype, 'size', 'get').mockReturnValue(200e6);
    await downloadBackup();
    size.mockReturnValue(200e6 + 1);
    await expect(downloadBackup()).rejects.toThrow(/200.1 MB.* 200 MB cannot be restored/);
    expect(download).toHaveBeenCalledTimes(2);
    size.mockRestore();
  });

  it('has room for as many notebooks as a backup can hold', async () => {
    const source = 'x'.repeat(own.MAX_NOTEBOOKS_MEGABYTES * 1e6 - 1000);
    const path = await own.createNotebook('Big', [{ cell_type: 'raw', source, metadata: {} }]);
    await expect(own.duplicateNotebook(path)).rejects.toThrow(/notebooks would take/);
    await expect(add({ 'a.ipynb': THEIRS, 'b.ipynb': THEIRS })).rejects.toThrow(/notebooks would/);
    expect(await paths()).toEqual([path]);
  });

  const tooMuch = new Uint8Array(MAX_FILES_BYTES);
  const swollen = zipSync({ 'a.ipynb': encode(THEIRS), zeros: tooMuch }, { level: 1 });

  it.each<[Contents, RegExp]>([
    [{ 'a.ipynb': '' }, /a.ipynb is empty/],
    [{ 'a.ipynb': THEIRS.slice(0, 50) }, /a.ipynb cannot be read as JSON/],
    [{ 'a.ipynb': '{"nbformat": 3}' }, /format 3/],
    [{ 'a.ipynb': '[]' }, /not a whole notebook/],
    [{ 'a.zip': zip({ 'a.ipynb': THEIRS }).slice(0, 90) }, /a.zip cannot be unpacked/],
    [{ 'a.zip': swollen }, /That is 50.1 MB/],
    [{ 'looplab-backup-2026-01-01 (1).json': '{}' }, /open My work/],
    [{ a: '', 'a/b': '' }, /a file called a/],
  ])('stores nothing of a drop with a fault (%#)', async (contents, reason) => {
    await expect(add({ 'good.csv': '1', ...contents })).rejects.toThrow(reason);
    expect(await paths()).toEqual([]);
  });

  it('leaves a zip with no notebook packed', async () => {
    expect((await add({ 'data.zip': zip({ 'a.csv': '1' }) }))?.files).toEqual(['data.zip']);
  });
});

describe('a shared notebook', () => {
  const mine = changed(lesson(), 2, { source: 'mine' });

  it('opens beside the lesson and the files of the same names', async () => {
    await add({ 'costs.csv': `theirs ${KEY}`, 'private.csv': '' });
    const files = await filesIn('');
    const named = namedFiles(theirs, files);
    const withKey = changed(theirs, 1, { source: `key = "${KEY}"` });
    const { name, bytes } = sharedFile(
      'One?',
      withKey,
      files.filter(({ path }) => named.has(path)),
    );
    expect(Object.keys(unzipSync(bytes))).toEqual(['One-.ipynb', 'costs.csv']);

    wipeBrowser();
    await replace({ path: PATH, ...notebookFile(mine) }, 'restore');
    await add({ 'costs.csv': 'mine' });
    await add({ [name]: bytes });
    expect((await add({ [name]: bytes }))?.files).toEqual(['One- 2/costs.csv']);
    expect([await notebookAt(PATH), await textOf('costs.csv')]).toEqual([mine, 'mine']);
    expect(await textOf('One-/costs.csv')).toBe('theirs [key removed]');
    const { metadata, cells } = await notebookAt('notebooks/One-.ipynb');
    expect(metadata.looplab).toEqual({ version: 1, id: '01-one', folder: 'One-' });
    expect(cells[1]).toMatchObject({
      source: 'key = "[key removed]"',
      metadata: { trusted: false },
    });
  });

  it.each<[string, Contents, string]>([
    ['unpacked', { 'A/n.ipynb': THEIRS, 'A/c.csv': '1' }, 'A'],
    [
      'zipped again',
      { 'Z.ZIP': zip({ 'A/n.ipynb': THEIRS, 'A/c.csv': '1', '__MACOSX/A/._n.ipynb': '' }) },
      'Z/A',
    ],
    ['with a mark and a suffix', { 'n.ipynb.json': `\ufeff${THEIRS}`, 'c.csv': '1' }, ''],
  ])('starts beside its files when %s', async (_, contents, folder) => {
    expect((await add(contents))?.notebooks).toEqual(['notebooks/n.ipynb']);
    expect((await notebookAt('notebooks/n.ipynb')).metadata.looplab?.folder).toBe(folder);
    expect((await filesIn(folder)).map(({ path }) => path)).toEqual(['c.csv']);
  });

  it('takes along the databases that it opens', async () => {
    for (const name of ['notes', 'diary'])
      await replace(databaseItem(name, database(1)), 'restore');
    const source = 'db = open_db("notes")';
    const named = namedFiles(changed(lesson(), 2, { source }), await shareableFiles(''));
    expect([...named]).toEqual(['looplab-data/notes.sqlite3']);
    expect(await shareableFiles('Shared')).toEqual([]);
  });

  it('is offered with the files that it and its modules name', async () => {
    const names = ['docs/a.md', 'data/used.csv', 'data/other.csv', 'shop.db', 'op.db', 'old.py'];
    await add({
      ...Object.fromEntries(names.map((n) => [n, ''])),
      'tools.py': "connect('shop.db')",
    });
    const source = 'from tools import old\nPath("docs").glob("*")\nopen("./data/used.csv")';
    const named = namedFiles(changed(lesson(), 2, { source }), await filesIn(''));
    expect([...named].sort()).toEqual(['data/used.csv', 'docs/a.md', 'shop.db', 'tools.py']);
  });

  it.each([
    [undefined, 'mine', [PATH]],
    ['beside', 'mine', [PATH, 'notebooks/sent.ipynb']],
    ['in-place', sources(theirs)[2], [PATH]],
  ])('is restored over work only if asked to (%s)', async (choice, answer, stored) => {
    await replace({ path: PATH, ...notebookFile(mine) }, 'restore');
    vi.mocked(chooseAction).mockResolvedValue(choice);
    await restoreFile(Object.assign(fileOf(THEIRS), { name: 'sent.ipynb' }) as File);
    expect([sources(await notebookAt(PATH))[2], await paths()]).toEqual([answer, stored]);
  });
});
