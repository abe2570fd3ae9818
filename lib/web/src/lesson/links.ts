/** Links. Lessons open in this tab, which holds the key, and only once the work is saved. */

import { siteRoot } from '../shared/site';

/** Looking up a word should not cost the learner their variables. */
const OPENS_BESIDE = /^(glossary\.html|downloads\/|files\/)/;

export function handleLinks(save: () => Promise<unknown>, goToHeading: (hash: string) => void) {
  const onClick = (event: MouseEvent): void => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link?.href || link.hasAttribute('download') || modified) return;
    const { href, hash } = link;
    const root = siteRoot().href;
    if (!href.startsWith(root) || OPENS_BESIDE.test(href.slice(root.length))) {
      Object.assign(link, { target: '_blank', rel: 'noopener' });
      return;
    }
    event.preventDefault();
    if (link.getAttribute('href')?.startsWith('#')) goToHeading(hash);
    else void save().then(() => location.assign(href));
  };
  document.addEventListener('click', onClick, true);
}
