/** The Save button's work, loaded when it is first pressed. */

import { findKeys } from '../model/keys';
import { fetchFromSite } from '../shared/site';
import { withoutStoredKeys } from '../storage/without-keys';
import { download } from '../ui/files';
import type { Trace } from './format';
import { savedFile, titleOf } from './saved-file';

export async function saveRun(trace: Trace): Promise<void> {
  const response = await fetchFromSite('assets/saved-run.js');
  const safe = withoutKeys(trace);
  const words = titleOf(safe).match(/[\p{L}\p{N}]+/gu) ?? [];
  const name = ['run', ...words].join('-').toLowerCase().slice(0, 50);
  download(`${name}.html`, savedFile(safe, await response.text()), 'text/html');
}

/** Python hid the keys that it knew. This also finds one that was only ever part of a message. */
function withoutKeys(trace: Trace): Trace {
  const keys = new Set<string>();
  const json = JSON.stringify(trace, (_, value: unknown) => {
    if (typeof value !== 'string') return value;
    // Most texts are JSON themselves, where an escape would hide the start of a key.
    for (const key of findKeys(value.replace(/\\+[nrt]/g, ' ').replaceAll('\\', ''))) keys.add(key);
    return value;
  });
  return JSON.parse(withoutStoredKeys(json, [...keys])) as Trace;
}
