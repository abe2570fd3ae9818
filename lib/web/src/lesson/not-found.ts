/** The page for a notebook that cannot be opened. */

import { messageOf } from '../shared/format';
import { siteUrl } from '../shared/site';
import { isOwnNotebook, nounFor } from '../storage/paths';
import { h } from '../ui/dom';

function showMissing(title: string, text: string): void {
  document.title = title;
  const page = h(
    'main',
    { class: 'll-missing' },
    h('h1', null, title),
    h('p', null, text),
    h('a', { class: 'll-button ll-primary', href: siteUrl('index.html') }, 'See all lessons'),
  );
  document.body.prepend(page);
}

export function showLoadFailure(path: string, error: unknown): void {
  const text = `${messageOf(error).replace(/\.?$/, '.')} Check the network, then reload the page.`;
  showMissing(`This ${nounFor(path)} did not load`, text);
}

export function showNoSuchNotebook(path: string): void {
  if (isOwnNotebook(path)) {
    const text =
      'This browser has no notebook of that name. It may have been renamed or deleted. A link ' +
      'cannot carry a notebook to another browser: use Share.';
    return showMissing('No such notebook', text);
  }
  const text = `This course has no lesson "${path}". It may have been renamed or left out.`;
  showMissing('No such lesson', path ? text : 'This address does not name a lesson.');
}
