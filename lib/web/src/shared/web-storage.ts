/** The course's entries in localStorage and sessionStorage, which may be blocked or full. */

import { storageName } from './site';

export type Area = 'localStorage' | 'sessionStorage';

/** Empty if there is no such entry, or storage is blocked. */
export function getStored(part: string, area: Area = 'localStorage'): string {
  try {
    return window[area].getItem(storageName(part)) ?? '';
  } catch {
    return '';
  }
}

/** Null removes the entry. False if the browser refused. */
export function setStored(part: string, text: string | null, area: Area = 'localStorage'): boolean {
  try {
    if (text === null) window[area].removeItem(storageName(part));
    else window[area].setItem(storageName(part), text);
    return true;
  } catch {
    return false;
  }
}
