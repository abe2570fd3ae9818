/** Downloaded models. Their database is their own, so backups and updates never touch it. */

import { storageName } from '../../shared/site';
import type { Offer } from '../protocol';
import { type Database, openModels, type StoredModel } from './pieces';

export function databaseName(): string {
  return storageName('tab-models');
}

async function withDatabase<T>(use: (db: Database) => Promise<T>): Promise<T> {
  const db = await openModels(databaseName());
  try {
    return await use(db);
  } finally {
    db.close();
  }
}

/** Arrays sort after strings and numbers, so this spans every key that starts with `prefix`. */
function under(...prefix: string[]): IDBKeyRange {
  return IDBKeyRange.bound(prefix, [...prefix, []]);
}

/** Storage that is blocked holds none. */
export function storedModels(): Promise<StoredModel[]> {
  return withDatabase((db) => db.getAll('models')).catch(() => []);
}

export async function recordModel(offer: Offer, completed: number | null): Promise<void> {
  await withDatabase((db) => db.put('models', { version: 1, offer, completed }, offer.name));
}

export async function addPiece(name: string, path: string, index: number, piece: Uint8Array) {
  await withDatabase((db) => db.put('pieces', piece, [name, path, index]));
}

export function getPiece(name: string, path: string, index: number) {
  return withDatabase((db) => db.get('pieces', [name, path, index]));
}

export function countPieces(name: string, path: string): Promise<number> {
  return withDatabase((db) => db.count('pieces', under(name, path)));
}

export async function deleteFile(name: string, path: string): Promise<void> {
  await withDatabase((db) => db.delete('pieces', under(name, path)));
}

export async function deleteModel(name: string): Promise<void> {
  await withDatabase(async (db) => {
    const both = db.transaction(['models', 'pieces'], 'readwrite');
    await Promise.all([
      both.objectStore('models').delete(name),
      both.objectStore('pieces').delete(under(name)),
      both.done,
    ]);
  });
}
