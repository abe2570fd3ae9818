/** Paths in the `files` store, which holds lessons, the learner's notebooks and their files. */

import { lessonAt, loadCourse } from '../shared/site';

/** The learner's own notebooks are kept apart, so that no later lesson can take one's name. */
const OWN_NOTEBOOK = /^notebooks\/[^/]+\.ipynb$/;

export const isOwnNotebook = (path: string): boolean => OWN_NOTEBOOK.test(path);

/** What a message calls the notebook at this path. */
export const nounFor = (path: string): string => (isOwnNotebook(path) ? 'notebook' : 'lesson');

export const ownNotebookPath = (name: string): string => `notebooks/${name}.ipynb`;

export const lessonPath = (id: string): string => `${id}.ipynb`;

/** Gives a test for the paths under which notebooks are saved. */
export async function notebookPaths(): Promise<(path: string) => boolean> {
  const course = await loadCourse().catch(() => null);
  return (path) => isOwnNotebook(path) || lessonAt(course, path) !== undefined;
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const notebookName = (path: string): string => baseName(path).replace(/\.ipynb$/i, '');

export const parentOf = (path: string): string => path.split('/').slice(0, -1).join('/');

export const joined = (folder: string, path: string): string => (folder && `${folder}/`) + path;

/** Outermost first. */
export function foldersAbove(path: string): string[] {
  const parent = parentOf(path);
  return parent ? [...foldersAbove(parent), parent] : [];
}

/** Puts `suffix` before the extension. */
export function withSuffix(path: string, suffix: string): string {
  return path.replace(/(?<=[^/])(\.[^./]*)?$/, `${suffix}$1`);
}

/** `name`, with a number after it if that is taken. */
export function freeName(name: string, taken: ReadonlySet<string>): string {
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name} ${number}`;
  return free;
}
