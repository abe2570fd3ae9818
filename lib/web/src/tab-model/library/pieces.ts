/**
 * The database of downloaded models, and reading a file from its pieces. Used in the worker too.
 *
 * IndexedDB, as the Cache API and the private file system are missing on plain http. Bytes, as a
 * private window loses large Blobs without a word.
 */

import { type DBSchema, type IDBPDatabase, openDB } from 'idb';

import type { ModelFile, ModelFiles } from '../files';
import { ModelError, type Offer } from '../protocol';

/** Every piece but a file's last has this size. It is part of the stored format. */
export const PIECE = 2 ** 22;

export interface StoredModel {
  version: 1;
  offer: Offer;
  /** When its last file was checked. Null while it is unfinished. */
  completed: number | null;
}

interface Schema extends DBSchema {
  models: { key: string; value: StoredModel };
  pieces: { key: [model: string, path: string, index: number]; value: Uint8Array };
}

export type Database = IDBPDatabase<Schema>;

export function openModels(name: string): Promise<Database> {
  return openDB<Schema>(name, 1, {
    upgrade(fresh) {
      fresh.createObjectStore('models');
      fresh.createObjectStore('pieces');
    },
  });
}

export function storedFiles(db: Database, { name, files }: Offer): ModelFiles {
  return Object.fromEntries(
    files.map(({ path, size }) => [path, storedFile(db, name, path, size)]),
  );
}

function storedFile(db: Database, name: string, path: string, size: number): ModelFile {
  let latest: { index: number; bytes?: Uint8Array } | undefined;

  async function piece(index: number): Promise<Uint8Array> {
    if (latest?.index !== index) {
      latest = { index, bytes: await db.get('pieces', [name, path, index]) };
    }
    if (latest.bytes) return latest.bytes;
    const advice = 'Delete the model under "In this tab", and get it again.';
    throw new ModelError('model_unusable', `Part of ${path} is gone from this browser. ${advice}`);
  }

  async function read(from: number, to: number) {
    const bytes = new Uint8Array(Math.min(to, size) - from);
    for (let filled = 0; filled < bytes.length;) {
      const start = (from + filled) % PIECE;
      const length = Math.min(PIECE - start, bytes.length - filled);
      const whole = await piece(Math.floor((from + filled) / PIECE));
      bytes.set(whole.subarray(start, start + length), filled);
      filled += length;
    }
    return bytes;
  }

  return { size, read };
}
