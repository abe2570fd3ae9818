/** Follows each notebook's runs, and loads what carries code on once the learner has a pass. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { INotebookTracker, type NotebookPanel } from '@jupyterlab/notebook';

import { onProgressChange, readProgress } from '../../storage/progress';
import { runWatchers, type RunWatcher } from '../executor';
import type { OwnCode } from '../so-far';

function follow(panel: NotebookPanel): void {
  const ran = new Set<string>();
  let loading: Promise<OwnCode | undefined> | undefined;
  const ownCode = async (): Promise<OwnCode | undefined> => {
    if (Object.keys(readProgress().passed).length === 0) return loading;
    loading ??= Promise.all([import('../so-far'), panel.context.ready]).then(
      ([{ OwnCode }]) => (panel.isDisposed ? undefined : new OwnCode(panel, ran)),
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
  const stopFollowing = onProgressChange(() => void ownCode());
  panel.sessionContext.statusChanged.connect((_, status) => {
    if (status.endsWith('restarting')) ran.clear();
  });
  panel.disposed.connect(() => {
    runWatchers.delete(watcher);
    stopFollowing();
  });
  void ownCode();
}

const soFar: JupyterFrontEndPlugin<void> = {
  id: 'looplab:so-far',
  description: "Carries the learner's own code on to later lessons.",
  autoStart: true,
  requires: [INotebookTracker],
  activate(_app, notebooks: INotebookTracker) {
    notebooks.forEach(follow);
    notebooks.widgetAdded.connect((_, panel) => follow(panel));
  },
};

export default [soFar];
