/** The files of an open notebook, in a dialog or under its last cell. */

import { showDialog } from '../ui/dialog';
import { h } from '../ui/dom';
import type { DroppedItem } from './drop';
import { FileList, type Scope } from './file-list';
import styles from './workbench.css';

function isolated(list: FileList): HTMLElement {
  const host = h('div', { 'data-lm-suppress-shortcuts': true });
  host.attachShadow({ mode: 'open' }).append(h('style', null, styles), list.node);
  return host;
}

let inDialog: FileList | undefined;

/** Adds what was `dropped`, if anything. */
export async function showFilesDialog(scope: Scope, dropped?: DroppedItem[]): Promise<void> {
  if (!inDialog) {
    const open = new AbortController();
    inDialog = new FileList(scope, open.signal);
    showDialog('Files', isolated(inDialog)).addEventListener('close', () => {
      open.abort();
      inDialog = undefined;
    });
  }
  if (dropped) await inDialog.add(dropped);
}

export function filesSection(scope: Scope, signal: AbortSignal): HTMLElement {
  return h(
    'section',
    { class: 'll-end', 'aria-label': 'Files' },
    h('h2', null, 'Files'),
    isolated(new FileList(scope, signal)),
  );
}
