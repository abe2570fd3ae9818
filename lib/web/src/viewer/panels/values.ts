/** Any recorded value, in the form that suits it: rows as a table, text as text. */

import { asText, isRecord, parseJson } from '../../shared/json';
import { diffArrays } from 'diff';

import { AS_WRITTEN, type Child, h } from '../../ui/dom';
import { indented } from '../json';
import { remark, scrolling } from './view';

const LONG_INTEGER = /[:,[]\s*-?\d{16}/;

export function showValue(json: string): Child {
  const value = parseJson(json);
  // A tool's result reaches the model as JSON text inside a string.
  if (typeof value === 'string')
    return parseJson(value) === undefined ? plain(value) : showValue(value);
  // Parsing has rounded any very long number, so only the text is right.
  const asTable = Array.isArray(value) && !LONG_INTEGER.test(json) && rowsTable(value);
  if (asTable) return asTable;
  if (!isRecord(value) || !Object.values(value).some(isMultiline)) return plain(indented(json));
  return Object.entries(value).map(([name, item]) => [remark(name), plain(asText(item))]);
}

function plain(text: string): HTMLElement {
  return scrolling('Value', h('pre', null, text || '(empty)'));
}

function isMultiline(value: unknown): boolean {
  return typeof value === 'string' && value.includes('\n');
}

function rowsTable(items: unknown[]): Child {
  const last = items.at(-1);
  const cut = typeof last === 'string' && last.startsWith('… (') ? last : '';
  const rows = cut ? items.slice(0, -1) : items;
  if (!rows.length) return null;
  if (rows.every(Array.isArray)) return [table([], rows), cut && remark(cut)];
  if (!rows.every(isRecord)) return null;
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cells = rows.map((row) =>
    columns.map((name) => (Object.hasOwn(row, name) ? row[name] : '')),
  );
  return [table(columns, cells), cut && remark(cut)];
}

export function table(
  columns: unknown[],
  rows: unknown[][],
  isNew: (row: unknown[]) => boolean = () => false,
): HTMLElement {
  const head = columns.map((name) => h('th', { scope: 'col' }, asText(name)));
  const body = rows.map((row) =>
    h(
      'tr',
      isNew(row) ? { class: 'added', 'data-reveal': true } : null,
      row.map((cell) => h('td', null, cell === null ? 'None' : asText(cell))),
    ),
  );
  return scrolling(
    'Rows',
    h(
      'table',
      AS_WRITTEN,
      head.length > 0 && h('thead', null, h('tr', null, head)),
      h('tbody', null, body),
    ),
  );
}

/** A file, with the lines that differ from its previous version marked. */
export function fileText(text: string, before: string | undefined): HTMLElement {
  const split = (whole: string) => whole.trimEnd().split('\n');
  const lines = diffArrays(split(before ?? text), split(text)).flatMap(
    ({ added, removed, value }) => {
      const tag = added ? 'ins' : removed ? 'del' : 'span';
      return value.map((line) =>
        h(tag, { class: 'line', 'data-reveal': tag !== 'span' }, line, '\n'),
      );
    },
  );
  return scrolling('File', h('pre', { class: 'lines file' }, lines));
}
