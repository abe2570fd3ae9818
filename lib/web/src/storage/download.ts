/** Saved work as downloads, with the key taken out. */

import { fromBase64 } from '../shared/base64';
import { loadCourse } from '../shared/site';
import { download } from '../ui/files';
import { makeBackup, withoutKey } from './backup';
import type { Item } from './copies';
import { baseName } from './paths';

export function downloadItem({ type, path, format, content }: Item): void {
  const name = baseName(path) + (type === 'database' ? '.sqlite' : '');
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
