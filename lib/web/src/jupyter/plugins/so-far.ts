/** Follows each notebook's runs, and loads what carries code on once the learner has a pass. */

import type { NotebookPanel } from '@jupyterlab/notebook';

import { onProgressChange, readProgress } from '../../storage/progress';
import { runWatchers, type RunWatcher } from '../executor';
import { notebookPlugin } from '../panels';
import type { OwnCode } from '../so-far';

function follow(panel: NotebookPanel, closed: AbortSignal): void {
  const ran = new Set<string>();
  let loading: Promise<OwnCode | undefined> | undefined;
  const ownCode = async (): Promise<OwnCode | undefined> => {
    if (Object.keys(readProgress().passed).length === 0) return loading;
    loading ??= Promise.all([import('../so-far'), panel.context.ready]).then(
      ([{ OwnCode }]) => (closed.aborted ? undefined : new OwnCode(panel, ran, closed)),
      () => (loading = undefined), // The next run tries again.
    );
    return loading;
  };
  const watcher: RunWatcher = {
    beforeRun: async () => (await ownCode())?.beforeRun(),
    async afterRun(cell, outcome) {
      if (!panel.content.widgets.includes(cell)) return;
      ran.delete(outcome.source);
      ran.add(outcome.source);
      await (await ownCode())?.afterRun(cell, outcome);
    },
  };
  runWatchers.add(watcher);
  closed.addEventListener('abort', () => runWatchers.delete(watcher));
  onProgressChange(() => void ownCode(), closed);
  panel.sessionContext.statusChanged.connect((_, status) => {
    if (status.endsWith('restarting')) ran.clear();
  });
  void ownCode();
}

export default notebookPlugin('looplab:so-far', follow);
