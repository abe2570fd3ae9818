/** Sample work, and a browser that holds none. */

import 'fake-indexeddb/auto';
import { IDBFactory } from 'fake-indexeddb';

import type { Course } from '../../src/shared/site';
import { readJson, toRestorable } from '../../src/storage/backup-file';
import { sourceOf, type Notebook, type NotebookCell } from '../../src/storage/notebooks';
import { setOpenLesson } from '../../src/storage/open-lesson';

export const PATH = '01-one.ipynb';

export const course = {
  title: 'A course',
  lessons: [{ id: '01-one', exercises: [{ name: 'greet', optional: false }] }],
  projects: [],
} as unknown as Course;

export const readBackup = async (file: Blob, from: Course) =>
  toRestorable(await readJson(file), from);

export function wipeBrowser(): void {
  globalThis.indexedDB = new IDBFactory();
  localStorage.clear();
  sessionStorage.clear();
  setOpenLesson(undefined);
}

export function lesson(hash = 'v1', { prose = '# One', starter = 'greet = None' } = {}): Notebook {
  const code = (id: string, source: string, metadata = {}): NotebookCell => ({
    id,
    cell_type: 'code',
    source,
    metadata: { trusted: true, ...metadata },
    outputs: [],
  });
  return {
    nbformat: 4,
    nbformat_minor: 5,
    metadata: { looplab: { version: 1, id: '01-one', hash } },
    cells: [
      { id: 'a', cell_type: 'markdown', source: prose, metadata: {} },
      code('b', 'print(1)'),
      code('c', starter, { looplab: { exercise: { name: 'greet' } } }),
    ],
  };
}

export function changed(
  notebook: Notebook,
  index: number,
  change: Partial<NotebookCell>,
): Notebook {
  return {
    ...notebook,
    cells: notebook.cells.with(index, { ...notebook.cells[index], ...change }),
  };
}

export const printed = (text: string) => ({ outputs: [{ output_type: 'stream', text }] });

export const sources = (content: unknown): string[] => (content as Notebook).cells.map(sourceOf);

/** jsdom's Blob cannot be read as bytes. */
export function fileOf(content: string | Uint8Array): Blob {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  return { size: bytes.length, arrayBuffer: () => Promise.resolve(bytes.slice().buffer) } as Blob;
}

/** The header of a one-page SQLite file, with `mark` in its last byte. */
export function database(mark: number): Uint8Array {
  const bytes = new Uint8Array(512);
  bytes.set([...'SQLite format 3\0'].map((letter) => letter.charCodeAt(0)));
  bytes.set([2, 0], 16);
  bytes[31] = 1;
  bytes[511] = mark;
  return bytes;
}
