/** Runs cells through the queue, and records the checks that pass. */

import { isCodeCellModel, type Cell } from '@jupyterlab/cells';
import { runCell, type INotebookCellExecutor } from '@jupyterlab/notebook';

import { CHECK_MIME, type CheckResult } from '../cards/check';
import { recordPass } from '../storage/progress';
import { RunQueue } from '../lesson/run-queue';

export const queue = new RunQueue<Cell>();

export function hasTag(cell: Cell, tag: string): boolean {
  const tags: unknown = cell.model.getMetadata('tags');
  return Array.isArray(tags) && tags.includes(tag);
}

/** Only a live run counts: a saved output may have come from anywhere. */
function recordChecks({ model }: Cell): void {
  if (!isCodeCellModel(model)) return;
  for (let index = 0; index < model.outputs.length; index++) {
    const result = model.outputs.get(index).data[CHECK_MIME] as Partial<CheckResult> | undefined;
    if (result?.status === 'passed' && result.exercise) recordPass(result.exercise);
  }
}

export const executor: INotebookCellExecutor = {
  runCell(options) {
    const { cell, sessionContext } = options;
    if (cell.model.type !== 'code' || !sessionContext) {
      queue.pass(cell);
      return runCell(options);
    }
    return queue.add({
      cell,
      interactive: hasTag(cell, 'interactive'),
      mayRaise: hasTag(cell, 'raises-exception'),
      async run() {
        if (cell.isDisposed) return false;
        try {
          return await runCell(options);
        } finally {
          if (!cell.isDisposed) recordChecks(cell);
        }
      },
    });
  },
};
