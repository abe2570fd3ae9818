/** All of a learner's work, out to one file and back in. Settings and the key stay out of it. */

import type { Course } from '../shared/site';
import { BACKUP_FORMAT, BACKUP_VERSION, type Backup, type Restorable } from './backup-file';
import {
  databaseItem,
  keepCopies,
  listCopies,
  newCopy,
  replace,
  type Copy,
  type CopyReason,
  type Item,
  type Replaced,
} from './copies';
import { notebookFile, readFiles } from './files';
import { isNotebook } from './notebooks';
import { openLesson } from './open-lesson';
import { mergeProgress, readProgress } from './progress';
import { readAll } from './stores';
import { withoutStoredKeys, withTextChanged } from './without-keys';

function exportable<T extends Item>(item: T): T {
  // In base64, a key would not be found once the backup is text.
  if (item.format === 'base64') return withTextChanged(item, withoutStoredKeys);
  // An unreadable notebook travels as a plain file, so that it cannot spoil the whole backup.
  return item.type === 'notebook' && !isNotebook(item.content) ? { ...item, type: 'file' } : item;
}

async function storedWork(): Promise<{ items: Item[]; copies: Copy[] }> {
  const files = await readFiles();
  const databases = [...(await readAll<Uint8Array>('databases'))];
  const items = [
    ...files.map(({ path, type, format, content }) => ({ path, type, format, content })),
    ...databases.map(([name, bytes]) => databaseItem(name, bytes)),
  ];
  return { items: items.map(exportable), copies: (await listCopies()).map(exportable) };
}

/** Works with full or blocked storage too: the open lesson is then taken from the screen. */
export async function makeBackup(course: Course): Promise<Backup> {
  const lesson = openLesson();
  const unsaved = await lesson?.flush();
  const { items, copies } = await storedWork().catch((error: unknown) => {
    if (unsaved) return { items: [] as Item[], copies: [] as Copy[] };
    throw error;
  });
  if (lesson && unsaved) {
    const index = items.findIndex(({ type, path }) => type !== 'database' && path === lesson.path);
    if (index >= 0) copies.push(newCopy(items.splice(index, 1)[0], 'tab'));
    items.push({ path: lesson.path, ...notebookFile(unsaved) });
  }
  return {
    format: BACKUP_FORMAT,
    version: BACKUP_VERSION,
    created: new Date().toISOString(),
    course: { title: course.title, lessons: course.lessons.map(({ id }) => id) },
    progress: readProgress(),
    items,
    copies,
  };
}

/** Puts items in place of what is saved, keeping copies, and shows the result if it is open. */
export async function putBack(items: readonly Item[], reason: CopyReason): Promise<Replaced[]> {
  const lesson = openLesson();
  const unsaved = await lesson?.flush();
  if (lesson && unsaved) {
    await keepCopies([newCopy({ path: lesson.path, ...notebookFile(unsaved) }, reason)]);
  }
  const results: Replaced[] = [];
  try {
    for (const item of items) results.push(await replace(item, reason));
  } finally {
    await lesson?.refresh();
  }
  return results;
}

/** Gives the number of things that were replaced and are now among the earlier copies. */
export async function restoreBackup({ items, copies, progress }: Restorable): Promise<number> {
  const results = await putBack(items, 'restore');
  mergeProgress(progress);
  await keepCopies(copies);
  return results.filter((result) => result === 'copied').length;
}
