/** The learner's files, as Python sees them in its working folder: all but the notebooks. */

import { fromBase64, toBase64 } from '../shared/base64';
import { FOLDER, MAX_FILES_MEGABYTES, type Content } from '../shared/file-changes';
import { readFiles, toRecord, type FileContent, type StoredFile } from './files';
import { notebookPaths } from './paths';
import { inTransaction } from './stores';

export const OVER_THE_LIMIT = `Your files would take more than ${MAX_FILES_MEGABYTES} MB, the limit.`;

/** Files and folders, by path. */
export async function readWorkingFolder(): Promise<StoredFile[]> {
  const isNotebookPath = await notebookPaths();
  return readFiles((path) => !isNotebookPath(path));
}

/** Deletes a file, or a folder with all that it holds. */
export async function deleteFromFolder(path: string): Promise<void> {
  const paths = (await readWorkingFolder()).map((file) => file.path);
  const within = paths.filter((each) => each === path || each.startsWith(`${path}/`));
  await inTransaction('files', (records) =>
    Promise.all(within.map((each) => records.delete(each))),
  );
}

export function bytesOf({ format, content }: FileContent): Uint8Array {
  const text = typeof content === 'string' ? content : JSON.stringify(content, null, 1);
  return format === 'base64' ? fromBase64(text) : new TextEncoder().encode(text);
}

export function contentOf(file: FileContent | undefined): Content {
  if (!file) return null;
  if (file.type === 'directory') return FOLDER;
  return file.format === 'base64' ? (file.content as string) : toBase64(bytesOf(file));
}

export function recordOf(path: string, content: string | typeof FOLDER): StoredFile {
  const file: FileContent =
    content === FOLDER
      ? { type: 'directory', format: 'json', content: null }
      : { type: 'file', format: 'base64', content };
  return toRecord(path, file, new Date().toISOString());
}
