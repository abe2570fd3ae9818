/** Finds what is wrong in a server's response, by the rules that Python also reads. */

import {
  error_body as rules,
  type explanations,
  signs,
} from '../../../looplab/providers/problems.json';
import { asText, isRecord, parseJson, valueAt } from '../shared/json';

export type Kind = keyof typeof explanations;

export interface Finding {
  kind: Kind;
  /** The server's own words. */
  said: string;
}

interface ServerError {
  message: string;
  labels?: string;
  status?: number;
}

/** The values that are not empty at these paths. */
function values(data: unknown, paths: string[]): unknown[] {
  return paths
    .map((path) => valueAt(data, path))
    .filter((value) => value && (typeof value !== 'object' || Object.keys(value).length));
}

function shorten(long: string): string {
  const limit = rules.longest_quote;
  const text = long
    .slice(0, limit * 10)
    .replace(/\s+/g, ' ')
    .trim();
  return text.length <= limit ? text : `${text.slice(0, limit)}…`;
}

/** The error in parsed JSON. Unless the status has `failed`, only a clear one counts. */
function errorIn(parsed: unknown, failed: boolean): ServerError | null {
  const data: unknown = Array.isArray(parsed) ? parsed[0] : parsed;
  if (!isRecord(data)) return null;
  const [error] = values(data, rules.error);
  if (!error && valueAt(data, 'choices.0.finish_reason') === 'error') return { message: '' };
  if (!error && !failed && !values(data, rules.type).includes('error')) return null;
  if (typeof error === 'string') return { message: error };
  const fields = isRecord(error) ? error : data;
  const [message = fields] = values(fields, rules.message);
  const { code } = fields;
  return {
    message: [message, ...values(fields, rules.upstream_message)].map(asText).join(': '),
    labels: values(fields, rules.labels).map(asText).join(' '),
    status: typeof code === 'number' && code >= 400 && code < 600 ? code : undefined,
  };
}

function kindOf(error: ServerError, status: number): Kind {
  const meant = status >= 400 ? status : (error.status ?? status);
  const words = `${error.message.slice(0, 4000)} ${error.labels ?? ''}`.toLowerCase();
  const sign = signs.find(
    (each) =>
      (each.statuses ?? [meant]).includes(meant) && new RegExp(each.words ?? '').test(words),
  );
  if (sign) return sign.kind as Kind;
  return status < 400 ? 'error_in_reply' : status < 500 ? 'refused' : 'server_error';
}

/** What is wrong with a response, or null if nothing is. */
export function findProblem(status: number, text: string, wantsChoices: boolean): Finding | null {
  if (status === 0 || (status >= 300 && status < 400)) return { kind: 'redirect', said: '' };
  if (new RegExp(rules.html, 'i').test(text)) {
    const title = new RegExp(rules.html_title, 'i').exec(text.slice(0, 20_000));
    const kind = status >= 400 ? kindOf({ message: '', labels: 'html_page' }, status) : 'web_page';
    return { kind, said: shorten(title?.[1] ?? '') };
  }
  const data = parseJson(text);
  const failed = status >= 400;
  const error = errorIn(data, failed) ?? (failed ? { message: text } : null);
  if (error) return { kind: kindOf(error, status), said: shorten(error.message) };
  if (!data && text.trimStart().startsWith('{'))
    return { kind: 'broken_json', said: shorten(text) };
  if (!wantsChoices) return null;
  const message = valueAt(data, 'choices.0.message');
  if (!isRecord(message)) return { kind: 'not_a_reply', said: shorten(text) };
  const empty = !values(message, ['content', 'tool_calls']).length;
  const cutOff = valueAt(data, 'choices.0.finish_reason') === 'length';
  return empty && cutOff ? { kind: 'thought_too_long', said: '' } : null;
}
