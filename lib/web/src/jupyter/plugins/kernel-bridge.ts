/** Gives each notebook's kernel a bridge to the page, and makes every Stop button use it. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { NotebookPanel } from '@jupyterlab/notebook';

import { Bridge, type StuckCause } from '../../kernel/bridge';
import { folderSetup } from '../../kernel/kernel-files';
import { hideNotice, showNotice } from '../../ui/notices';
import { notebookPlugin } from '../panels';

const STOP_COMMANDS = ['notebook:interrupt-kernel', 'kernelmenu:interrupt'];
const GONE = ['restarting', 'autorestarting', 'terminating', 'dead'];
const STUCK = 'stuck';

const CAUSES = {
  silence: {
    title: 'Python has not answered for a few seconds.',
    text: 'The cell may be in a loop that never ends, where Stop cannot reach it.',
  },
  input: {
    title: 'Python is waiting in input(), where Stop cannot reach it.',
    text: 'Type into the box under the cell and press Enter.',
  },
};

function offerRestart(app: JupyterFrontEnd, cause: StuckCause): void {
  const { title, text } = CAUSES[cause];
  showNotice({
    id: STUCK,
    tone: 'warn',
    title,
    text: `${text} A restart ends the cell. Your code stays, but you will need to run it again.`,
    actions: [
      { label: 'Restart Python', run: () => void app.commands.execute('looplab:restart') },
      { label: 'Keep waiting', run: () => hideNotice(STUCK) },
    ],
  });
}

function attach(panel: NotebookPanel, closed: AbortSignal, app: JupyterFrontEnd): void {
  const { sessionContext, content } = panel;
  let bridge: Bridge | undefined;

  const connect = (): void => {
    bridge?.dispose();
    const kernel = sessionContext.session?.kernel;
    bridge = kernel
      ? new Bridge(kernel.clientId, {
          cells: () =>
            content.widgets
              .filter(({ model }) => model.type === 'code')
              .map(({ model }) => model.sharedModel.getSource()),
          folder: () => folderSetup(content.model?.getMetadata('looplab')),
          onStuck: (cause) => (cause ? offerRestart(app, cause) : hideNotice(STUCK)),
        })
      : undefined;
  };
  connect();
  sessionContext.kernelChanged.connect(connect);
  sessionContext.statusChanged.connect((_, status) => {
    if (GONE.includes(status)) bridge?.reset();
    else bridge?.setBusy(status === 'busy');
  });
  closed.addEventListener('abort', () => bridge?.dispose());

  // JupyterLite's own interrupt only drops the cells that are queued.
  app.commands.commandExecuted.connect((_, { id }) => {
    if (STOP_COMMANDS.includes(id)) bridge?.stop();
  }, panel);
  panel.node.addEventListener('looplab-stop', () => bridge?.stop());

  panel.node.addEventListener('looplab-run-above', ({ target }) => {
    const index = content.widgets.findIndex(({ node }) => node.contains(target as Node));
    if (index < 0) return;
    content.activeCellIndex = index;
    void app.commands.execute('notebook:run-all-above');
  });
}

export default notebookPlugin('looplab:kernel-bridge', attach);
