/** Saved work as downloads, with the key taken out. */

import { fromBase64 } from '../shared/base64';
import { megabytes } from '../shared/format';
import { loadCourse } from '../shared/site';
import { download } from '../ui/files';
import { makeBackup } from './backup';
import { MAX_BACKUP_MEGABYTES } from './backup-file';
import type { Item } from './copies';
import { baseName } from './paths';
import { withoutStoredKeys } from './without-keys';

export function downloadItem({ type, path, format, content }: Item): void {
  const name = baseName(path) + (type === 'database' ? '.sqlite' : '');
  const text = typeof content === 'string' ? content : JSON.stringify(content, null, 1);
  const body = format === 'base64' ? fromBase64(text) : withoutStoredKeys(text);
  download(name, body);
}

/** Gives the file's name. One that is too large to restore is downloaded too, but this throws. */
export async function downloadBackup(): Promise<string> {
  const backup = await makeBackup(await loadCourse());
  const name = `looplab-backup-${backup.created.slice(0, 10)}.json`;
  const file = new Blob([withoutStoredKeys(JSON.stringify(backup))]);
  download(name, file, 'application/json');
  if (file.size > MAX_BACKUP_MEGABYTES * 1e6) {
    throw new Error(
      `${name} takes ${megabytes(file.size)}, and one over ${MAX_BACKUP_MEGABYTES} MB cannot be ` +
        'restored. Download and delete some files or earlier copies, then back up again.',
    );
  }
  return name;
}
