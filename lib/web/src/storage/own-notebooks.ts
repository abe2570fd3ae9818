/** Notebooks that the learner made or was sent. None is ever written over. */

import { megabytes } from '../shared/format';
import { siteUrl } from '../shared/site';
import { RefusedFile } from './backup-file';
import { notebookFile, readFile, readFiles, toRecord, totalSize, type StoredFile } from './files';
import { untrusted, type Notebook, type NotebookCell } from './notebooks';
import { isOwnNotebook, notebookName, ownNotebookPath } from './paths';
import { inTransaction, type Records } from './stores';

export const LONGEST_NAME = 80;
/** With the most that files may take, this leaves room in a backup. */
export const MAX_NOTEBOOKS_MEGABYTES = 50;
/** What Windows refuses in a download's name, and `%`, which JupyterLite decodes in a path. */
const NOT_IN_A_NAME = /[/\\:*?"<>|%\p{Cc}]/gu;
const KERNELSPEC = { display_name: 'Python (Pyodide)', language: 'python', name: 'python' };

export function addressOf(path: string): string {
  const query = encodeURIComponent(path).replaceAll('%2F', '/');
  return siteUrl(`app/notebooks/index.html?path=${query}`);
}

/** The last changed comes first. */
export async function listOwnNotebooks(): Promise<StoredFile[]> {
  const files = await readFiles(isOwnNotebook);
  return files.sort((a, b) => b.last_modified.localeCompare(a.last_modified));
}

export async function requireRoomFor(contents: readonly unknown[]): Promise<void> {
  if (contents.length === 0) return;
  const bytes = totalSize([...(await listOwnNotebooks()), ...contents.map(notebookFile)]);
  if (bytes <= MAX_NOTEBOOKS_MEGABYTES * 1e6) return;
  throw new RefusedFile(
    `Your notebooks would take ${megabytes(bytes)}. The limit is ${MAX_NOTEBOOKS_MEGABYTES} MB, so delete some first.`,
  );
}

const tidied = (name: string): string => name.normalize().replace(/\s+/g, ' ').trim();

function typedName(typed: string): string {
  const name = tidied(typed.replace(/\.ipynb\s*$/i, ''));
  const refused = name.match(NOT_IN_A_NAME)?.[0];
  if (!name) throw new RefusedFile('Type a name.');
  if (refused) throw new RefusedFile(`A name cannot hold ${refused}.`);
  if (name.length > LONGEST_NAME) {
    throw new RefusedFile(`A name may have ${LONGEST_NAME} characters at most.`);
  }
  return name;
}

/** The nearest thing to `text` that can be a name. */
export function usableName(text: string): string {
  const letters = [...tidied(text).replace(NOT_IN_A_NAME, '-')];
  return (
    letters
      .slice(0, LONGEST_NAME - 4)
      .join('')
      .trim() || 'Notebook'
  );
}

async function putNew(records: Records, name: string, content: unknown): Promise<string> {
  const path = ownNotebookPath(name);
  if (await records.get(path)) throw new RefusedFile(`You have a notebook called “${name}”.`);
  await records.put(path, toRecord(path, notebookFile(content), new Date().toISOString()));
  return path;
}

/** Stores a notebook under `title`, with a number after it if that is taken. Gives its path. */
export async function putBeside(records: Records, title: string, content: unknown) {
  const wanted = usableName(title);
  let name = wanted;
  for (let number = 2; await records.get(ownNotebookPath(name)); number++)
    name = `${wanted} ${number}`;
  return putNew(records, name, content);
}

/** `start` goes between a heading and an empty cell. Gives the notebook's path. */
export async function createNotebook(typed: string, start: NotebookCell[] = []): Promise<string> {
  const name = typedName(typed);
  const heading = `# ${name.replace(/[[\]_`$&#~]/g, '\\$&')}`;
  const empty = { source: '', metadata: { trusted: true }, outputs: [], execution_count: null };
  const cells = [
    { cell_type: 'markdown', source: heading, metadata: {} },
    ...start,
    { cell_type: 'code', ...empty },
  ].map((cell, index) => ({ ...cell, id: `cell-${index}` }));
  const metadata = { kernelspec: KERNELSPEC, looplab: { version: 1 } };
  const content = { nbformat: 4, nbformat_minor: 5, metadata, cells };
  return inTransaction('files', (records) => putNew(records, name, content));
}

/**
 * Any notebook as one of the learner's own, whose Python starts in `folder`. A copy of a lesson
 * keeps its id, for the lesson's checks and data files, and no longer follows its updates.
 */
export function adopted(notebook: Notebook, folder: string): Notebook {
  const looplab = { version: 1, id: notebook.metadata.looplab?.id, folder };
  const metadata = { ...notebook.metadata, kernelspec: KERNELSPEC, looplab };
  return { ...untrusted(notebook), metadata };
}

async function stored(records: Records, path: string): Promise<StoredFile> {
  const file = (await records.get(path)) as StoredFile | undefined;
  if (!file)
    throw new RefusedFile(`“${notebookName(path)}” has been renamed or deleted meanwhile.`);
  return file;
}

export async function renameNotebook(path: string, typed: string): Promise<string> {
  const name = typedName(typed);
  if (ownNotebookPath(name) === path) return path;
  return inTransaction('files', async (records) => {
    const renamed = await putNew(records, name, (await stored(records, path)).content);
    await records.delete(path);
    return renamed;
  });
}

export async function duplicateNotebook(path: string): Promise<string> {
  await requireRoomFor([(await readFile(path))?.content]);
  return inTransaction('files', async (records) =>
    putBeside(records, `${notebookName(path)} copy`, (await stored(records, path)).content),
  );
}

export async function deleteNotebook(path: string): Promise<void> {
  await inTransaction('files', (records) => records.delete(path));
}
