/**
 * Chromium optimises the parts of Python's WebAssembly that run often, which costs more than the
 * rest of start-up, and keeps the result in its cache. Starting Python once, unseen, while someone
 * reads moves that work out of their wait.
 */

import { hasMemoryToSpare } from '../shared/device';

// The optimiser runs on after Python has started, and saves its work after 2 s of quiet.
const SETTLE_MS = 5000;
const GIVE_UP_MS = 60_000;

/** Takes the addresses of the runtime's files, which must have been fetched just now. */
export function warmUpPython(runtime: string[]): void {
  const entry = runtime.find((url) => url.includes('/runtime/worker.'));
  const wasm = runtime.find((url) => url.endsWith('.wasm'));
  const isChromium = 'userAgentData' in navigator;
  if (!entry || !wasm || !isChromium || !hasMemoryToSpare() || !wasDownloaded(wasm)) return;
  const worker = new Worker(entry, { type: 'module' });
  const stopAfter = (ms: number) => setTimeout(() => worker.terminate(), ms);
  worker.onmessage = () => stopAfter(SETTLE_MS);
  stopAfter(GIVE_UP_MS);
}

/** A file that was in the cache already was compiled by an earlier warm-up or start. */
function wasDownloaded(url: string): boolean {
  const [timing] = performance.getEntriesByName(url) as PerformanceResourceTiming[];
  return timing !== undefined && timing.transferSize > timing.encodedBodySize;
}
