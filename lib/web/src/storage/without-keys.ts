/** Taking API keys out of work that leaves the browser. */

import { findKeys } from '../model/keys';
import { savedKey } from '../model/settings';
import type { FileContent } from './files';

/** Shorter "keys" are placeholders for local servers, and may be ordinary words. */
const SHORTEST_KEY = 12;

/** Takes out the stored key, whichever model is in use, and anything shaped like a key. */
export function withoutKeys(text: string): string {
  return [savedKey()?.key ?? '', ...findKeys(text)]
    .filter((key) => key.length >= SHORTEST_KEY)
    .reduce((rest, key) => rest.replaceAll(key, '[key removed]'), text);
}

/** Changes each text in a file. A binary file, which a new length would damage, is left alone. */
export function withTextChanged<T extends Omit<FileContent, 'type'>>(
  file: T,
  change: (text: string) => string,
): T {
  const { format, content } = file;
  if (format === 'base64' && typeof content === 'string') {
    const bytes = atob(content);
    return bytes.includes('\0') ? file : { ...file, content: btoa(change(bytes)) };
  }
  const text = JSON.stringify(content ?? null, (_, value: unknown) =>
    typeof value === 'string' ? change(value) : value,
  );
  return { ...file, content: JSON.parse(text) as unknown };
}
