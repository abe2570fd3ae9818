/** The page for a lesson that cannot be opened. */

import { h } from '../ui/dom';
import { urlOf } from './position';

export function showMissing(title: string, text: string): void {
  document.title = title;
  const page = h(
    'main',
    { class: 'll-missing' },
    h('h1', null, title),
    h('p', null, text),
    h('a', { class: 'll-button ll-primary', href: urlOf('index.html') }, 'See all lessons'),
  );
  document.body.prepend(page);
}
