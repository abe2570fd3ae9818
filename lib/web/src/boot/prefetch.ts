/** Fills the browser's cache with the notebook's files while someone reads a static page. */

import { isServedOffline } from '../offline/registration';
import { wantsToSaveData } from '../shared/device';
import { siteRoot } from '../shared/site';
import { prerenderNotebook } from './prerender';
import { warmUpPython } from './warm-up';

/** The contents of app/startup.json: what opening a notebook downloads, relative to app/. */
export interface StartupFiles {
  version: 1;
  runtime: string[];
  interface: string[];
}

// Few enough to leave a connection free for whatever the reader does next.
const AT_ONCE = 3;

/** Starts once the page has loaded and is idle. Not with Save-Data, or an offline copy. */
export function prefetchNotebook(): void {
  if (wantsToSaveData() || isServedOffline()) return;
  const start = () => {
    // Prefetching is only a head start: the notebook reports a file that cannot be had.
    const run = () => void fetchStartupFiles().catch(() => undefined);
    if ('requestIdleCallback' in window) requestIdleCallback(run, { timeout: 2000 });
    else setTimeout(run, 500);
  };
  if (document.readyState === 'complete') start();
  else addEventListener('load', start, { once: true });
}

async function fetchStartupFiles(): Promise<void> {
  const app = new URL('app/', siteRoot());
  const listing = await fetch(new URL('startup.json', app), { cache: 'no-cache' });
  const files = (await listing.json()) as StartupFiles;
  const queue = [...files.runtime, ...files.interface];
  const work = async () => {
    for (let file = queue.shift(); file; file = queue.shift()) {
      const response = await fetch(new URL(file, app), { priority: 'low' });
      // The cache keeps only what has been read to the end.
      await response.arrayBuffer();
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  warmUpPython(files.runtime.map((file) => new URL(file, app).href));
  prerenderNotebook();
}
