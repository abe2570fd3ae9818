/** The learner's own notebooks: make, open, rename, duplicate, download, share and delete. */

import { agentSoFar } from '../lesson/so-far-listing';
import { dateAndTime } from '../shared/format';
import { downloadItem } from '../storage/download';
import type { StoredFile } from '../storage/files';
import { isNotebook, type Notebook } from '../storage/notebooks';
import * as own from '../storage/own-notebooks';
import { freeName, isOwnNotebook, notebookName } from '../storage/paths';
import { notebookLink, Report } from '../storage/report';
import { askToPersist, onStoreChange } from '../storage/stores';
import { confirmAction } from '../ui/dialog';
import { button, h } from '../ui/dom';
import { askForName } from './name-dialog';
import { redraw, row } from './rows';

function startingPoints(): HTMLElement {
  const choice = (value: string, label: string, text: string): HTMLElement =>
    h(
      'label',
      null,
      h('input', { type: 'radio', name: 'start', value, checked: value === 'blank' }),
      h('span', null, label, h('span', { class: 'muted' }, ` ${text}`)),
    );
  return h(
    'fieldset',
    null,
    h('legend', null, 'Start from'),
    choice('blank', 'A blank notebook', ''),
    choice('agent', 'My agent so far', '(our code fills any gaps)'),
  );
}

async function create(name: string, form: FormData): Promise<void> {
  const fromAgent = form.get('start') === 'agent';
  const start = fromAgent ? await agentSoFar() : [];
  if (fromAgent && start.length === 0) throw new Error('this course keeps no agent to start from.');
  const path = await own.createNotebook(name, start);
  void askToPersist();
  location.assign(own.addressOf(path));
}

export class NotebookList {
  private readonly list = h('div', { class: 'entries' });
  private readonly report = new Report();
  private readonly newButton = button('New notebook', () => this.askForNew(), 'button primary');
  private names = new Set<string>();
  readonly node = h(
    'div',
    { class: 'listing' },
    h('p', { class: 'muted' }, 'Start from nothing, or from the agent that you have written.'),
    h('div', { class: 'row' }, this.newButton),
    this.report.node,
    this.list,
  );

  constructor() {
    onStoreChange('files', (paths) => paths.some(isOwnNotebook) && void this.refresh());
    void this.refresh();
  }

  /** Storage that cannot be read is named by the list of files, just below. */
  async refresh(): Promise<void> {
    const notebooks = await own.listOwnNotebooks().catch(() => []);
    this.names = new Set(notebooks.map(({ path }) => notebookName(path)));
    const rows = notebooks.map((file) => this.row(file));
    redraw(this.list, rows, this.newButton);
  }

  private askForNew(): void {
    const [name, fields] = [freeName('My agent', this.names), startingPoints()];
    askForName({ title: 'New notebook', name, action: 'Make it', fields, accept: create });
  }

  private row(file: StoredFile): HTMLElement {
    const { path, content } = file;
    const name = notebookName(path);
    const accept = (typed: string) => own.renameNotebook(path, typed);
    const duplicate = async () => ['Made ', notebookLink(await own.duplicateNotebook(path)), '.'];
    return row(name, notebookLink(path), dateAndTime(file.last_modified), {
      Rename: () => askForName({ title: 'Rename the notebook', name, action: 'Rename', accept }),
      Duplicate: () => this.report.on(duplicate),
      Download: () => downloadItem(file),
      Share: isNotebook(content) && (() => this.share(name, content)),
      Delete: () => this.remove(path, name),
    });
  }

  private share(name: string, notebook: Notebook): Promise<void> {
    return this.report.on(async () => {
      const { showShareDialog } = await import('./share-dialog');
      await showShareDialog(name, notebook);
    });
  }

  private async remove(path: string, name: string): Promise<void> {
    const text = 'Only a backup or a download that you made can bring it back. Your files stay.';
    if (!(await confirmAction(`Delete “${name}”?`, text, 'Delete'))) return;
    await this.report.on(() => own.deleteNotebook(path).then(() => `Deleted “${name}”.`));
  }
}
