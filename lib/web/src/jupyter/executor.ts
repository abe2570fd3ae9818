/** Runs cells through the queue, and records the checks that pass. */

import { isCodeCellModel, type Cell } from '@jupyterlab/cells';
import { runCell, type INotebookCellExecutor } from '@jupyterlab/notebook';

import { CHECK_MIME, type CheckResult } from '../cards/check';
import { RunQueue } from '../lesson/run-queue';
import { asList, asRecord } from '../shared/json';
import { isOwnNotebook } from '../storage/paths';
import { recordPass } from '../storage/progress';

export const queue = new RunQueue<Cell>();

export function hasTag(cell: Cell, tag: string): boolean {
  return asList(cell.model.getMetadata('tags')).includes(tag);
}

/** Whether the cell is waiting its turn or running. */
export function isQueued(cell: Cell): boolean {
  return ['waiting', 'running'].includes(queue.stateOf(cell));
}

export interface Outcome {
  /** As it was when it ran. */
  source: string;
  /** The exercises whose checks passed. */
  passed: string[];
  /** A check found a mistake. */
  failed: boolean;
  /** It ended in an error that was not expected, and not through Stop. */
  raised: boolean;
}

/** The queue waits for these, and carries on if one of them fails. */
export interface RunWatcher {
  beforeRun(): Promise<void>;
  afterRun(cell: Cell, outcome: Outcome): Promise<void>;
}

export const runWatchers = new Set<RunWatcher>();

const STOPS: unknown[] = ['Stopped', 'CancelledError', 'KeyboardInterrupt'];

async function tell(action: (watcher: RunWatcher) => Promise<void>): Promise<void> {
  for (const watcher of runWatchers) await action(watcher).catch(console.warn);
}

function outcomeOf(cell: Cell, source: string): Outcome {
  const outputs = isCodeCellModel(cell.model) ? cell.model.outputs.toJSON() : [];
  const checks = outputs.map(
    ({ data }) => asRecord(asRecord(data)[CHECK_MIME]) as Partial<CheckResult>,
  );
  const errors = outputs.filter(
    (each) => each.output_type === 'error' && !STOPS.includes(each.ename),
  );
  return {
    source,
    passed: checks.flatMap(({ status, exercise }) => (status === 'passed' && exercise) || []),
    failed: checks.some(({ status }) => status === 'failed'),
    raised: errors.length > 0 && !hasTag(cell, 'raises-exception'),
  };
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
        await tell((watcher) => watcher.beforeRun());
        if (cell.isDisposed) return false;
        const source = cell.model.sharedModel.getSource();
        try {
          return await runCell(options);
        } finally {
          // Only a live run counts: a saved output may have come from anywhere.
          if (!cell.isDisposed) {
            const outcome = outcomeOf(cell, source);
            // Such a notebook may be a colleague's copy of a lesson, with their answers.
            if (isOwnNotebook(sessionContext.path)) outcome.passed = [];
            outcome.passed.forEach(recordPass);
            await tell((watcher) => watcher.afterRun(cell, outcome));
          }
        }
      },
    });
  },
};
