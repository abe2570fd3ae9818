/** The "My work" dialog: back up, restore, earlier copies, clear. */

import { h } from '../ui/dom';
import { loadCourse } from '../shared/site';
import { restoreBackup } from './backup';
import { readBackup, type Restorable } from './backup-file';
import { clearWork } from './clear';
import { CopiesList } from './copies-list';
import { confirmAction, showDialog } from '../ui/dialog';
import { downloadBackup } from './download';
import { Report } from './status-line';
import { askToPersist } from './stores';

const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;

function describeRestore({ items, progress }: Restorable, replaced: number): string {
  const parts = [
    ...['notebook', 'database', 'file'].map((kind) =>
      count(items.filter(({ type }) => type === kind).length, kind),
    ),
    count(Object.keys(progress.passed).length, 'passed check'),
  ].filter((part) => !part.startsWith('0 '));
  if (parts.length === 0) return 'That backup holds no notebooks or passed checks.';
  const kept = replaced > 0 ? ' What they replaced is under Earlier copies.' : '';
  return `Restored ${new Intl.ListFormat('en').format(parts)}.${kept}`;
}

function backupSection(afterRestore: () => Promise<void>): HTMLElement {
  const report = new Report();
  const backUp = () => report.on(async () => `Your backup is ${await downloadBackup()}.`);
  const picker = h('input', { type: 'file', accept: '.json,.ipynb,.txt', hidden: true });
  picker.onchange = async () => {
    const file = picker.files?.[0];
    if (!file) return;
    await report.on(async () => {
      const backup = await readBackup(file, await loadCourse());
      const replaced = await restoreBackup(backup).finally(afterRestore);
      void askToPersist();
      return describeRestore(backup, replaced);
    });
    picker.value = ''; // Or choosing the same file again would do nothing.
  };
  return h(
    'section',
    null,
    h('h3', null, 'Backup'),
    h(
      'p',
      { class: 'muted' },
      'One file with your notebooks, progress and databases, but never your key.',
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
    'Your notebooks, progress, databases, earlier copies, model settings and API key will be ' +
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
