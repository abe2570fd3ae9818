/** Offers the notebook's agent from the menu, and packs it when its card asks. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { INotebookTracker } from '@jupyterlab/notebook';

import type { PackingRequest } from '../../cards/agent-file';

const takeHome: JupyterFrontEndPlugin<void> = {
  id: 'looplab:take-home',
  description: "Offers the notebook's agent as a file or a project.",
  autoStart: true,
  requires: [INotebookTracker],
  activate(app, notebooks: INotebookTracker) {
    app.commands.addCommand('looplab:take-home', {
      async execute() {
        const panel = notebooks.currentWidget;
        if (panel) await (await import('../take-home')).showOffer(panel);
      },
    });
    document.addEventListener('looplab-take-home', (event) => {
      const { detail } = event as CustomEvent<PackingRequest>;
      const panel = notebooks.currentWidget;
      if (panel) detail.packing = import('../take-home').then((it) => it.packingFor(panel));
    });
  },
};

export default takeHome;
