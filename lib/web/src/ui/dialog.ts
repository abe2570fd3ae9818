/** Modal dialogs, on the browser's own `<dialog>`, which traps focus and gives it back. */

import styles from './dialog.css';
import { button, h, type Child } from './dom';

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
  // A link may open another notebook without leaving the page.
  dialog.onclick = (event) => {
    if (event.composedPath().some((node) => node instanceof HTMLAnchorElement && !node.target))
      dialog.close();
  };
  host.attachShadow({ mode: 'open' }).append(h('style', null, styles), dialog);
  document.body.append(host);
  dialog.showModal();
  return dialog;
}

/** `actions` maps each answer to its label, the usual one last. Undefined stands for Cancel. */
export function chooseAction<Answer extends string>(
  title: string,
  text: string,
  actions: Record<Answer, string>,
): Promise<Answer | undefined> {
  const buttons = Object.entries<string>(actions).map(([answer, label]) =>
    button(label, () => dialog.close(answer)),
  );
  buttons.at(-1)?.classList.add('primary');
  const cancel = button('Cancel', () => dialog.close(''));
  cancel.autofocus = true;
  const dialog = showDialog(
    title,
    h('p', null, text),
    h('div', { class: 'row end' }, cancel, buttons),
  );
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => resolve((dialog.returnValue as Answer) || undefined));
  });
}

export async function confirmAction(title: string, text: string, action: string): Promise<boolean> {
  return (await chooseAction(title, text, { yes: action })) === 'yes';
}
