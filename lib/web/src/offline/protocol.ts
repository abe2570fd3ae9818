/** What the pages and the site's two service workers agree on. */

/** Passes on Python's `input()`, and nothing else. */
export const PLAIN_WORKER = 'service-worker.js';
/** Does the same, and also serves one version of the whole site from the browser's storage. */
export const OFFLINE_WORKER = 'offline-worker.js';

export function servesOffline(worker: ServiceWorker | null | undefined): worker is ServiceWorker {
  return worker?.scriptURL.endsWith(`/${OFFLINE_WORKER}`) ?? false;
}

export type ToWorker = 'cancel' | 'take-over' | 'stay-awake';

/** How far the download is, in bytes. `problem` says why it ended early. */
export interface Download {
  done: number;
  total: number;
  problem?: string;
}

/** Names both the cache and the channel that reports downloads. `root` is the site's address. */
export function offlineName(root: URL): string {
  return `looplab:${root.pathname}:offline`;
}

export function inputChannel(page: string): BroadcastChannel {
  return new BroadcastChannel(`looplab-input:${page}`);
}
