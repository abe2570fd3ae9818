/** What the lists of notebooks and files have in common. */

import { h, type Child } from '../ui/dom';

/** Each action's button is named for the row too, as a screen reader meets many of them. */
export function row(
  name: string,
  title: Child,
  facts: string,
  actions: Record<string, (() => unknown) | false>,
): HTMLElement {
  const buttons = Object.entries(actions).map(
    ([label, run]) =>
      run && h('button', { 'aria-label': `${label} ${name}`, onclick: () => run() }, label),
  );
  return h(
    'div',
    { class: 'entry' },
    h('span', { class: 'name', translate: 'no', dir: 'auto' }, title),
    h('span', { class: 'facts' }, facts),
    h('span', { class: 'actions' }, buttons),
  );
}

/** Draws a list anew. The keyboard stays on its button, or goes to `fallback` if that is gone. */
export function redraw(list: HTMLElement, rows: HTMLElement[], fallback: HTMLElement): void {
  const focused = list.querySelector<HTMLElement>(':focus');
  list.replaceChildren(...rows);
  if (!focused) return;
  const nameOf = (node: Element) => node.ariaLabel ?? node.textContent;
  const stops = [...list.querySelectorAll<HTMLElement>('a, button, summary')];
  (stops.find((stop) => nameOf(stop) === nameOf(focused)) ?? fallback).focus();
}
