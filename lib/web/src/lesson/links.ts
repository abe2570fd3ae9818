/** Links. The course's own pages open in this tab, which holds the key. Others open beside it. */

import { siteRoot } from '../shared/site';

/** Looking up a word should not cost the learner their variables. */
const OPENS_BESIDE = /^(glossary\.html|downloads\/|files\/)/;

export function handleLinks(go: (address: string) => void): void {
  const onClick = (event: MouseEvent): void => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link?.href || link.hasAttribute('download') || modified) return;
    const { href } = link;
    const root = siteRoot().href;
    if (!href.startsWith(root) || OPENS_BESIDE.test(href.slice(root.length))) {
      Object.assign(link, { target: '_blank', rel: 'noopener' });
      return;
    }
    event.preventDefault();
    go(href);
  };
  document.addEventListener('click', onClick, true);
}
