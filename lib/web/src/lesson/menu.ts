/** The header's small menu: a button that shows a list of buttons. */

import { h } from '../ui/dom';
import { icon } from './icons';

export interface MenuItem {
  label: string;
  run: () => unknown;
}

/** `groups` is asked each time that the menu opens. */
export function menu(groups: () => MenuItem[][], signal: AbortSignal): HTMLElement {
  const list = h('div', { class: 'll-menu-list', id: 'll-menu-list', hidden: true });
  const button = h(
    'button',
    { class: 'll-quiet', 'aria-label': 'Menu', 'aria-expanded': 'false', 'aria-controls': list.id },
    icon('menu'),
  );
  const node = h('div', { class: 'll-menu' }, button, list);

  const setOpen = (open: boolean): void => {
    list.hidden = !open;
    button.setAttribute('aria-expanded', String(open));
  };
  const closeAndReturn = (): void => {
    setOpen(false);
    button.focus();
  };
  const item = ({ label, run }: MenuItem): HTMLElement => {
    const onclick = (): void => {
      closeAndReturn();
      run();
    };
    return h('button', { onclick }, label);
  };

  button.onclick = () => {
    list.replaceChildren(...groups().map((group) => h('div', null, group.map(item))));
    setOpen(button.ariaExpanded !== 'true');
  };
  node.onkeydown = (event) => {
    if (list.hidden) return;
    if (event.key === 'Escape') closeAndReturn();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = [...node.querySelectorAll('button')];
    const here = stops.indexOf(document.activeElement as HTMLButtonElement);
    stops.at((here + step) % stops.length)?.focus();
  };
  for (const type of ['pointerdown', 'focusin']) {
    const closeIfOutside = ({ target }: Event): void => {
      if (!node.contains(target as Node)) setOpen(false);
    };
    document.addEventListener(type, closeIfOutside, { capture: true, signal });
  }
  return node;
}
