/**
 * Chromium can load the notebook page unseen while someone reads. The lesson is then open by the
 * time that they follow the link. Python has not started: a prerendered page's workers wait.
 */

import { hasMemoryToSpare } from '../shared/device';

const NOTEBOOK_LINK = 'main a[href*="app/notebooks/"]';

/** The page's first link to a notebook loads now, and any other when the pointer rests on it. */
export function prerenderNotebook(): void {
  const likeliest = document.querySelector<HTMLAnchorElement>(NOTEBOOK_LINK);
  if (!likeliest || !hasMemoryToSpare()) return;
  const rules = document.createElement('script');
  rules.type = 'speculationrules';
  rules.textContent = JSON.stringify({
    prerender: [
      { urls: [likeliest.href] },
      { where: { selector_matches: NOTEBOOK_LINK }, eagerness: 'moderate' },
    ],
  });
  document.head.append(rules);
}

/** Waits until the learner is looking at this page, and says whether it was prerendered. */
export async function whenActivated(): Promise<boolean> {
  if (!(document as { prerendering?: boolean }).prerendering) return false;
  await new Promise((resolve) => document.addEventListener('prerenderingchange', resolve));
  return true;
}
