/** The finished runs that this page has drawn, so that a cell run twice can be compared. */

import type { Trace } from './format';

const REMEMBERED = 40;

export const recent = new Map<string, Trace>();

export function remember(trace: Trace): void {
  if (trace.status === 'running' || !trace.lists.length) return;
  recent.set(trace.id, trace);
  for (const id of [...recent.keys()].slice(0, -REMEMBERED)) recent.delete(id);
}
