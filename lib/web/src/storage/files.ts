/** Saved notebooks, and files that the learner's Python wrote, in JupyterLite's own records. */

import { base64Size } from '../shared/base64';
import { baseName } from './paths';
import { readOne, withStore, writeIf } from './stores';

export interface FileContent {
  type: 'notebook' | 'file' | 'directory';
  format: 'json' | 'text' | 'base64';
  content: unknown;
}

export interface StoredFile extends FileContent {
  name: string;
  path: string;
  created: string;
  /** Differs after every write, so it tells a tab that another tab has saved. */
  last_modified: string;
  mimetype: string;
  size: number;
  writable: boolean;
}

const MIME_TYPES = {
  json: 'application/json',
  text: 'text/plain',
  base64: 'application/octet-stream',
};

export function notebookFile(content: unknown): FileContent {
  return { type: 'notebook', format: 'json', content };
}

export function readFile(path: string): Promise<StoredFile | undefined> {
  return readOne<StoredFile>('files', path);
}

/** Only the records whose paths are `wanted` are read, as any of them may be large. */
export function readFiles(wanted: (path: string) => boolean = () => true): Promise<StoredFile[]> {
  return withStore('files', async (db) => {
    const { store } = db.transaction('files');
    const paths = ((await store.getAllKeys()) as string[]).filter(wanted);
    return Promise.all(paths.map((path) => store.get(path) as Promise<StoredFile>));
  });
}

export function totalSize(files: readonly FileContent[]): number {
  return files.reduce((sum, file) => sum + sizeOf(file), 0);
}

export function sizeOf({ format, content }: FileContent): number {
  const text = typeof content === 'string' ? content : JSON.stringify(content ?? null);
  return format === 'base64' ? base64Size(text) : new TextEncoder().encode(text).length;
}

export function toRecord(path: string, file: FileContent, time: string): StoredFile {
  const { type, format, content } = file;
  return {
    type,
    format,
    content,
    path,
    name: baseName(path),
    created: time,
    last_modified: time,
    mimetype: MIME_TYPES[format],
    size: sizeOf(file),
    writable: true,
  };
}

/**
 * Saves a file unless it changed after the version stamped `lastSeen` (undefined: no file).
 * Gives the new stamp, or null if someone else got there first.
 */
export async function writeFile(
  path: string,
  file: FileContent,
  lastSeen: string | undefined,
): Promise<string | null> {
  const stamp = new Date(Math.max(Date.now(), (Date.parse(lastSeen ?? '') || 0) + 1)).toISOString();
  const isExpected = (current?: StoredFile): boolean => current?.last_modified === lastSeen;
  return (await writeIf('files', path, toRecord(path, file, stamp), isExpected)) ? stamp : null;
}
