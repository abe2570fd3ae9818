/** Adding to Jupyter's notebook panels. */

import type { JupyterFrontEnd, JupyterFrontEndPlugin } from '@jupyterlab/application';
import { INotebookTracker, type NotebookPanel } from '@jupyterlab/notebook';

/** A plugin that calls `attach` for each notebook. `closed` aborts when that notebook closes. */
export function notebookPlugin(
  id: string,
  attach: (panel: NotebookPanel, closed: AbortSignal, app: JupyterFrontEnd) => unknown,
): JupyterFrontEndPlugin<void> {
  return {
    id,
    autoStart: true,
    requires: [INotebookTracker],
    activate(app, notebooks: INotebookTracker) {
      const follow = (panel: NotebookPanel): void => {
        const closing = new AbortController();
        panel.disposed.connect(() => closing.abort());
        attach(panel, closing.signal, app);
      };
      notebooks.forEach(follow);
      notebooks.widgetAdded.connect((_, panel) => follow(panel));
    },
  };
}

export function appendAfterCells(panel: NotebookPanel, section: HTMLElement): void {
  // Jupyter pulls any focus outside its cells back to one of them.
  for (const type of ['focusin', 'mousedown', 'keydown']) {
    section.addEventListener(type, (event) => event.stopPropagation());
  }
  panel.content.outerNode.append(section);
}
