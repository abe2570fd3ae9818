/** Checks a trace before it is drawn: it may come from a damaged or imported notebook. */

import { isRecord } from '../shared/json';
import { type Trace, VERSION } from './format';

export const DAMAGED =
  'This saved run is damaged and cannot be drawn. Run the cell again to make a new one.';
const NEWER =
  'This run was saved by a newer version of the course. Reload the page, or run the cell again.';

type Test = (value: unknown, position: number) => boolean;

const text: Test = (value) => typeof value === 'string';
const count: Test = (value) => Number.isInteger(value) && (value as number) >= 0;
// Pointing only backwards rules out cycles.
const earlier: Test = (value, position) => count(value, 0) && (value as number) < position;
const indexInto =
  (table: unknown): Test =>
  (value) =>
    Array.isArray(table) && earlier(value, table.length);
const maybe =
  (test: Test): Test =>
  (value, position) =>
    value === undefined || test(value, position);
const nullOr =
  (test: Test): Test =>
  (value, position) =>
    value === null || test(value, position);
const listOf =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.every(test);
const tuple =
  (...tests: Test[]): Test =>
  (value) =>
    Array.isArray(value) && tests.every((test, n) => test(value[n], n));
const shape =
  (required: Record<string, Test>, optional: Record<string, Test> = {}): Test =>
  (value, position) =>
    isRecord(value) &&
    Object.entries(required).every(([name, test]) => test(value[name], position)) &&
    Object.entries(optional).every(([name, test]) => maybe(test)(value[name], position));

/** The trace, or a message for the learner that says why it cannot be drawn. */
export function readTrace(value: unknown): Trace | string {
  if (!isRecord(value)) return DAMAGED;
  if (typeof value.version === 'number' && value.version > VERSION) return NEWER;
  const ref = indexInto(value.texts);
  const span = indexInto(value.spans);
  const step = shape(
    { type: text, text },
    {
      kind: text,
      detail: text,
      result: text,
      data: ref,
      call: indexInto(value.calls),
      span,
      at: listOf(tuple(indexInto(value.sources), count)),
      store: shape({ kind: text, name: text, changed: listOf(tuple(text, nullOr(ref))) }),
    },
  );
  const call = shape(
    { method: text, url: ref, headers: ref, by: text },
    {
      list: indexInto(value.lists),
      base: earlier,
      earlier: listOf(ref),
      fields: listOf(tuple(text, nullOr(ref))),
      edits: listOf(tuple(count, count, listOf(ref))),
      body: ref,
      changes: listOf(text),
      fault: text,
      status: count,
      response_headers: ref,
      response: ref,
      reply: listOf(ref),
      reason: text,
      tokens: tuple(count, count),
      explanation: shape({ title: text, text }),
    },
  );
  const groups = listOf(shape({ label: text }, { parent: earlier, span }));
  const whole = shape({
    version: (version) => version === VERSION,
    id: text,
    status: text,
    steps: listOf(step),
    calls: listOf(call),
    lists: groups,
    spans: groups,
    sources: listOf(shape({ name: text, first: count, text: nullOr(text) })),
    texts: listOf(text),
  });
  return whole(value, 0) ? (value as unknown as Trace) : DAMAGED;
}
