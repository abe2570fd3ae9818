/** Starts Pyodide in the kernel's worker, from the packs that the build wrote. */

import { loadPyodide, type PyodideAPI } from 'pyodide';

import { FileWatcher, type WatchedFileSystem } from './file-watcher';
import { WARM_UP_WORKER } from './warm-up';
import {
  DeferredPacks,
  type FileSystem,
  fetchPack,
  fetchPackNow,
  installPack,
  type Pack,
} from './packs';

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

/** Starts Python now, and returns the `loadPyodide` that JupyterLite's worker will call later. */
export function startPython(runtime: Runtime): () => Promise<PyodideAPI> {
  const python = boot(runtime);
  // JupyterLite hears of a failure when it asks, so it is not an unhandled one.
  const settled = python.catch(() => undefined);
  if (self.name === WARM_UP_WORKER) void settled.then(() => self.postMessage('started'));
  return () => python;
}

async function boot(runtime: Runtime): Promise<PyodideAPI> {
  const here = (name: string) => new URL(name, import.meta.url).href;
  const core = fetchPack(here(runtime.core));
  const deferred = new DeferredPacks(here);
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
  const looplabFileWatcher = new FileWatcher(pyodide.FS as unknown as WatchedFileSystem);
  Object.assign(self, { looplabFileWatcher });
  pyodide.runPython(START_KERNEL);
  setTimeout(() => void deferred.fetchAll(), BACKGROUND_DELAY_MS);
  return pyodide;
}

/** How Python fetches one of the site's packages. Paths in these packs start at the root. */
function sitePackages(fs: FileSystem) {
  const urlOf = (name: string) => new URL(`packages/${name}`, import.meta.url).href;
  const deferred = new DeferredPacks(urlOf);
  const install = (name: string) => installPack(fs, '', fetchPackNow(urlOf(name)), deferred);
  return { urlOf, install };
}
