/** HTML that the build made from a lesson's Markdown. It is cleaned, as notebooks can be imported. */

import DOMPurify from 'dompurify';

import { typeset } from '../ui/math';

const ALLOWED_TAGS =
  'p a img em strong s code pre span br ul ol li blockquote table thead tbody tr th td';

export function prose(html: string): DocumentFragment {
  const fragment = DOMPurify.sanitize(html, {
    ALLOWED_TAGS: ALLOWED_TAGS.split(' '),
    ALLOWED_ATTR: ['href', 'src', 'alt'],
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  });
  if (!fragment) return new DocumentFragment();
  // Code that scrolls sideways has to be reachable by keyboard.
  for (const block of fragment.querySelectorAll('pre')) block.tabIndex = 0;
  for (const code of fragment.querySelectorAll('code, pre')) code.setAttribute('translate', 'no');
  for (const picture of fragment.querySelectorAll('img')) {
    if (!/^(data:image\/|https:)/.test(picture.getAttribute('src') ?? '')) picture.remove();
  }
  void typeset(fragment);
  return fragment;
}
