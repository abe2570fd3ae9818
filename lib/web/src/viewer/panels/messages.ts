/** The message list as it stood at the current step, with its sub-agents' lists inside it. */

import { counted, number } from '../../shared/format';
import { asList, asRecord, asText, parseJson } from '../../shared/json';
import { AS_WRITTEN, button, h, type Child } from '../../ui/dom';
import { tag } from '../caption';
import type { Actor } from '../roles';
import type { Entry, Run } from '../run';
import { fold, remark, scrolling, section, type View } from './view';

const LATEST_SHOWN = 40;
const LONG_TEXT = 360;
const WRITERS: Record<Actor, string> = {
  user: 'from the user',
  program: 'written by your program',
  model: 'written by the model',
  tool: 'from a tool that your program ran',
};

export function messagesPanel(view: View): HTMLElement {
  const { run, at } = view;
  const current = run.latestModelCall(at);
  if (current === undefined) {
    const why = run.trace.lists.length ? 'Nothing has been sent yet.' : 'This cell calls no model.';
    return section('messages', 'Messages', null, remark(why));
  }
  const active = run.lineage(run.trace.calls[current].list);
  const latest = new Map<number, number>();
  for (const step of run.steps.slice(0, at + 1)) {
    const list = run.callOf(step)?.list;
    if (list !== undefined) latest.set(list, Math.max(latest.get(list) ?? 0, step.call ?? 0));
  }

  const drawList = (list: number, call: number): Child => [
    messageList(view, call, list === active.at(-1)),
    [...latest]
      .filter(([other]) => run.trace.lists[other].parent === list)
      .map(([child, itsCall]) => {
        const summary = [h('b', null, nameOf(run, child)), ' · ', size(run, itsCall)];
        const nested = fold(summary, active.includes(child), () => drawList(child, itsCall));
        nested.className = 'sub-agent';
        return nested;
      }),
  ];
  const [root] = active;
  const rootCall = latest.get(root) ?? current;
  const several = run.trace.lists.filter((list) => list.parent === undefined).length > 1;
  const aside = `${several ? `${nameOf(run, root)} · ` : ''}${size(run, rootCall)}`;
  return section('messages', 'Messages', aside, scrolling('Messages', drawList(root, rootCall)));
}

function nameOf({ trace }: Run, index: number): string {
  const { label, span, parent } = trace.lists[index];
  const ownSpan = span !== undefined && (parent === undefined || trace.lists[parent].span !== span);
  return ownSpan ? `${label}: ${trace.spans[span].label}` : label;
}

function size(run: Run, index: number): string {
  const { tokens, estimated, edits = [] } = run.trace.calls[index];
  const dropped = edits.reduce((sum, [, count]) => sum + count, 0);
  const messages =
    counted(run.sent(index).length, 'message') + (dropped ? ` (${number(dropped)} dropped)` : '');
  if (!tokens) return messages;
  return `${messages}, ${estimated ? 'about ' : ''}${counted(tokens[0], 'token')}`;
}

function messageList({ run, at }: View, index: number, isActive: boolean): Child {
  const call = run.trace.calls[index];
  const entries = run.entries(index, at);
  const latestChange = ['reply', 'dropped', 'new'].map((change) =>
    entries.find((e) => e.change === change),
  );
  const revealed = isActive ? (latestChange.find(Boolean) ?? entries.at(-1)) : undefined;
  const list = (some: Entry[]) =>
    h(
      'ol',
      null,
      some.map((entry) => message(run, entry, entry === revealed)),
    );
  const earlier = entries.slice(0, -LATEST_SHOWN);
  const dropped = earlier.filter((entry) => entry.change === 'dropped').length;
  const instructions = run.system(call);
  const tools = asList(parseJson(run.field(call, 'tools')))
    .map(asRecord)
    .map((tool) => asText(asRecord(tool.function).name ?? tool.name ?? tool.type));
  return [
    tools.length > 0 && remark(['Tools on offer: ', h('code', null, tools.join(', '))]),
    instructions && remark(`Instructions: ${instructions}`),
    asText(parseJson(run.field(call, 'previous_response_id'))) &&
      remark('The server keeps the earlier messages of this conversation.'),
    earlier.length > 0 &&
      fold(
        counted(earlier.length, 'earlier message') +
          (dropped ? `, ${number(dropped)} dropped` : ''),
        false,
        () => list(earlier),
      ),
    entries.length ? list(entries.slice(-LATEST_SHOWN)) : remark('This request has no messages.'),
  ];
}

function message(run: Run, { ref, change }: Entry, reveal: boolean): HTMLElement {
  const { role, author, text, calls, answers } = run.message(ref);
  const label = { kept: '', new: 'new', dropped: 'dropped', reply: 'the reply' }[change];
  return h(
    'li',
    { class: `message ${change}`, 'data-tone': author, 'data-reveal': reveal },
    h(
      'div',
      { class: 'from' },
      h('b', AS_WRITTEN, role),
      h('span', null, WRITERS[author]),
      label && tag(label, change === 'dropped' ? 'bad' : author),
    ),
    text && longText(text),
    calls.map(({ id, written }) => h('p', null, h('code', null, written), ' ', callId('', id))),
    answers.map((id) => [callId('answers ', id), ' ']),
  );
}

function callId(before: string, id: string): HTMLElement {
  const short = id.length > 12 ? `${id.slice(0, 9)}…` : id;
  return h('small', { title: id, ...AS_WRITTEN }, before, short);
}

export function longText(text: string): HTMLElement {
  const start = text.slice(0, LONG_TEXT).split('\n').slice(0, 6).join('\n');
  if (text.length - start.length < 40) return h('p', AS_WRITTEN, text);
  const words = h('span', AS_WRITTEN, `${start}… `);
  let whole = false;
  const toggle = () => {
    whole = !whole;
    words.textContent = whole ? `${text} ` : `${start}… `;
    more.textContent = whole ? 'Show less' : 'Show all';
  };
  const more = button('Show all', toggle, 'link-button');
  return h('p', null, words, more);
}
