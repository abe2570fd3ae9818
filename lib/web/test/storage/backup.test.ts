import { beforeEach, describe, expect, it, vi } from 'vitest';

import { chooseEndpoint } from '../../src/model/settings';
import { toBase64 } from '../../src/shared/base64';
import { storageName } from '../../src/shared/site';
import { makeBackup, restoreBackup } from '../../src/storage/backup';
import { MAX_NESTING, RefusedFile, type Backup } from '../../src/storage/backup-file';
import { databaseItem, listCopies, replace } from '../../src/storage/copies';
import { notebookFile, readFile } from '../../src/storage/files';
import { markOriginal, type Notebook } from '../../src/storage/notebooks';
import { readProgress, recordPass, toProgress } from '../../src/storage/progress';
import { readOne } from '../../src/storage/stores';
import { withoutStoredKeys } from '../../src/storage/without-keys';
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

const answer = (source: string) => ({
  path: PATH,
  ...notebookFile(changed(markOriginal(lesson()), 2, { source })),
});
const restore = async (text: string | Uint8Array) =>
  restoreBackup(await readBackup(fileOf(text), course));
const savedAnswer = async () => sources((await readFile(PATH))?.content)[2];
const savedMark = async () => (await readOne<Uint8Array>('databases', 'notes'))?.at(-1);

const units = (text: string) => text.split('').map((unit) => unit.charCodeAt(0));

/** The backup with one more file, which makes the whole this many levels deep. */
const nested = (depth: number) => () => {
  const last = { path: 'deep.json', type: 'file', format: 'json', content: 'DEEP' };
  const lists = '['.repeat(depth - 3) + ']'.repeat(depth - 3);
  return JSON.stringify({ ...backup, items: [...backup.items, last] }).replace('"DEEP"', lists);
};

let backup: Backup;
let text: string;

beforeEach(async () => {
  vi.restoreAllMocks();
  wipeBrowser();
  await replace(answer('first try'), 'reset');
  await replace(answer('greet = "héllo 🍵"'), 'reset');
  await replace(databaseItem('notes', database(1)), 'restore');
  await replace({ path: 'list.txt', type: 'file', format: 'text', content: 'tea' }, 'restore');
  recordPass('greet');
  backup = await makeBackup(course);
  text = JSON.stringify(backup);
  wipeBrowser();
});

describe('restoring', () => {
  it('brings back notebooks, files, databases, progress and earlier copies', async () => {
    expect(await restore(text)).toBe(0);
    expect(await savedAnswer()).toBe('greet = "héllo 🍵"');
    expect((await readFile('list.txt'))?.content).toBe('tea');
    expect(await savedMark()).toBe(1);
    expect(Object.keys(readProgress().passed)).toEqual(['greet']);
    expect((await listCopies()).map(({ content }) => sources(content)[2])).toEqual(['first try']);
  });

  it('keeps a copy of whatever it replaces, and takes no progress away', async () => {
    await replace(answer('newer work'), 'reset');
    await replace(databaseItem('notes', database(2)), 'restore');
    recordPass('later');
    expect(await restore(text)).toBe(2);
    const kept = (await listCopies()).filter(({ reason }) => reason === 'restore');
    expect(sources(kept.find(({ path }) => path === PATH)?.content)[2]).toBe('newer work');
    expect(kept.find(({ path }) => path === 'notes')?.content).toBe(toBase64(database(2)));
    expect(Object.keys(readProgress().passed).sort()).toEqual(['greet', 'later']);
  });

  it('makes no further copies when done twice', async () => {
    await restore(text);
    expect(await restore(text)).toBe(0);
    expect(await listCopies()).toHaveLength(1);
  });

  it('replaces nothing when there is no room for the copy', async () => {
    await replace(answer('newer work'), 'reset');
    vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementationOnce(() => {
      throw new DOMException('full', 'QuotaExceededError');
    });
    await expect(restore(text)).rejects.toThrow('full');
    expect(await savedAnswer()).toBe('newer work');
  });

  it('trusts no cell of a restored notebook', async () => {
    await restore(text);
    const { cells } = (await readFile(PATH))?.content as Notebook;
    expect(cells.map(({ metadata }) => metadata.trusted)).toEqual([undefined, false, false]);
  });

  it('takes a single downloaded lesson', async () => {
    await restore(JSON.stringify(answer('from a notebook').content));
    expect(await savedAnswer()).toBe('from a notebook');
  });

  it('takes a backup from before the course was renamed', async () => {
    await restore(JSON.stringify({ ...backup, course: { ...backup.course, title: 'Old name' } }));
    expect(await savedMark()).toBe(1);
  });

  it('takes nesting up to the limit', async () => {
    await restore(nested(MAX_NESTING)());
    expect(await readFile('deep.json')).toBeDefined();
  });

  const utf16 = (text: string) => new Uint8Array(Uint16Array.from(units(text)).buffer);
  it.each<[string, () => string | Uint8Array]>([
    ['a byte order mark', () => `\ufeff${text}`],
    ['indents and CRLF', () => JSON.stringify(backup, null, 2).replaceAll('\n', '\r\n') + '\r\n'],
    ['UTF-16', () => utf16(`\ufeff${text}`)],
    ['big-endian UTF-16', () => utf16(`\ufeff${text}`).map((_, at, all) => all[at ^ 1])],
  ])('reads a file saved with %s as it reads a clean one', async (_, variant) => {
    const clean = await readBackup(fileOf(text), course);
    expect(await readBackup(fileOf(variant()), course)).toEqual(clean);
  });
});

