/** One message of either wire format, as the viewer shows it. */

import { asList, asRecord, asText, isRecord, parseJson } from '../shared/json';
import type { Actor } from './roles';

export interface Message {
  role: string;
  author: Actor;
  text: string;
  calls: { id: string; written: string }[];
  answers: string;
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
  const calls = isCall ? [{ id: item.call_id, function: item }] : asList(item.tool_calls);
  const content = item.content ?? item.output ?? item.refusal;
  return {
    role: role || 'no role',
    author: AUTHORS.get(role) ?? 'program',
    text: isRecord(value) && role ? textOf(content) : json,
    calls: calls.map(asRecord).map((call) => {
      const { name, arguments: given } = asRecord(call.function);
      return { id: asText(call.id), written: `${asText(name)}(${asText(given)})` };
    }),
    answers: isCall ? '' : asText(item.tool_call_id ?? item.call_id),
  };
}

function textOf(content: unknown): string {
  if (!Array.isArray(content)) return asText(content);
  return content.map((part) => asText(asRecord(part).text ?? part)).join('');
}
