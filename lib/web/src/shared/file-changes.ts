/** How Python's files travel between its worker and the page. */

/** The most that a learner's files may take together. In base64 it leaves room in a backup. */
export const MAX_FILES_MEGABYTES = 50;
export const MAX_FILES_BYTES = MAX_FILES_MEGABYTES * 1e6;

/** The working folder, and the databases of `open_db`. */
export type MirroredStore = 'files' | 'databases';

export const FOLDER = true;

/** What is at a name: a file's bytes in base64, a folder, or nothing. */
export type Content = string | typeof FOLDER | null;

export interface SaveFiles {
  type: 'save-files';
  store: MirroredStore;
  changes: [name: string, content: Content][];
  /** Files that are over the limit on their own, and so were not worth sending. */
  tooLarge: string[];
}
