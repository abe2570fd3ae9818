/** Answers questions about a trace: what each list held, and what was known, at any step. */

import { parseJson } from '../shared/json';
import type { Call, Group, Step, TextRef, Trace } from './format';
import { type Message, readMessage, textOf } from './message';

export interface Entry {
  ref: TextRef;
  /** Compared with the list's previous call. A reply has come back but is in no request yet. */
  change: 'kept' | 'new' | 'dropped' | 'reply';
}

export class Run {
  readonly steps: Step[];
  private readonly repliedAt = new Map<number, number>();
  private readonly messages = new Map<TextRef, Message>();

  constructor(readonly trace: Trace) {
    this.steps = trace.steps;
    this.steps.forEach((step, index) => {
      if (step.type === 'reply' && step.call !== undefined) this.repliedAt.set(step.call, index);
    });
  }

  text(ref: TextRef | undefined): string {
    return ref === undefined ? '' : this.trace.texts[ref];
  }

  message(ref: TextRef): Message {
    const message = this.messages.get(ref) ?? readMessage(this.text(ref));
    this.messages.set(ref, message);
    return message;
  }

  callOf(step: Step): Call | undefined {
    return step.call === undefined ? undefined : this.trace.calls[step.call];
  }

  /** The latest call at or before a step that `wanted` accepts. */
  latestCall(at: number, wanted: (call: Call) => boolean = () => true): number | undefined {
    for (let index = at; index >= 0; index--) {
      const call = this.callOf(this.steps[index]);
      if (call && wanted(call)) return this.steps[index].call;
    }
    return undefined;
  }

  latestModelCall(at: number): number | undefined {
    return this.latestCall(at, (call) => call.list !== undefined);
  }

  replyStep(call: number): number | undefined {
    return this.repliedAt.get(call);
  }

  hasReplied(call: number, at: number): boolean {
    return (this.repliedAt.get(call) ?? Infinity) <= at;
  }

  /** The messages that a call sent, rebuilt from the edits of the calls before it. */
  sent(call: number | undefined): TextRef[] {
    const chain: Call[] = [];
    for (let index = call; index !== undefined; index = this.trace.calls[index].base) {
      chain.push(this.trace.calls[index]);
    }
    const refs = [...(chain.at(-1)?.earlier ?? [])];
    for (const { edits = [] } of chain.reverse()) {
      for (const [start, dropped, added] of [...edits].reverse()) {
        refs.splice(start, dropped, ...added);
      }
    }
    return refs;
  }

  entries(index: number, at: number): Entry[] {
    const call = this.trace.calls[index];
    const before = call.earlier ?? this.sent(call.base);
    const marked = (refs: TextRef[], change: Entry['change']) =>
      refs.map((ref) => ({ ref, change }));
    const parts: Entry[][] = [];
    let position = 0;
    for (const [start, dropped, added] of call.edits ?? []) {
      parts.push(
        marked(before.slice(position, start), 'kept'),
        marked(before.slice(start, start + dropped), 'dropped'),
        marked(added, before.length ? 'new' : 'kept'),
      );
      position = start + dropped;
    }
    parts.push(marked(before.slice(position), 'kept'));
    if (this.hasReplied(index, at)) parts.push(marked(call.reply ?? [], 'reply'));
    return parts.flat();
  }

  /** A field of the request's body, as JSON text. */
  field(call: Call, name: string): string {
    return this.text(call.fields?.find((field) => field[0] === name)?.[1] ?? undefined);
  }

  /** The system prompt of a format that keeps it outside the list. */
  system(call: Call): string {
    return textOf(parseJson(this.field(call, 'instructions') || this.field(call, 'system')));
  }

  body(index: number): string {
    const call = this.trace.calls[index];
    if (!call.fields) return this.text(call.body);
    const list = `[${this.sent(index)
      .map((ref) => this.text(ref))
      .join(',')}]`;
    const fields = call.fields.map(
      ([name, ref]) => `${JSON.stringify(name)}:${ref === null ? list : this.text(ref)}`,
    );
    return `{${fields.join(',')}}`;
  }

  /** The list and the lists that it is a sub-agent of, outermost first. */
  lineage(list: number | undefined): number[] {
    return chain(this.trace.lists, list);
  }

  /** The spans and lists that hold a step, outermost first. A lone conversation needs no name. */
  groups(step: Step): Group[] {
    const { lists, spans } = this.trace;
    const alone = lists.every((list, index) => index === 0 || list.parent !== undefined);
    const groups = new Set<Group>();
    const enter = (span?: number) => chain(spans, span).forEach((n) => groups.add(spans[n]));
    for (const index of this.lineage(this.callOf(step)?.list)) {
      const list = lists[index];
      const outside = groups.size;
      enter(list.span);
      const namedBySpan =
        groups.size > outside &&
        !lists.some((o) => o !== list && o.span === list.span && o.parent === list.parent);
      if (!namedBySpan && !(alone && index === 0)) groups.add(list);
    }
    enter(step.span);
    return [...groups];
  }
}

function chain(table: Group[], start: number | undefined): number[] {
  const indexes: number[] = [];
  for (let index = start; index !== undefined; index = table[index].parent) indexes.unshift(index);
  return indexes;
}
