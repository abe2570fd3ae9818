/**
 * Finding what is wrong in a server's answer. It reads the same signs as
 * looplab/providers/explaining.py, and one table of cases tests both.
 */

import problems from '../../../looplab/providers/problems.json';

export type Kind = keyof typeof problems.explanations;
type Fields = Record<string, unknown>;

export interface Finding {
  kind: Kind;
  /** The server's own words. */
  said: string;
}

interface Complaint {
  message: string;
  labels?: string;
  status?: number;
}

const LONGEST_QUOTE = 400;

export function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** The value if it is an object, so that reading a field of anything else gives undefined. */
export function fieldsOf(value: unknown): Fields {
  return value && typeof value === 'object' ? (value as Fields) : {};
}

export function firstChoice(data: unknown): Fields {
  return fieldsOf(fieldsOf(fieldsOf(data).choices)[0]);
}

function shorten(long: string): string {
  const text = long
    .slice(0, LONGEST_QUOTE * 10)
    .replace(/\s+/g, ' ')
    .trim();
  return text.length <= LONGEST_QUOTE ? text : `${text.slice(0, LONGEST_QUOTE)}…`;
}

function complaintIn(parsed: unknown, failed: boolean): Complaint | null {
  const data = fieldsOf(Array.isArray(parsed) ? parsed[0] : parsed);
  const error = data.error || firstChoice(data).error;
  if (!error && firstChoice(data).finish_reason === 'error') return { message: '' };
  if (!error && !failed && data.object !== 'error' && data.type !== 'error') return null;
  if (typeof error === 'string' && error) return { message: shorten(error) };
  const fields = error ? fieldsOf(error) : data;
  if (!Object.keys(fields).length) return null;
  const said = fields.message || fields.detail || fields;
  const { raw } = fieldsOf(fields.metadata);
  const message = typeof said === 'string' ? said : JSON.stringify(said);
  const { type, code, param } = fields;
  return {
    message: shorten(typeof raw === 'string' ? `${message}: ${raw}` : message),
    labels: [type, code, param].join(' '),
    status: typeof code === 'number' && code >= 400 && code < 600 ? code : undefined,
  };
}

function kindOf(complaint: Complaint, status: number): Kind {
  const meant = status >= 400 ? status : (complaint.status ?? status);
  const words = `${complaint.message} ${complaint.labels ?? ''}`.toLowerCase();
  const sign = problems.signs.find(
    (each) =>
      (each.statuses ?? [meant]).includes(meant) && new RegExp(each.words ?? '').test(words),
  );
  if (sign) return sign.kind as Kind;
  return status < 400 ? 'error_in_reply' : status < 500 ? 'refused' : 'server_error';
}

/** What is wrong with an answer, or null if nothing is. */
export function findProblem(status: number, text: string, wantsChoices: boolean): Finding | null {
  if (status === 0 || (status >= 300 && status < 400)) return { kind: 'redirect', said: '' };
  if (/^\s*<(!|\?xml|html|head|body|title|h1|meta|div|p>)/i.test(text)) {
    const title = /<(?:title|h1)[^<>]*>([^<]*)/i.exec(text.slice(0, 20_000));
    return { kind: 'web_page', said: shorten(title?.[1] ?? '') };
  }
  const data = parse(text);
  const failed = status >= 400;
  const complaint = complaintIn(data, failed) ?? (failed ? { message: shorten(text) } : null);
  if (complaint) return { kind: kindOf(complaint, status), said: complaint.message };
  if (!wantsChoices) return null;
  const choice = firstChoice(data);
  if (fieldsOf(choice.message) !== choice.message) {
    return { kind: 'not_a_reply', said: shorten(text) };
  }
  const { content, tool_calls } = fieldsOf(choice.message);
  const empty = !content && !fieldsOf(tool_calls).length;
  return empty && choice.finish_reason === 'length' ? { kind: 'thought_too_long', said: '' } : null;
}
