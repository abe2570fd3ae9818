/** A recorded request as a command for a POSIX shell. */

import { asRecord, asText, parseJson } from '../shared/json';
import type { Run } from './run';

const IN_TAB = /^https?:\/\/[^/]+\.invalid(?=\/|$)/;
/** Where `looplab model` serves the practice model. */
const LOCAL_MODEL = 'http://127.0.0.1:8001';

const CREDENTIAL = /^(authorization|(x-|x-goog-)?api-key): (\w+ )?\$(LLM_API_KEY|TOKEN)$/i;
// Also keeps out a name that starts with @, which curl would read as a file.
const HEADER_NAME = /^[\w-]+$/;

function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

export function isInTab(url: string): boolean {
  return IN_TAB.test(url);
}

export function headerLines(json: string): [name: string, line: string][] {
  const headers = Object.entries(asRecord(parseJson(json)));
  return headers.map(([name, value]) => [name, `${name}: ${asText(value)}`]);
}

export function curlCommand(run: Run, index: number): string {
  const call = run.trace.calls[index];
  const url = run.text(call.url).replace(IN_TAB, LOCAL_MODEL);
  const body = run.body(index);
  const parts = [`curl ${/^https?:\/\//.test(url) ? '' : '--url '}${quote(url)}`];
  if (/[[\]{}]/.test(url)) parts.push('--globoff');
  if (call.method !== (body ? 'POST' : 'GET')) parts.push(`-X ${quote(call.method)}`);
  for (const [name, line] of headerLines(run.text(call.headers))) {
    if (HEADER_NAME.test(name))
      parts.push(`-H ${CREDENTIAL.test(line) ? `"${line}"` : quote(line)}`);
  }
  if (body) parts.push(`--data-raw ${quote(body)}`);
  return parts.join(' \\\n  ');
}
