/** Banners between the header and the lesson. */

import { button, h } from './dom';

export interface Notice {
  /** A later notice with the same id takes this one's place. */
  id: string;
  tone: 'info' | 'warn' | 'bad';
  title: string;
  text: string;
  actions?: { label: string; run: () => unknown }[];
  /** Stays until the code hides it: there is no close button. */
  pinned?: boolean;
  onDismiss?: () => void;
}

export const noticeArea = h('section', {
  class: 'll-notices',
  'aria-label': 'Notices',
  'aria-live': 'polite',
  tabindex: -1,
});

const shown = new Map<string, { notice: Notice; node: HTMLElement }>();

export function showNotice(notice: Notice): void {
  const { id, tone, title, text, actions = [], pinned, onDismiss } = notice;
  const earlier = shown.get(id);
  // Drawing the same words again would have them read out again, and drop the keyboard's focus.
  if (earlier?.notice.title === title && earlier.notice.text === text) return;
  const dismiss = (): void => {
    hideNotice(id);
    onDismiss?.();
  };
  const buttons = actions.map(({ label, run }) => button(label, run, 'll-button'));
  const node = h(
    'div',
    { class: `ll-notice ll-${tone}`, 'data-notice': id },
    h(
      'div',
      { class: 'll-notice-body' },
      h('p', null, h('strong', null, title), ' ', text),
      buttons.length > 0 && h('div', { class: 'll-row' }, buttons),
    ),
    !pinned &&
      h('button', { class: 'll-quiet ll-close', 'aria-label': 'Dismiss', onclick: dismiss }, '×'),
  );
  if (earlier) earlier.node.replaceWith(node);
  else noticeArea.append(node);
  shown.set(id, { notice, node });
}

export function hideNotice(id: string): void {
  const node = shown.get(id)?.node;
  if (node?.contains(document.activeElement)) noticeArea.focus();
  node?.remove();
  shown.delete(id);
}

export function hideAllNotices(): void {
  for (const id of shown.keys()) hideNotice(id);
}
