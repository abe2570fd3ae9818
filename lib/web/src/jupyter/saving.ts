/** Connects a saved lesson to Jupyter's notebook model and to the page's comings and goings. */

import type { INotebookContent } from '@jupyterlab/nbformat';
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { Contents, IContentProvider } from '@jupyterlab/services';

import { followClearing } from '../storage/clear';
import { notebookFile, toRecord } from '../storage/files';
import type { Notebook } from '../storage/notebooks';
import { setOpenLesson } from '../storage/open-lesson';
import { askToPersist } from '../storage/stores';
import { tellCaughtUp } from '../lesson/save-notices';
import type { SavedLesson } from '../lesson/saved-lesson';
import { queue } from './executor';

/**
 * Hands Jupyter the loaded notebook. It is marked unwritable, which turns off Jupyter's own
 * autosave and checkpoints: those cannot compare and write in one step, and stop a notebook
 * from opening when storage is full.
 */
export function contentProvider(lesson: SavedLesson, content: Notebook): IContentProvider {
  const record = toRecord(lesson.path, notebookFile(content), new Date().toISOString());
  const model: Contents.IModel = { ...record, writable: false };
  return {
    get: () => Promise.resolve(model),
    save: () => lesson.flush().then(() => model),
  };
}

export function keepSaved(
  panel: NotebookPanel,
  lesson: SavedLesson,
  stop: () => void,
  signal: AbortSignal,
): void {
  const { model } = panel.context;
  lesson.attach({
    read: () => model.toJSON() as unknown as Notebook,
    show(content) {
      stop(); // A running cell is about to lose its Stop button, and any box that it waits on.
      model.fromJSON(content as unknown as INotebookContent);
    },
  });
  setOpenLesson(lesson);
  followClearing();
  model.contentChanged.connect(() => lesson.changed());

  // At the first change, not on opening: Firefox asks the learner, who should have something to keep.
  let asked = false;
  model.contentChanged.connect(() => {
    if (asked || !lesson.atRisk) return;
    asked = true;
    void askToPersist();
  });

  const catchUp = async (): Promise<void> => {
    if (!queue.busy && (await lesson.catchUp())) tellCaughtUp(lesson);
  };
  const onVisibility = (): void => void (document.hidden ? lesson.flush() : catchUp());
  const onUnload = (event: Event): void => {
    void lesson.flush();
    // The browser then asks before leaving, and the save finishes meanwhile.
    if (lesson.atRisk) event.preventDefault();
  };
  addEventListener('focus', () => void catchUp(), { signal });
  document.addEventListener('visibilitychange', onVisibility, { signal });
  addEventListener('beforeunload', onUnload, { signal });
}
