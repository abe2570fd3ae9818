/** The learner's files, as Python sees them in its working folder: all but the notebooks. */

import { fromBase64, toBase64 } from '../shared/base64';
import { FOLDER, MAX_FILES_MEGABYTES, type Content } from '../shared/file-changes';
import { loadCourse } from '../shared/site';
import { toRecord, type FileContent, type StoredFile } from './files';
import { inTransaction, withStore } from './stores';

export const OVER_THE_LIMIT = `Your files would take more than ${MAX_FILES_MEGABYTES} MB, the limit.`;

/** Rounded up, so that what is over a limit never reads as equal to it. */
export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / 1e5) / 10} MB`;
}

/** The learner's own notebooks are kept apart, so that no later lesson can take one's name. */
export const OWN_NOTEBOOKS = 'notebooks/';

export function isOwnNotebook(path: string): boolean {
  return path.startsWith(OWN_NOTEBOOKS) && /^[^/]+\/[^/]+\.ipynb$/.test(path);
}

export function joined(folder: string, path: string): string {
  return folder ? `${folder}/${path}` : path;
}

/** Gives a test for the paths under which notebooks are saved. */
export async function notebookPaths(): Promise<(path: string) => boolean> {
  const course = await loadCourse().catch(() => null);
  const lessons = [...(course?.lessons ?? []), ...(course?.projects ?? [])];
  return (path) => isOwnNotebook(path) || lessons.some(({ id }) => path === `${id}.ipynb`);
}

/** Files and folders, by path. */
export async function readWorkingFolder(): Promise<StoredFile[]> {
  const isNotebookPath = await notebookPaths();
  return withStore('files', async (db) => {
    const { store } = db.transaction('files');
    const paths = ((await store.getAllKeys()) as string[]).filter((path) => !isNotebookPath(path));
    return Promise.all(paths.map((path) => store.get(path) as Promise<StoredFile>));
  });
}

/** Deletes a file, or a folder with all that it holds. */
export async function deleteFromFolder(path: string): Promise<void> {
  const paths = (await readWorkingFolder()).map((file) => file.path);
  const doomed = paths.filter((each) => each === path || each.startsWith(`${path}/`));
  await inTransaction('files', (records) =>
    Promise.all(doomed.map((each) => records.delete(each))),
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
