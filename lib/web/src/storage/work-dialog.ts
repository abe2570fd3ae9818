/** The "My work" dialog: back up, restore, earlier copies, clear. */

import { h } from '../ui/dom';
import { clearWork } from './clear';
import { CopiesList } from './copies-list';
import { confirmAction, showDialog } from '../ui/dialog';
import { downloadBackup } from './download';
import { restoreFile } from './restoring';
import { Report } from './status-line';

function backupSection(afterRestore: () => Promise<void>): HTMLElement {
  const report = new Report();
  const backUp = () => report.on(async () => `Your backup is ${await downloadBackup()}.`);
  const picker = h('input', { type: 'file', accept: '.json,.ipynb,.txt,.zip', hidden: true });
  picker.onchange = async () => {
    const file = picker.files?.[0];
    if (!file) return;
    await report.on(() => restoreFile(file).finally(afterRestore));
    picker.value = ''; // Or choosing the same file again would do nothing.
  };
  return h(
    'section',
    null,
    h('h3', null, 'Backup'),
    h(
      'p',
      { class: 'muted' },
      'One file with your notebooks, files, progress and databases, but never your key.',
    ),
    h(
      'div',
      { class: 'row' },
      h('button', { class: 'button primary', onclick: backUp }, 'Download a backup'),
      h('button', { class: 'button', onclick: () => picker.click() }, 'Restore from a file'),
      picker,
    ),
    report.node,
  );
}

/** Asks first; then clears and reloads. Gives an empty sentence, for a `Report`. */
export async function clearAfterAsking(): Promise<string> {
  const sure = await confirmAction(
    'Clear your work and key?',
    'Your notebooks, files, progress, databases, earlier copies, model settings and API key will be ' +
      'removed from this browser. Only a backup that you have downloaded can bring the work back.',
    'Clear everything',
  );
  if (sure) {
    await clearWork();
    location.reload();
  }
  return '';
}

function clearSection(): HTMLElement {
  const report = new Report();
  return h(
    'section',
    null,
    h('h3', null, 'On a shared computer'),
    h('p', { class: 'muted' }, 'Download a backup first. Then leave nothing for the next person.'),
    h(
      'button',
      { class: 'button danger', onclick: () => report.on(clearAfterAsking) },
      'Clear my work and key',
    ),
    report.node,
  );
}

export function showWorkDialog({ copiesOf }: { copiesOf?: string }): void {
  const copies = new CopiesList(copiesOf);
  showDialog(
    'My work',
    h(
      'p',
      null,
      'Your work never leaves this browser. Browsers and lab computers ' +
        'sometimes clear what they hold, so keep a backup.',
    ),
    backupSection(() => copies.draw()),
    copies.node,
    clearSection(),
  );
  void copies.draw().then(() => {
    if (copiesOf) copies.heading.focus();
  });
}
