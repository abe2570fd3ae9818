/** Modal dialogs, on the browser's own `<dialog>`, which traps focus and gives it back. */

import { h, type Child } from './dom';
import styles from './dialog.css';

export function showDialog(title: string, ...body: Child[]): HTMLDialogElement {
  // Jupyter's key bindings must not act on keys pressed in here.
  const host = h('div', { 'data-lm-suppress-shortcuts': true });
  const close = h('button', { class: 'close', 'aria-label': 'Close' }, '×');
  const dialog = h(
    'dialog',
    { 'aria-labelledby': 'title', onclose: () => host.remove() },
    h('div', { class: 'top' }, h('h2', { id: 'title' }, title), close),
    body,
  );
  close.onclick = () => dialog.close();
  host.attachShadow({ mode: 'open' }).append(h('style', null, styles), dialog);
  document.body.append(host);
  dialog.showModal();
  return dialog;
}

export function confirmAction(title: string, text: string, action: string): Promise<boolean> {
  const answer = (value: string) => () => dialog.close(value);
  const dialog = showDialog(
    title,
    h('p', null, text),
    h(
      'div',
      { class: 'row end' },
      h('button', { class: 'button', autofocus: true, onclick: answer('') }, 'Cancel'),
      h('button', { class: 'button primary', onclick: answer('yes') }, action),
    ),
  );
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes'));
  });
}
