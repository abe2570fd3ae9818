/** One message of any wire format, as the viewer shows it. */

import { asList, asRecord, asText, isRecord, parseJson } from '../shared/json';
import type { Actor } from './roles';

export interface Message {
  role: string;
  author: Actor;
  text: string;
  calls: { id: string; written: string }[];
  /** The ids of the calls whose results it holds. */
  answers: string[];
}

const AUTHORS = new Map<string, Actor>([
  ['user', 'user'],
  ['assistant', 'model'],
  ['function_call', 'model'],
  ['reasoning', 'model'],
  ['tool', 'tool'],
  ['function_call_output', 'tool'],
]);

export function readMessage(json: string): Message {
  const value = parseJson(json);
  const item = asRecord(value);
  const role = asText(item.role ?? item.type);
  const isCall = role === 'function_call';
  const blocks = (type: string) =>
    asList(item.content)
      .map(asRecord)
      .filter((block) => block.type === type);
  const uses = blocks('tool_use').map(({ id, name, input }) => ({
    id,
    function: { name, arguments: input },
  }));
  const results = blocks('tool_result').map((block) => block.tool_use_id);
  const calls = isCall
    ? [{ id: item.call_id, function: item }]
    : [...asList(item.tool_calls), ...uses];
  const content = item.content ?? item.output ?? item.refusal;
  return {
    role: role || 'no role',
    author: results.length ? 'tool' : (AUTHORS.get(role) ?? 'program'),
    text: isRecord(value) && role ? textOf(content) : json,
    calls: calls.map(asRecord).map((call) => {
      const { name, arguments: given } = asRecord(call.function);
      return { id: asText(call.id), written: `${asText(name)}(${asText(given)})` };
    }),
    answers: isCall
      ? []
      : [item.tool_call_id ?? item.call_id, ...results].map(asText).filter(Boolean),
  };
}

export function textOf(content: unknown): string {
  if (!Array.isArray(content)) return asText(content);
  return content.map(partText).join('').replace(/\n$/, '');
}

function partText(part: unknown): string {
  const { type, text, content, thinking } = asRecord(part);
  if (type === 'tool_use') return '';
  if (type === 'tool_result') return `${textOf(content)}\n`;
  if (type === 'thinking') return `(thinking) ${asText(thinking)}\n`;
  return asText(text ?? part);
}
