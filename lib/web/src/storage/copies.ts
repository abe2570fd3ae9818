/** Earlier copies: whatever a reset, an update, a restore or another tab would have replaced. */

import { fromBase64, toBase64 } from '../shared/base64';
import { readFile, writeFile, type FileContent } from './files';
import { holdsWork, isNotebook, workIn } from './notebooks';
import { readAll, readOne, withStore, writeIf } from './stores';

export const COPY_REASONS = {
  reset: 'Before you reset the lesson',
  update: 'Before the lesson was updated',
  restore: 'Before you restored a backup',
  swap: 'Before you went back to an earlier copy',
  tab: 'From a second tab',
  unreadable: 'Could not be opened',
} as const;

export type CopyReason = keyof typeof COPY_REASONS;

/** A notebook, another file, or a database (whose content is base64). */
export interface Item extends Omit<FileContent, 'type'> {
  type: FileContent['type'] | 'database';
  path: string;
}

export interface Copy extends Item {
  version: 1;
  id: string;
  reason: CopyReason;
  saved: string;
}

export function databaseItem(name: string, bytes: Uint8Array): Item {
  return { type: 'database', path: name, format: 'base64', content: toBase64(bytes) };
}

function signature({ type, path, content }: Item): string {
  return `${type}:${path}:${isNotebook(content) ? workIn(content) : JSON.stringify(content)}`;
}

/** Newest first. */
export async function listCopies(): Promise<Copy[]> {
  const copies = [...(await readAll<Copy>('copies')).values()];
  return copies.sort((a, b) => b.saved.localeCompare(a.saved));
}

export function newCopy({ type, path, format, content }: Item, reason: CopyReason): Copy {
  const saved = new Date().toISOString();
  const id = `${saved}-${Math.random().toString(36).slice(2)}`;
  return { version: 1, id, reason, saved, type, path, format, content };
}

/** Stores a copy under its id. */
export async function putCopy(copy: Copy): Promise<void> {
  await withStore('copies', (db) => db.put('copies', copy, copy.id));
}

/** Stores the copies whose content is not kept already. */
export async function keepCopies(copies: readonly Copy[]): Promise<void> {
  const kept = await listCopies();
  const signatures = new Set(kept.map(signature));
  for (const copy of copies) {
    if (signatures.has(signature(copy))) continue;
    signatures.add(signature(copy));
    const idIsTaken = kept.some(({ id }) => id === copy.id);
    await putCopy(idIsTaken ? { ...copy, id: newCopy(copy, copy.reason).id } : copy);
  }
}

export function deleteCopy(id: string): Promise<void> {
  return withStore('copies', (db) => db.delete('copies', id));
}

/** What `replace` did about the item that was there before. */
export type Replaced = 'same' | 'added' | 'copied';

/** The only way that saved work is replaced: the copy is stored first, or nothing is written. */
export async function replace(item: Item, reason: CopyReason): Promise<Replaced> {
  for (;;) {
    const [current, write] = await prepareWrite(item);
    const same = current !== undefined && signature(current) === signature(item);
    const copied = current !== undefined && !same && isWorthKeeping(current);
    if (copied) await keepCopies([newCopy(current, reason)]);
    // Another tab may have saved since the read; then its version needs a copy too.
    if (await write()) return same ? 'same' : copied ? 'copied' : 'added';
  }
}

function isWorthKeeping({ type, content }: Item): boolean {
  return type !== 'directory' && (!isNotebook(content) || holdsWork(content));
}

/** What is stored now, and a write that succeeds only while that is so. */
async function prepareWrite(item: Item): Promise<[Item | undefined, () => Promise<boolean>]> {
  const { type, path } = item;
  if (type !== 'database') {
    const file = await readFile(path);
    const write = async () => !!(await writeFile(path, { ...item, type }, file?.last_modified));
    return [file, write];
  }
  const bytes = await readOne<Uint8Array>('databases', path);
  const current = bytes && databaseItem(path, bytes);
  const isExpected = (now?: Uint8Array): boolean => (now && toBase64(now)) === current?.content;
  return [
    current,
    () => writeIf('databases', path, fromBase64(item.content as string), isExpected),
  ];
}
