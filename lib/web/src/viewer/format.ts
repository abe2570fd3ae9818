/** The trace as `looplab.tracing` writes it. docs/contributors/trace.md describes each field. */

import * as v from 'valibot';

export const MIME_TYPE = 'application/vnd.looplab.trace+json';
export const VERSION = 1;

/** An index into `Trace.texts`. */
export type TextRef = number;

type Table = 'texts' | 'calls' | 'lists' | 'spans' | 'sources';

const text = v.string();
const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const flag = v.optional(v.boolean());

/** The schema of a trace whose tables have these lengths: each index must be in its table. */
export function traceSchema(lengthOf: (table: Table) => number) {
  const indexInto = (table: Table) => v.pipe(count, v.maxValue(lengthOf(table) - 1));
  const ref = indexInto('texts');
  const refs = v.array(ref);
  const namedRefs = v.array(v.tuple([text, v.nullable(ref)]));
  const span = v.optional(indexInto('spans'));

  /** Which asyncio task it belongs to, where that is not the first. */
  const task = v.optional(count);

  const step = v.object({
    type: text,
    text,
    kind: v.optional(text),
    detail: v.optional(text),
    result: v.optional(text),
    data: v.optional(ref),
    call: v.optional(indexInto('calls')),
    span,
    /** Each is a source and a line. */
    at: v.optional(v.array(v.tuple([indexInto('sources'), count]))),
    late: flag,
    inferred: flag,
    failed: flag,
    verdict: v.optional(v.picklist(['pass', 'fail'])),
    task,
    store: v.optional(v.object({ kind: text, name: text, changed: namedRefs })),
  });

  const call = v.object({
    method: text,
    url: ref,
    headers: ref,
    by: text,
    list: v.optional(indexInto('lists')),
    base: v.optional(count),
    earlier: v.optional(refs),
    fields: v.optional(namedRefs),
    /** Each is where it starts, how many messages it drops, and those that it adds. */
    edits: v.optional(v.array(v.tuple([count, count, refs]))),
    body: v.optional(ref),
    /** The text that a chat template made of the request. */
    template: v.optional(ref),
    changes: v.optional(v.array(text)),
    fault: v.optional(text),
    status: v.optional(count),
    response_headers: v.optional(ref),
    response: v.optional(ref),
    reply: v.optional(refs),
    asks: flag,
    reason: v.optional(text),
    /** Sent, then written. */
    tokens: v.optional(v.tuple([count, count])),
    estimated: flag,
    pieces: v.optional(count),
    ms: v.optional(v.number()),
    clipped: flag,
    explanation: v.optional(v.object({ title: text, text })),
  });

  // Pointing only backwards rules out cycles.
  const groups = v.pipe(
    v.array(v.object({ label: text, parent: v.optional(count), span, task })),
    v.everyItem(({ parent = -1 }, position) => parent < position),
  );

  return v.object({
    version: v.literal(VERSION),
    id: text,
    status: v.picklist(['running', 'done', 'failed', 'stopped']),
    steps: v.array(step),
    calls: v.pipe(
      v.array(call),
      v.everyItem(({ base = -1 }, position) => base < position),
    ),
    lists: groups,
    spans: groups,
    sources: v.array(
      v.object({ name: text, here: v.boolean(), first: count, text: v.nullable(text) }),
    ),
    texts: v.array(text),
    omitted: count,
  });
}

export type Trace = v.InferOutput<ReturnType<typeof traceSchema>>;
export type Step = Trace['steps'][number];
export type Call = Trace['calls'][number];
export type Group = Trace['lists'][number];
export type Source = Trace['sources'][number];
