/** A run as a list of what was said, and two such lists lined up. Ids are left out of both. */

import { diffArrays } from 'diff';

import { asList, asRecord, asText, parseJson } from '../shared/json';
import type { Call } from './format';
import type { Message } from './message';
import type { Actor } from './roles';
import type { Run } from './run';

export interface Line {
  role: string;
  author: Actor;
  text: string;
  /** For a reply: the number of its model call, and that call's tokens. */
  reply?: { call: number; tokens: Call['tokens'] };
}

export interface Row {
  same: boolean;
  sides: [Line | undefined, Line | undefined];
}

const SHOWN_ELSEWHERE = ['messages', 'input', 'system', 'instructions', 'tools'];
// Past this many differences, lining up would take seconds and show little.
const MAX_EDITS = 1000;

function lineOf({ role, author, text, calls }: Message): Line {
  const words = [text, ...calls.map((call) => call.written)];
  return { role, author, text: words.filter(Boolean).join('\n') };
}

/** What a request holds besides its messages. */
function settingsOf(run: Run, call: Call): Line[] {
  const tools = asList(parseJson(run.field(call, 'tools'))).map((tool) => {
    const { name, type, description, ...rest } = asRecord(asRecord(tool).function ?? tool);
    const { properties } = asRecord(rest.parameters ?? rest.input_schema);
    const parameters = Object.keys(asRecord(properties)).join(', ');
    return `${asText(name ?? type)}(${parameters}): ${asText(description)}`;
  });
  const options = (call.fields ?? [])
    .filter(([name]) => !SHOWN_ELSEWHERE.includes(name))
    .map(([name]) => `${name}: ${run.field(call, name)}`);
  const parts = { settings: options.join(', '), tools: tools.join('\n'), system: run.system(call) };
  return Object.entries(parts).map(([role, text]) => ({ role, author: 'program', text }));
}

/** Each message once, where it was first sent or received. */
export function transcript(run: Run): Line[] {
  const { calls } = run.trace;
  const said = (refs: number[] = []) => refs.map((ref) => lineOf(run.message(ref)));
  const lines: Line[] = [];
  let count = 0;
  calls.forEach((call, index) => {
    if (call.list === undefined) return;
    const base = call.base === undefined ? undefined : calls[call.base];
    const known = base ? [...settingsOf(run, base), ...said(base.reply)] : [];
    const added = base ? call.edits?.flatMap(([, , refs]) => refs) : run.sent(index);
    const sent = [...settingsOf(run, call), ...said(added)];
    lines.push(...sent.filter((line) => line.text && !known.some((old) => isSame(line, old))));
    const failure = run.steps[run.replyStep(index) ?? -1] as { text: string } | undefined;
    const reply = said(call.reply);
    if (!reply.length) reply.push({ role: 'no reply', author: 'model', text: failure?.text ?? '' });
    reply[0].reply = { call: ++count, tokens: call.tokens };
    lines.push(...reply);
  });
  return lines;
}

function isSame(a: Line, b: Line): boolean {
  return a.author === b.author && a.text === b.text;
}

export function lineUp(left: Line[], right: Line[]): Row[] {
  const changes = diffArrays(left, right, { comparator: isSame, maxEditLength: MAX_EDITS }) ?? [];
  const rows: Row[] = [];
  const done = [0, 0];
  const reached = [0, 0];
  const addRows = () => {
    const [a, b] = [left, right].map((lines, side) => lines.slice(done[side], reached[side]));
    for (let n = 0; n < Math.max(a.length, b.length); n++) {
      const sides: Row['sides'] = [a.at(n), b.at(n)];
      rows.push({ same: Boolean(sides[0] && sides[1] && isSame(sides[0], sides[1])), sides });
    }
    [done[0], done[1]] = reached;
  };
  for (const { added, removed, count } of changes) {
    if (!added && !removed) addRows();
    if (!added) reached[0] += count;
    if (!removed) reached[1] += count;
    if (!added && !removed) addRows();
  }
  [reached[0], reached[1]] = [left.length, right.length];
  addRows();
  return rows;
}
