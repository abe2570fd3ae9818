/** The files in a drop, those inside its folders included. */

import { isClutter, MAX_FILES, type Dropped } from '../storage/incoming';
import type { DroppedItem } from './drop';

async function* walk(item: DroppedItem): AsyncGenerator<Dropped, void, void> {
  if (item instanceof File) return yield { path: item.name, blob: item };
  const path = item.fullPath.replace(/^\//, '');
  if (isClutter(path)) return;
  if (item.isFile) {
    const entry = item as FileSystemFileEntry;
    return yield { path, blob: await new Promise<File>(entry.file.bind(entry)) };
  }
  const reader = (item as FileSystemDirectoryEntry).createReader();
  for (;;) {
    // It gives at most 100 at a time.
    const batch = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    if (batch.length === 0) return;
    for (const entry of batch) yield* walk(entry);
  }
}

/** Stops one past the limit, so that a whole disk is refused as quickly as anything else. */
export async function droppedFiles(items: readonly DroppedItem[]): Promise<Dropped[]> {
  const files: Dropped[] = [];
  for (const item of items) {
    for await (const file of walk(item)) if (files.push(file) > MAX_FILES) return files;
  }
  return files;
}
