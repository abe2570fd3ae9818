/** Takes files dropped on any notebook, and makes a notebook of one's own editable throughout. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { INotebookTracker, type NotebookPanel } from '@jupyterlab/notebook';

import { isOwnNotebook } from '../../storage/working-folder';
import { onFileDrop } from '../../workbench/drop';
import { scopeOf, showFiles, tellFailure } from '../workbench-menu';

async function attach(panel: NotebookPanel): Promise<void> {
  const open = new AbortController();
  const { signal } = open;
  panel.disposed.connect(() => open.abort());
  await panel.context.ready;
  onFileDrop((items) => showFiles(panel, items).catch(tellFailure), signal);
  if (signal.aborted || !isOwnNotebook(panel.context.path)) return;
  const [{ CellEditing }, { filesSection }, scope] = await Promise.all([
    import('../cell-editing'),
    import('../../workbench/notebook-files'),
    scopeOf(panel),
  ]);
  if (signal.aborted) return;
  new CellEditing(panel);
  const files = filesSection(scope, signal);
  // Jupyter pulls any focus outside its cells back to one of them.
  for (const type of ['focusin', 'mousedown', 'keydown']) {
    files.addEventListener(type, (event) => event.stopPropagation());
  }
  panel.content.outerNode.append(files);
}

const workbench: JupyterFrontEndPlugin<void> = {
  id: 'looplab:workbench',
  description: "Adds dropped files, and lets the learner arrange their own notebooks' cells.",
  autoStart: true,
  requires: [INotebookTracker],
  activate(_app, notebooks: INotebookTracker) {
    const follow = (panel: NotebookPanel): void => void attach(panel).catch(tellFailure);
    notebooks.forEach(follow);
    notebooks.widgetAdded.connect((_, panel) => follow(panel));
  },
};

export default [workbench];
