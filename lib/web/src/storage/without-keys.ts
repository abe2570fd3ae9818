/** Taking API keys out of work that leaves the browser. */

import { findKeys, SHORTEST_KEY } from '../model/keys';
import { savedKeys } from '../model/settings';
import type { FileContent } from './files';

/** Takes out the stored keys, whichever model is in use, and any `others`. The text may be JSON. */
export function withoutStoredKeys(text: string, others: string[] = []): string {
  return [...savedKeys().map(({ key }) => key), ...others]
    .filter((key) => key.length >= SHORTEST_KEY)
    .flatMap((key) => [key, JSON.stringify(key).slice(1, -1)])
    .sort((a, b) => b.length - a.length)
    .reduce((rest, key) => rest.replaceAll(key, '[key removed]'), text);
}

/** For work that goes to someone else: also takes out anything shaped like a key. */
export function withoutKeys(text: string): string {
  return withoutStoredKeys(text, findKeys(text));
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
