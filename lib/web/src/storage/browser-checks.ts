/** Probes for what can go wrong on a learner's browser or network, each named with what still works. */

import { ensureServiceWorker } from '../offline/registration';
import { storageName } from '../shared/site';
import { findRuntimeProblems } from './runtime-files';
import { describeStorageError, isStorageFull, withStore } from './stores';

export interface Condition {
  id: string;
  title: string;
  status: 'ok' | 'warn' | 'fail';
  /** What was found. */
  detail: string;
  /** What still works, and the next step. Empty when all is well. */
  advice: string;
}

type Finding = Pick<Condition, 'status' | 'detail' | 'advice'>;

const fine = (detail: string): Finding => ({ status: 'ok', detail, advice: '' });
const warn = (detail: string, advice: string): Finding => ({ status: 'warn', detail, advice });
const fail = (detail: string, advice: string): Finding => ({ status: 'fail', detail, advice });

/** A lesson with its saved runs takes up to about a megabyte. */
const ROOM_NEEDED = 20e6;

export function probePython(): Condition {
  const missing = ['WebAssembly', 'Worker', 'BroadcastChannel'].filter(
    (name) => !Reflect.get(window, name),
  );
  const finding = missing.length
    ? fail(
        `This browser has no ${missing.join(' or ')}, so Python cannot run in it.`,
        'The reading pages still work. To run code, use a current Chrome, Edge, Firefox or ' +
          'Safari, with any lockdown or enhanced security mode off for this site.',
      )
    : fine('This browser has what Python needs.');
  return { id: 'python', title: 'Running Python', ...finding };
}

function probeStackSwitching(): Condition {
  const present = typeof WebAssembly === 'object' && 'Suspending' in WebAssembly;
  const finding = present
    ? fine('This browser has WebAssembly stack switching (JSPI).')
    : warn(
        'This browser has no WebAssembly stack switching (JSPI), so asyncio.run() fails in it.',
        'The lessons still work: they use plain await. Do the same in your own code.',
      );
  return { id: 'jspi', title: 'asyncio.run()', ...finding };
}

export function probeFrame(): Condition {
  const finding =
    window.self === window.top
      ? fine('The course has a tab of its own.')
      : warn(
          'The course is inside a frame of another site, such as a learning platform.',
          'Lessons still run, but work done here may not show when the course has a tab of its ' +
            'own. Choose one way and stay with it; a tab is safer.',
        );
  return { id: 'frame', title: 'Frames', ...finding };
}

export async function probeServiceWorker(): Promise<Condition> {
  const cause = window.isSecureContext
    ? 'This browser blocks service workers here.'
    : 'The site is on plain http, where browsers allow no service worker.';
  const finding = (await ensureServiceWorker())
    ? fine("Python's input() works.")
    : warn(
        `${cause} Python's input() cannot work.`,
        'No lesson needs it. In your own code, use await ask("...") in its place.',
      );
  return { id: 'service-worker', title: 'Service worker', ...finding };
}

async function tryStoring(): Promise<void> {
  const key = storageName('probe');
  localStorage.setItem(key, 'x'.repeat(2000));
  localStorage.removeItem(key);
  await withStore('copies', async (db) => {
    // In one transaction, so that the list of copies never sees it.
    const { store, done } = db.transaction('copies', 'readwrite');
    await Promise.all([store.put(new Uint8Array(50_000), key), store.delete(key), done]);
  });
}

async function findStorage(): Promise<Finding> {
  const backUp = 'Lessons still run. Download a backup from My work before you close the tab';
  try {
    await tryStoring();
  } catch (error) {
    const cure = isStorageFull(error) ? 'free some disk space' : 'allow site data for this site';
    return fail(
      `${describeStorageError(error)} Work will not be saved.`,
      `${backUp}, and ${cure}.`,
    );
  }
  const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
  if (quota - usage < ROOM_NEEDED) {
    const left = (Math.max(0, quota - usage) / 1e6).toFixed(1);
    return warn(
      `This browser's storage is nearly full: ${left} MB is left.`,
      `${backUp}, and free some disk space.`,
    );
  }
  return fine('Work is saved in this browser. Keep a backup too, in case the browser clears it.');
}

export async function probeStorage(): Promise<Condition> {
  return { id: 'storage', title: 'Saving work', ...(await findStorage()) };
}

export async function probeRuntime(): Promise<Condition> {
  const { checked, problems } = await findRuntimeProblems();
  const more = problems.length > 3 ? ` ${problems.length - 3} more files have problems.` : '';
  const finding = problems.length
    ? fail(
        problems.slice(0, 3).join(' ') + more,
        'Python cannot start, but the reading pages still work and saved work is safe. ' +
          'Show this message to whoever runs the site or the network.',
      )
    : fine(`All ${checked} files that Python needs can be fetched, with the right types.`);
  return { id: 'runtime', title: "Python's files", ...finding };
}

/** Starts every probe. Each result arrives when it is ready. */
export function probeBrowser(): Promise<Condition>[] {
  return [
    Promise.resolve(probePython()),
    probeRuntime(),
    probeStorage(),
    probeServiceWorker(),
    Promise.resolve(probeFrame()),
    Promise.resolve(probeStackSwitching()),
  ];
}
