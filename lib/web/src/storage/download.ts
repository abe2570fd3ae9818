/** Handing the learner a file. */

import { h } from '../ui/dom';
import { loadCourse } from '../shared/site';
import { makeBackup, withoutKey } from './backup';
import { fromBase64 } from '../shared/base64';
import type { Item } from './copies';

export function download(
  name: string,
  content: BlobPart | Uint8Array,
  type = 'application/octet-stream',
): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart], { type }));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function downloadItem({ type, path, format, content }: Item): void {
  const name = path.slice(path.lastIndexOf('/') + 1) + (type === 'database' ? '.sqlite' : '');
  const text = typeof content === 'string' ? content : JSON.stringify(content, null, 1);
  const body = format === 'base64' ? fromBase64(text) : withoutKey(text);
  download(name, body);
}

/** Gives the file's name. */
export async function downloadBackup(): Promise<string> {
  const backup = await makeBackup(await loadCourse());
  const name = `looplab-backup-${backup.created.slice(0, 10)}.json`;
  download(name, withoutKey(JSON.stringify(backup)), 'application/json');
  return name;
}
