/** The "My work" dialog: back up, restore, earlier copies, clear. */

import { confirmAction, showDialog } from '../ui/dialog';
import { button, h } from '../ui/dom';
import { filePicker } from '../ui/files';
import { clearWork } from './clear';
import { CopiesList } from './copies-list';
import { downloadBackup } from './download';
import { Report } from './report';
import { restoreFile } from './restoring';

function backupSection(afterRestore: () => Promise<void>): HTMLElement {
  const report = new Report();
  const backUp = () => report.on(async () => `Your backup is ${await downloadBackup()}.`);
  const picker = filePicker({ accept: '.json,.ipynb,.txt,.zip' }, ([file]) =>
    report.on(() => restoreFile(file).finally(afterRestore)),
  );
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
      button('Download a backup', backUp, 'button primary'),
      button('Restore from a file', () => picker.click()),
      picker,
    ),
    report.node,
  );
}

/** Asks first; then clears and reloads. */
export async function clearAfterAsking(): Promise<void> {
  const sure = await confirmAction(
    'Clear your work and key?',
    'Your notebooks, files, progress, databases, earlier copies, model settings and API key will be ' +
      'removed from this browser. Only a backup that you have downloaded can bring the work back.',
    'Clear everything',
  );
  if (!sure) return;
  await clearWork();
  location.reload();
}

function clearSection(): HTMLElement {
  const report = new Report();
  return h(
    'section',
    null,
    h('h3', null, 'On a shared computer'),
    h('p', { class: 'muted' }, 'Download a backup first. Then leave nothing for the next person.'),
    button('Clear my work and key', () => report.on(clearAfterAsking), 'button danger'),
    report.node,
  );
}

export function showWorkDialog(copiesOf?: string): void {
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
