/** What every panel is drawn from, and the pieces that they share. */

import { type Child, h } from '../../ui/dom';
import type { Run } from '../run';

export interface View {
  run: Run;
  at: number;
  go: (step: number) => void;
}

export function section(
  name: string,
  title: string,
  aside: Child,
  ...content: Child[]
): HTMLElement {
  const head = h('div', { class: 'head' }, h('b', null, title), h('span', null, aside));
  return h('div', { class: `section ${name}` }, head, content);
}

/** A box that scrolls, and so must be within the keyboard's reach. */
export function scrolling(label: string, ...content: Child[]): HTMLElement {
  return h('div', { class: 'scroll', tabindex: 0, role: 'group', 'aria-label': label }, content);
}

export function remark(text: Child): HTMLElement {
  return h('p', { class: 'remark' }, text);
}

/** A fold whose content is made when it is first opened, which keeps long runs quick. */
export function fold(summary: Child, open: boolean, content: () => Child): HTMLDetailsElement {
  const details = h('details', { open }, h('summary', null, summary));
  const fill = () => {
    if (!details.open || details.children.length > 1) return;
    details.append(h('div', null, content()));
    if (details.isConnected) revealMarked(details);
  };
  details.addEventListener('toggle', fill);
  fill();
  return details;
}

/** Scrolls each box, and never the page, to what it was drawn to show. */
export function revealMarked(root: Element): void {
  for (const box of root.querySelectorAll('.scroll')) {
    const inner = box.querySelector('[data-reveal]')?.getBoundingClientRect();
    if (!inner) continue;
    const outer = box.getBoundingClientRect();
    box.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
    if (inner.left > outer.right) box.scrollLeft += inner.left - outer.left - outer.width / 2;
  }
}
