/** Warns while a cell holds a key: the notebook is saved whether or not the cell is run. */

import type { NotebookPanel } from '@jupyterlab/notebook';

import { holdsKey } from '../../model/keys';
import { savedKey } from '../../model/settings';
import { hideNotice, showNotice } from '../../ui/notices';
import { notebookPlugin } from '../panels';

const NOTICE = 'typed-key';
const PAUSE_MS = 400;

function watch({ content: notebook }: NotebookPanel): void {
  const keyCell = () => {
    const key = savedKey()?.key ?? '';
    return notebook.widgets.findIndex((cell) => holdsKey(cell.model.sharedModel.getSource(), key));
  };
  const goToCell = () => {
    notebook.activeCellIndex = keyCell();
    return notebook.scrollToItem(notebook.activeCellIndex);
  };
  let warned = false;
  const look = () => {
    const found = keyCell() >= 0;
    if (!found) hideNotice(NOTICE);
    if (found && !warned) {
      showNotice({
        id: NOTICE,
        tone: 'warn',
        title: 'A cell seems to hold an API key.',
        text:
          'It would be saved with the notebook, and go into downloads and backups. Delete it, ' +
          "and press the model's name at the top of the page to enter it there.",
        actions: [{ label: 'Show the cell', run: goToCell }],
      });
    }
    warned = found;
  };
  let timer = setTimeout(look, PAUSE_MS);
  notebook.disposed.connect(() => clearTimeout(timer));
  notebook.modelContentChanged.connect(() => {
    clearTimeout(timer);
    timer = setTimeout(look, PAUSE_MS);
  });
}

export default notebookPlugin('looplab:typed-key', watch);
