/** Takes files dropped on any notebook, and makes a notebook of one's own editable throughout. */

import type { NotebookPanel } from '@jupyterlab/notebook';

import { isOwnNotebook } from '../../storage/paths';
import { onFileDrop } from '../../workbench/drop';
import { appendAfterCells, notebookPlugin } from '../panels';
import { scopeOf, showFiles, tellFailure } from '../workbench-menu';

async function attach(panel: NotebookPanel, closed: AbortSignal): Promise<void> {
  await panel.context.ready;
  onFileDrop((items) => showFiles(panel, items).catch(tellFailure), closed);
  if (closed.aborted || !isOwnNotebook(panel.context.path)) return;
  const [{ CellEditing }, { filesSection }, scope] = await Promise.all([
    import('../cell-editing'),
    import('../../workbench/notebook-files'),
    scopeOf(panel),
  ]);
  if (closed.aborted) return;
  new CellEditing(panel);
  appendAfterCells(panel, filesSection(scope, closed));
}

export default notebookPlugin('looplab:workbench', (panel, closed) =>
  attach(panel, closed).catch(tellFailure),
);