describe('a refused file', () => {
  const having = (change: object) => () => JSON.stringify({ ...backup, ...change });
  const item = (change: object) => having({ items: [{ ...answer('x'), ...change }] });
  it.each<[string, () => string | Uint8Array, RegExp]>([
    ['empty', () => ' \n', /empty/],
    ['cut short', () => text.slice(0, -40), /damaged.*cut short/],
    ['some other JSON', () => '{"name": "x"}', /not a backup/],
    ['a picture', () => new Uint8Array([0x89, 0x50, 0x4e, 0x47]), /not text/],
    ['zipped', () => 'PK\x03\x04', /zip file/],
    ['in Latin-1', () => Uint8Array.from(units(text)), /not text in UTF-8 or UTF-16/],
    ['in UTF-16 with no byte order mark', () => '{\0}\0', /cannot be read as JSON/],
    ['nested absurdly, in its last item', nested(100_000), /nested over 500 deep/],
    ['nested one level too deep', nested(MAX_NESTING + 1), /nested over 500 deep/],
    [
      'with bad base64',
      item({ type: 'file', format: 'base64', content: 'a$b=' }),
      /cannot be read/,
    ],
    ['with an undated copy', having({ copies: [{ ...answer('x'), id: 'a' }] }), /earlier copy/],
    ['newer', having({ version: 2 }), /newer version/],
    ["another course's", having({ course: { title: 'Knots', lessons: ['01-k'] } }), /"Knots"/],
    ['without progress', having({ progress: null }), /progress is missing/],
    [
      'with a bad entry',
      having({ progress: { ...toProgress({}), passed: { a: 1 } } }),
      /progress cannot/,
    ],
    ['with a broken notebook', item({ content: { cells: 3 } }), /"01-one.ipynb" cannot be read/],
    ['with half a database', item(databaseItem('n', database(1).slice(0, 300))), /"n" cannot/],
    ['a foreign notebook', () => JSON.stringify({ ...lesson(), metadata: {} }), /not a lesson/],
  ])('is named as %s', async (_, content, reason) => {
    await expect(restore(content())).rejects.toThrow(reason);
    expect(await readFile(PATH)).toBeUndefined();
  });

  it('is not read when it is over the limit', async () => {
    await expect(readBackup({ size: 201e6 } as Blob, course)).rejects.toThrow(/over 200 MB/);
  });

  it('is refused wherever it is cut', async () => {
    for (let length = 0; length < text.length; length += 37) {
      await expect(restore(text.slice(0, length))).rejects.toBeInstanceOf(RefusedFile);
    }
  });
});

describe('a key that was typed into a cell', () => {
  const endpoint = { base_url: 'http://127.0.0.1:1/v1', model: 'm', preset: 'custom' };
  const storeAnother = () => {
    const another = { version: 1, base_url: 'http://127.0.0.1:2/v1', key: 'another-made-up-key' };
    sessionStorage.setItem(storageName('key'), JSON.stringify(another));
  };
  it.each([
    ['its model is in use', () => undefined],
    ['the practice model is in use', () => chooseEndpoint(null)],
    ['this tab holds another key', storeAnother],
  ])('is left out when %s', async (_, meanwhile) => {
    const key = 'made-up-key-0123456789';
    chooseEndpoint({ ...endpoint, key }, true);
    await replace(answer(`KEY = "${key}"`), 'reset');
    meanwhile();
    const written = withoutStoredKeys(JSON.stringify(await makeBackup(course)));
    expect(written).toContain('KEY = \\"[key removed]');
    expect(written).not.toContain(key);
  });
});
