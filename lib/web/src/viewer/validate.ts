/** Checks a trace before it is drawn: it may come from a damaged or imported notebook. */

import * as v from 'valibot';

import { asList, asRecord } from '../shared/json';
import { type Trace, traceSchema, VERSION } from './format';

export const DAMAGED =
  'This saved run is damaged and cannot be drawn. Run the cell again to make a new one.';
const NEWER =
  'This run was saved by a newer version of the course. Reload the page, or run the cell again.';

/** The trace, or a message for the learner that says why it cannot be drawn. */
export function readTrace(value: unknown): Trace | string {
  const fields = asRecord(value);
  if (typeof fields.version === 'number' && fields.version > VERSION) return NEWER;
  const schema = traceSchema((table) => asList(fields[table]).length);
  return v.is(schema, value) ? value : DAMAGED;
}
