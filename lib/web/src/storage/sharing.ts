/** A notebook and its files as one download, which `adding.ts` opens beside someone's own work. */

import { zipSync } from 'fflate';

import { toBase64 } from '../shared/base64';
import { notebookFile, type StoredFile } from './files';
import { sourceOf, type Notebook } from './notebooks';
import { usableName } from './own-notebooks';
import { foldersAbove } from './paths';
import { readAll } from './stores';
import { withoutKeys, withTextChanged } from './without-keys';
import { bytesOf, readWorkingFolder, recordOf } from './working-folder';

/** The files in `folder`, with paths from there. */
export async function filesIn(folder: string): Promise<StoredFile[]> {
  const prefix = folder && `${folder}/`;
  return (await readWorkingFolder())
    .filter(({ type, path }) => type !== 'directory' && path.startsWith(prefix))
    .map((file) => ({ ...file, path: file.path.slice(prefix.length) }));
}

/** Where `open_db` looks outside a browser, and in a notebook that has a folder of its own. */
const DATABASE = /^looplab-data\/(.+)\.sqlite3$/;

/** The files and databases of a notebook that starts in `folder`. */
export async function shareableFiles(folder: string): Promise<StoredFile[]> {
  const databases = folder ? [] : [...(await readAll<Uint8Array>('databases'))];
  const asFiles = databases.map(([name, bytes]) =>
    recordOf(`looplab-data/${name}.sqlite3`, toBase64(bytes)),
  );
  const files = await filesIn(folder);
  return [...files.filter(({ path }) => !asFiles.some((each) => each.path === path)), ...asFiles];
}

/** Whether the code has this file's path, or a folder above it, as a string or a pattern's start. */
function isMentioned(path: string, source: string): boolean {
  const endings = ['"', "'", '/"', "/'", '/*', '/{'];
  const texts = [path, ...foldersAbove(path)].flatMap((name) =>
    endings.map((ending) => name + ending),
  );
  return texts.some((text) => ['"', "'", '/'].some((start) => source.includes(start + text)));
}

function isImported(path: string, source: string): boolean {
  const lines = [...source.matchAll(/^[ \t]*(?:from|import) (.*)/gm)];
  const modules = lines.flatMap(([, names]) => names.split(' import ')[0].split(/\W+/));
  return path.endsWith('.py') && modules.includes(path.replace(/\/.*|\.py$/, ''));
}

/** A first guess at the files that a notebook needs: those that it, or a module of its, names. */
export function namedFiles(notebook: Notebook, files: readonly StoredFile[]): Set<string> {
  const cells = notebook.cells.filter(({ cell_type }) => cell_type === 'code');
  const sources = [cells.map(sourceOf).join('\n')];
  const named = new Set<string>();
  for (const source of sources) {
    for (const file of files) {
      const { path } = file;
      const isUsed = isMentioned(path.replace(DATABASE, '$1'), source) || isImported(path, source);
      if (named.has(path) || !isUsed) continue;
      named.add(path);
      if (path.endsWith('.py')) sources.push(new TextDecoder().decode(bytesOf(file)));
    }
  }
  return named;
}

export function zipOf(files: readonly Pick<StoredFile, 'path' | 'type' | 'format' | 'content'>[]) {
  return zipSync(Object.fromEntries(files.map((file) => [file.path, bytesOf(file)])));
}

/** A zip, or the notebook alone when no file goes with it. Neither holds a key. */
export function sharedFile(title: string, notebook: Notebook, files: readonly StoredFile[]) {
  const name = usableName(title);
  const all = [{ path: `${name}.ipynb`, ...notebookFile(notebook) }, ...files].map((file) =>
    withTextChanged(file, withoutKeys),
  );
  return files.length > 0
    ? { name: `${name}.zip`, bytes: zipOf(all) }
    : { name: all[0].path, bytes: bytesOf(all[0]) };
}
