/** What the learner is told about saving, updates and resets, and the choices that they get. */

import { messageOf } from '../shared/format';
import { getStored, setStored } from '../shared/web-storage';
import { nounFor } from '../storage/paths';
import { onProgressChange, progressIsStored } from '../storage/progress';
import { describeStorageError, isStorageFull } from '../storage/stores';
import { openMyWork } from '../storage/work-element';
import { confirmAction } from '../ui/dialog';
import { hideNotice, showNotice } from '../ui/notices';
import type { Arrival, SavedLesson } from './saved-lesson';

export async function backUp(): Promise<void> {
  await attempt(async () => (await import('../storage/download')).downloadBackup());
}

export async function clear(): Promise<void> {
  await attempt(async () => (await import('../storage/work-dialog')).clearAfterAsking());
}

/** Runs something that the learner asked for. Says whether it worked, and tells them if not. */
async function attempt(action: () => Promise<unknown>): Promise<boolean> {
  hideNotice('failed');
  try {
    await action();
    return true;
  } catch (error) {
    const isStorage = isStorageFull(error) || error instanceof DOMException;
    const text = isStorage ? describeStorageError(error) : messageOf(error);
    showNotice({
      id: 'failed',
      tone: 'bad',
      title: 'That did not work, and nothing was changed.',
      text,
    });
    return false;
  }
}

function tell(lesson: SavedLesson, title: string, text: string): void {
  const run = () => openMyWork(lesson.path);
  showNotice({
    id: 'version',
    tone: 'info',
    title,
    text,
    actions: [{ label: 'Earlier copies', run }],
  });
}

function showSaveTrouble(lesson: SavedLesson): void {
  if (lesson.state === 'failed') {
    showNotice({
      id: 'saving',
      tone: 'bad',
      title: 'Your work is not being saved.',
      text: `${describeStorageError(lesson.error)} Cells still run. Download a backup before you leave.`,
      actions: [
        { label: 'Download a backup', run: backUp },
        { label: 'Try again', run: () => lesson.flush() },
      ],
      pinned: true,
    });
  } else if (lesson.state === 'conflict') {
    const settle = (keep: 'mine' | 'theirs') => () => attempt(() => lesson.settleConflict(keep));
    showNotice({
      id: 'saving',
      tone: 'warn',
      title: `This ${nounFor(lesson.path)} was also changed in another tab.`,
      text: 'Which version do you want to go on with? The other is kept under Earlier copies.',
      actions: [
        { label: "This tab's", run: settle('mine') },
        { label: "The other tab's", run: settle('theirs') },
      ],
      pinned: true,
    });
  } else {
    hideNotice('saving');
  }
}

export function watchSaving(lesson: SavedLesson, onChange: () => void, life: AbortSignal): void {
  lesson.onStateChange = () => {
    showSaveTrouble(lesson);
    onChange();
  };
  lesson.onStateChange();
  onProgressChange(() => {
    if (progressIsStored() || lesson.state === 'failed') return hideNotice('progress');
    showNotice({
      id: 'progress',
      tone: 'warn',
      title: 'Your progress is not being saved.',
      text: "This browser's storage is full or blocked. A backup still includes it.",
      actions: [{ label: 'Download a backup', run: backUp }],
    });
  }, life);
}

export function tellCaughtUp({ path }: SavedLesson): void {
  const text = `You changed this ${nounFor(path)} in another tab, so this one now shows that version.`;
  showNotice({ id: 'version', tone: 'info', title: 'Up to date.', text });
}

export async function takeUpdate(lesson: SavedLesson): Promise<void> {
  if (!(await attempt(() => lesson.update()))) return;
  tell(
    lesson,
    'This is the new version.',
    'Your answers came along, except where the exercise itself changed. Your whole old version is kept.',
  );
}

export async function resetLesson(lesson: SavedLesson): Promise<boolean> {
  const text =
    'The lesson goes back to how the course gives it, and Python restarts. What you wrote is ' +
    'kept under Earlier copies, and passed checks stay passed.';
  if (!(await confirmAction('Reset this lesson?', text, 'Reset the lesson'))) return false;
  if (!(await attempt(() => lesson.reset()))) return false;
  tell(lesson, 'The lesson was reset.', 'Anything that you wrote is kept as a copy.');
  return true;
}

function offerUpdate(lesson: SavedLesson): void {
  const version = lesson.newerVersion;
  // A version that the learner has turned down is offered only in the menu.
  const declined = `declined:${lesson.path}`;
  if (!version || version === getStored(declined)) return;
  const keepMine = (): void => {
    setStored(declined, version);
    hideNotice('version');
  };
  showNotice({
    id: 'version',
    tone: 'info',
    title: 'There is a new version of this lesson.',
    text: 'You have edited yours, so it was left alone. If you switch, a copy of yours is kept.',
    actions: [
      { label: 'Get the new version', run: () => takeUpdate(lesson) },
      { label: 'Keep mine', run: keepMine },
    ],
  });
}

export function tellArrival(lesson: SavedLesson, arrival: Arrival): void {
  if (arrival === 'update-available') offerUpdate(lesson);
  if (arrival === 'updated') {
    const text = 'You had not edited it, so this is the new version.';
    showNotice({ id: 'version', tone: 'info', title: 'This lesson was updated.', text });
  }
  if (arrival === 'was-unreadable') {
    tell(
      lesson,
      'Your saved lesson could not be read.',
      'This is a fresh one; the old file is kept.',
    );
  }
}
