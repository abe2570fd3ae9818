/**
 * Every use of a part of Jupyter that is not public, each with its reason.
 * test_startup.py and test_hosting.py, in tests/browser/, fail when an upgrade changes one.
 * Python's workers cannot import this file, so boot/packs.ts, boot/file-watcher.ts and
 * grading/worker.ts each declare the private part of Emscripten or Pyodide that they use.
 */

import type { BrowserStorageDrive } from '@jupyterlite/services';

/** Without this `ref`, Jupyter Notebook opens a document in a new browser tab. */
export const OPEN_IN_THIS_TAB = { ref: '_noref' };

/**
 * JupyterLite's storage library fails if someone else upgrades its database while it does. The
 * drive has no public way to wait for that without also fetching a file listing.
 */
export function storageOpened(drive: BrowserStorageDrive): Promise<void> {
  return drive['storage'].then((files) => files.ready()).catch(() => undefined);
}

/**
 * On a host that isolates its pages, `PyodideKernel` uses its "coincident" worker, whose messages
 * can be lost, which hangs the cell. Its constructor chooses by this global, and has no option.
 * `construct` must not wait, so that no other code sees the false value.
 */
export function withoutIsolation<T>(construct: () => T): T {
  const real = Object.getOwnPropertyDescriptor(window, 'crossOriginIsolated');
  if (!real) return construct();
  Object.defineProperty(window, 'crossOriginIsolated', { value: false });
  try {
    return construct();
  } finally {
    Object.defineProperty(window, 'crossOriginIsolated', real);
  }
}
