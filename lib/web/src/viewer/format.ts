/** The trace as `looplab.tracing` writes it. docs/contributors/trace.md describes each field. */

export const MIME_TYPE = 'application/vnd.looplab.trace+json';
export const VERSION = 1;

/** An index into `Trace.texts`. */
export type TextRef = number;

export interface Step {
  type: string;
  text: string;
  kind?: string;
  detail?: string;
  result?: string;
  data?: TextRef;
  call?: number;
  span?: number;
  at?: [source: number, line: number][];
  late?: boolean;
  inferred?: boolean;
  failed?: boolean;
  store?: { kind: string; name: string; changed: [part: string, value: TextRef | null][] };
}

export interface Call {
  method: string;
  url: TextRef;
  headers: TextRef;
  by: string;
  list?: number;
  base?: number;
  earlier?: TextRef[];
  fields?: [name: string, value: TextRef | null][];
  edits?: [start: number, dropped: number, added: TextRef[]][];
  body?: TextRef;
  changes?: string[];
  fault?: string;
  status?: number;
  response_headers?: TextRef;
  response?: TextRef;
  reply?: TextRef[];
  asks?: boolean;
  reason?: string;
  tokens?: [sent: number, written: number];
  estimated?: boolean;
  pieces?: number;
  ms?: number;
  clipped?: boolean;
  explanation?: { title: string; text: string };
}

export interface Group {
  label: string;
  parent?: number;
  span?: number;
}

export interface Source {
  name: string;
  here: boolean;
  first: number;
  text: string | null;
}

export interface Trace {
  version: number;
  id: string;
  status: 'running' | 'done' | 'failed' | 'stopped';
  steps: Step[];
  calls: Call[];
  lists: Group[];
  spans: Group[];
  sources: Source[];
  texts: string[];
  omitted: number;
}
