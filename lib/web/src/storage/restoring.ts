/** "Restore from a file": a backup goes in place, and someone else's notebook goes beside. */

import { MAX_FILES_BYTES, MAX_FILES_MEGABYTES } from '../shared/file-changes';
import { counted, megabytes } from '../shared/format';
import { lessonWithId, loadCourse, type Course } from '../shared/site';
import { chooseAction } from '../ui/dialog';
import type { Child } from '../ui/dom';
import { addToWorkbench } from './adding';
import { restoreBackup } from './backup';
import { readJson, toRestorable, type Restorable } from './backup-file';
import { readFile, totalSize } from './files';
import { holdsNotebook } from './incoming';
import { holdsWork, isNotebook, workIn, type Notebook } from './notebooks';
import { openLesson } from './open-lesson';
import { lessonPath, notebookName } from './paths';
import { describeAdded } from './report';
import { askToPersist } from './stores';
import { readWorkingFolder } from './working-folder';

function describeRestore({ items, progress }: Restorable, replaced: number): string {
  const parts = [
    ...['notebook', 'database', 'file'].map((kind) =>
      counted(items.filter(({ type }) => type === kind).length, kind),
    ),
    counted(Object.keys(progress.passed).length, 'passed check'),
  ].filter((part) => !part.startsWith('0 '));
  if (parts.length === 0) return 'That backup holds no notebooks or passed checks.';
  const kept = replaced > 0 ? ' What they replaced is under Earlier copies.' : '';
  return `Restored ${new Intl.ListFormat('en').format(parts)}.${kept}`;
}

/** A backup is restored whole, whatever the limit on files: it may be their only copy. */
async function describeExcess(): Promise<string> {
  const size = totalSize((await readWorkingFolder()).filter(({ type }) => type !== 'directory'));
  if (size <= MAX_FILES_BYTES) return '';
  return ` Your files now take ${megabytes(size)}, and the limit is ${MAX_FILES_MEGABYTES} MB, so delete some before you add more.`;
}

/** Asks only where the file would take the place of the learner's work. Undefined cancels. */
async function placeFor(notebook: Notebook, course: Course) {
  const lesson = lessonWithId(course, notebook.metadata.looplab?.id);
  if (!lesson) return 'beside';
  const path = lessonPath(lesson.id);
  const unsaved = await openLesson()?.flush();
  const mine = (openLesson()?.path === path && unsaved) || (await readFile(path))?.content;
  if (!isNotebook(mine) || !holdsWork(mine) || workIn(mine) === workIn(notebook)) return 'in-place';
  return chooseAction(
    'You have your own work in this lesson',
    `This file is another copy of “${lesson.title}”. If it replaces yours, yours is kept under ` +
      'Earlier copies.',
    { 'in-place': 'Replace mine', beside: 'Add it beside mine' },
  );
}

/** Gives what to tell the learner. */
export async function restoreFile(file: File): Promise<Child> {
  const addBeside = async (path: string) =>
    describeAdded(await addToWorkbench([{ path, blob: file }]));
  if (await holdsNotebook({ path: file.name, blob: file })) return addBeside(file.name);
  const [value, course] = await Promise.all([readJson(file), loadCourse()]);
  const place = isNotebook(value) ? await placeFor(value, course) : 'in-place';
  if (!place) return '';
  if (place === 'beside')
    return addBeside(`${notebookName(file.name.replace(/\.(json|txt)$/i, ''))}.ipynb`);
  const backup = toRestorable(value, course);
  const replaced = await restoreBackup(backup);
  void askToPersist();
  return describeRestore(backup, replaced) + (await describeExcess());
}
