/** Starts Pyodide in the kernel's worker, from the packs that the build wrote. */

import { loadPyodide, type PyodideAPI } from 'pyodide';

import { FileWatcher, type WatchedFileSystem } from './file-watcher';
import {
  DeferredPacks,
  type FileSystem,
  fetchPack,
  fetchPackNow,
  installPack,
  type Pack,
} from './packs';
import { FAILED, STARTED } from './worker-signals';

type Options = NonNullable<Parameters<typeof loadPyodide>[0]>;

/** What the build passes in. Addresses are relative to this script. */
export interface Runtime {
  /** The folder that holds Pyodide's WebAssembly and its JavaScript half. */
  pyodide: string;
  /** The pack that Pyodide needs to start. */
  core: string;
  /** The packs that the kernel needs besides. */
  packs: string[];
  lock: Options['lockFileContents'];
  /** Packs are unpacked into the folder that PYTHONPATH names. */
  env: { PYTHONPATH: string };
}

// The standard library arrives in the packs, but Pyodide insists on an archive of its own.
const EMPTY_ZIP = `data:application/zip;base64,${btoa('PK\x05\x06'.padEnd(22, '\0'))}`;

// Python has listed its folders already, and would not see the files that came since.
const START_KERNEL = `
import sys; sys.path_importer_cache.clear()
import looplab_boot; looplab_boot.start()
`;

// Late enough to leave the network to the interface and to the learner's first cells.
const BACKGROUND_DELAY_MS = 15_000;

const here = (name: string): string => new URL(name, import.meta.url).href;

/** Starts Python now, and returns the `loadPyodide` that JupyterLite's worker will call later. */
export function startPython(runtime: Runtime): () => Promise<PyodideAPI> {
  const deferred = new DeferredPacks(here);
  const python = boot(runtime, deferred);
  // JupyterLite hears of a failure when it asks, so it is not an unhandled one.
  python.then(
    () => self.postMessage(STARTED),
    () => self.postMessage(FAILED),
  );
  return async () => {
    const pyodide = await python;
    setTimeout(() => void deferred.fetchAll(), BACKGROUND_DELAY_MS);
    return pyodide;
  };
}

async function boot(runtime: Runtime, deferred: DeferredPacks): Promise<PyodideAPI> {
  const core = fetchPack(here(runtime.core));
  const glue = import(here(`${runtime.pyodide}pyodide.asm.js`)) as Promise<{
    default: NonNullable<Options['createPyodideModule']>;
  }>;
  let rest: Promise<Pack[]> | undefined;
  const loading = loadPyodide({
    indexURL: here(runtime.pyodide),
    packageBaseUrl: here(runtime.pyodide),
    stdLibURL: EMPTY_ZIP,
    lockFileContents: runtime.lock,
    env: runtime.env,
    createPyodideModule: async (settings) => (await glue).default(settings),
    async fsInit(fs) {
      // Asked for only now, so that a slow link brings them while Python is starting.
      rest = Promise.all(runtime.packs.map((name) => fetchPack(here(name))));
      installPack(fs as FileSystem, runtime.env.PYTHONPATH, await core, deferred);
    },
  });
  // Awaiting the core too reports a failed download by name, not as a crash inside Python.
  const [pyodide] = await Promise.all([loading, core]);
  for (const pack of (await rest) ?? []) {
    installPack(pyodide.FS as FileSystem, runtime.env.PYTHONPATH, pack, deferred);
  }
  pyodide.registerJsModule('looplab_packs', sitePackages(pyodide.FS as FileSystem));
  const looplabFileWatcher = new FileWatcher(pyodide.FS as WatchedFileSystem);
  Object.assign(self, { looplabFileWatcher });
  pyodide.runPython(START_KERNEL);
  return pyodide;
}

/** How Python fetches one of the site's packages. Paths in these packs start at the root. */
function sitePackages(fs: FileSystem) {
  const urlOf = (name: string) => here(`packages/${name}`);
  const deferred = new DeferredPacks(urlOf);
  const install = (name: string) => installPack(fs, '', fetchPackNow(urlOf(name)), deferred);
  return { urlOf, install };
}
