/** The IndexedDB stores that hold a learner's work. Their names never change. */

import { openDB, type IDBPDatabase } from 'idb';

import { siteRoot, storageName } from '../shared/site';

type StoreName = 'files' | 'databases' | 'copies';

/** Notebooks and files live where JupyterLite keeps them. */
function databaseName(store: StoreName): string {
  return store === 'files'
    ? `JupyterLite Storage - ${siteRoot().pathname}app/`
    : storageName(store);
}

async function open(store: StoreName, version?: number): Promise<IDBPDatabase> {
  const db = await openDB(databaseName(store), version, {
    upgrade: (db) => void db.createObjectStore(store),
  });
  if (db.objectStoreNames.contains(store)) return db;
  // JupyterLite makes its database first and adds stores one version at a time.
  db.close();
  return open(store, db.version + 1);
}

/** Connects for one job only, so that no tab ever blocks another's upgrade. */
export async function withStore<T>(
  store: StoreName,
  job: (db: IDBPDatabase) => Promise<T>,
): Promise<T> {
  const db = await open(store);
  try {
    return await job(db);
  } finally {
    db.close();
  }
}

export function readOne<T>(store: StoreName, key: string): Promise<T | undefined> {
  return withStore(store, (db) => db.get(store, key) as Promise<T | undefined>);
}

export function readAll<T>(store: StoreName): Promise<Map<string, T>> {
  return withStore(store, async (db) => {
    const { store: records } = db.transaction(store);
    const [keys, values] = await Promise.all([records.getAllKeys(), records.getAll()]);
    return new Map(keys.map((key, index) => [key as string, values[index] as T]));
  });
}

export interface Records {
  get(key: string): Promise<unknown>;
  put(key: string, value: unknown): Promise<unknown>;
  delete(key: string): Promise<unknown>;
}

/** All of the job's writes happen, or none. It may wait for nothing but `records`. */
export function inTransaction<T>(
  store: StoreName,
  job: (records: Records) => Promise<T>,
): Promise<T> {
  return withStore(store, async (db) => {
    const transaction = db.transaction(store, 'readwrite');
    const changed = new Set<string>();
    const running = job({
      get: (key) => transaction.store.get(key),
      put: (key, value) => (changed.add(key), transaction.store.put(value, key)),
      delete: (key) => (changed.add(key), transaction.store.delete(key)),
    });
    // An error of the job's own would not end the transaction.
    running.catch(() => transaction.abort()).catch(() => undefined);
    const [result] = await Promise.all([running, transaction.done]);
    if (changed.size > 0) announce({ store, keys: [...changed] });
    return result;
  });
}

/** Writes `value` only if the record is still what the caller expects, in one transaction. */
export function writeIf<T>(
  store: StoreName,
  key: string,
  value: T,
  isExpected: (current: T | undefined) => boolean,
): Promise<boolean> {
  return inTransaction(store, async (records) => {
    if (!isExpected((await records.get(key)) as T | undefined)) return false;
    await records.put(key, value);
    return true;
  });
}

interface Change {
  store: StoreName;
  keys: string[];
}

const listeners = new Set<(change: Change) => void>();
let channel: BroadcastChannel | undefined;

function otherTabs(): BroadcastChannel {
  channel ??= Object.assign(new BroadcastChannel(storageName('changes')), {
    onmessage: ({ data }: MessageEvent<Change>) => listeners.forEach((listen) => listen(data)),
  });
  return channel;
}

function announce(change: Change): void {
  listeners.forEach((listen) => listen(change));
  otherTabs().postMessage(change);
}

/** Hears of each transaction, in this tab or another. Gives a function that stops listening. */
export function onStoreChange(store: StoreName, listener: (keys: string[]) => void): () => void {
  const listen = (change: Change) => change.store === store && listener(change.keys);
  otherTabs();
  listeners.add(listen);
  return () => void listeners.delete(listen);
}

export function isStorageFull(error: unknown): boolean {
  return (error as { name?: unknown } | null)?.name === 'QuotaExceededError';
}

export function isStorageBlocked(error: unknown): boolean {
  return (error as { name?: unknown } | null)?.name === 'SecurityError';
}

/** A failed read or write, in the learner's terms. */
export function describeStorageError(error: unknown): string {
  return isStorageFull(error)
    ? "This browser's storage is full."
    : 'This browser does not let the site store anything, as in some private windows and frames.';
}

/** Asks the browser not to clear the site's storage when space is short. It may say no. */
export async function askToPersist(): Promise<void> {
  try {
    if (!(await navigator.storage.persisted())) await navigator.storage.persist();
  } catch {
    // Plain http has no navigator.storage.
  }
}
