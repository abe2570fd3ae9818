/**
 * A worker that starts Python before a kernel asks for it. The first starts with the page, beside
 * the interface. Later ones wait for the next lesson or a restart.
 */

import { hasMemoryToSpare } from '../shared/device';
import { FAILED } from './worker-signals';

declare global {
  interface Window {
    /** On the window, as the page's inline script and the extension are bundled apart. */
    looplabSpareWorker?: Worker;
  }
}

function newWorker(): Worker {
  const entry = document.querySelector<HTMLScriptElement>('script[data-worker]')?.dataset.worker;
  return new Worker(entry ?? '', { type: 'module' });
}

export function startWorker(): void {
  const worker = (window.looplabSpareWorker = newWorker());
  // The network may be back by the time that a kernel wants one.
  const discard = (): void => {
    if (window.looplabSpareWorker !== worker) return;
    delete window.looplabSpareWorker;
    worker.terminate();
  };
  worker.addEventListener('error', discard);
  worker.addEventListener('message', ({ data }) => data === FAILED && discard());
}

export function keepSpareWorker(): void {
  if (!window.looplabSpareWorker && hasMemoryToSpare()) startWorker();
}

export function takeWorker(): Worker {
  const worker = window.looplabSpareWorker ?? newWorker();
  delete window.looplabSpareWorker;
  return worker;
}
