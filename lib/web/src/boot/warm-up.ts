/**
 * Chromium optimises the parts of Python's WebAssembly that run often, which costs more than the
 * rest of start-up, and keeps the result in its cache. Starting Python once, unseen, while someone
 * reads moves that work out of their wait.
 */

/** The name of a worker that is started only for this. */
export const WARM_UP_WORKER = 'looplab-warm-up';

// The optimiser runs on after Python has started, and saves its work after 2 s of quiet.
const SETTLE_MS = 5000;
const GIVE_UP_MS = 60_000;
const ENOUGH_MEMORY_GB = 4;

/** Takes the addresses of the runtime's files, which must have been fetched just now. */
export function warmUpPython(runtime: string[]): void {
  const entry = runtime.find((url) => url.includes('/runtime/worker.'));
  const wasm = runtime.find((url) => url.endsWith('.wasm'));
  if (!entry || !wasm || !canAffordIt() || !wasDownloaded(wasm)) return;
  const worker = new Worker(entry, { type: 'module', name: WARM_UP_WORKER });
  const stopAfter = (ms: number) => setTimeout(() => worker.terminate(), ms);
  worker.onmessage = () => stopAfter(SETTLE_MS);
  stopAfter(GIVE_UP_MS);
}

/** Only Chromium has these properties, and only it keeps optimised code. Phones are spared. */
function canAffordIt(): boolean {
  const { userAgentData, deviceMemory = 0 } = navigator as {
    userAgentData?: { mobile: boolean };
    deviceMemory?: number;
  };
  return userAgentData?.mobile === false && deviceMemory >= ENOUGH_MEMORY_GB;
}

/** A file that was in the cache already was compiled by an earlier warm-up or start. */
function wasDownloaded(url: string): boolean {
  const [timing] = performance.getEntriesByName(url) as PerformanceResourceTiming[];
  return timing !== undefined && timing.transferSize > timing.encodedBodySize;
}
