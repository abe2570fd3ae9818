/** What the program holds at the current step: files, database rows, tool results, traced values. */

import { counted } from '../../shared/format';
import { asList, asRecord, asText, parseJson } from '../../shared/json';
import { h, type Child } from '../../ui/dom';
import { tag } from '../caption';
import type { Step, TextRef } from '../format';
import type { Run } from '../run';
import { fileText, showValue, table } from './values';
import { fold, remark, section, type View } from './view';

const LATEST_VALUES = 5;

interface Part {
  kind: string;
  name: string;
  value: TextRef | null;
  before: TextRef | null | undefined;
  changedAt: number;
  /** Whether it differs from the first look at its folder or database. */
  changed: boolean;
}

export function statePanel({ run, at }: View): Child {
  const parts = partsAt(run, at);
  const rootOf = (step: Step) => run.lineage(run.callOf(step)?.list).at(0);
  const root = rootOf(run.steps[at]);
  const values = run.steps
    .slice(0, at + 1)
    .filter((step) => step.data !== undefined)
    .filter((step) => root === undefined || (rootOf(step) ?? root) === root)
    .reverse();
  if (!parts.length && !values.length) return null;
  const lastChange = Math.max(-1, ...parts.map((part) => part.changedAt));
  const lastValue = run.steps.lastIndexOf(values[0]);
  const opened = parts.find(
    (part) => part.changedAt === lastChange && (part.changed || lastChange > lastValue),
  );
  const valueFold = (step: Step) =>
    fold(
      [h('code', null, step.detail ?? step.text), ' ', tag(step.kind ?? 'tool result')],
      step === values[0] && (!opened || lastValue === at),
      () => showValue(run.text(step.data)),
    );
  const older = values.slice(LATEST_VALUES);
  return section(
    'state',
    'State',
    null,
    values.slice(0, LATEST_VALUES).map(valueFold),
    older.length > 0 &&
      fold(counted(older.length, 'earlier value'), false, () => older.map(valueFold)),
    parts.map((part) => partFold(run, part, part === opened)),
  );
}

function partsAt(run: Run, at: number): Part[] {
  const parts = new Map<string, Part>();
  const seen = new Set<string>();
  run.steps.slice(0, at + 1).forEach(({ store }, changedAt) => {
    if (!store) return;
    const { kind } = store;
    for (const [part, value] of store.changed) {
      const name = `${store.name}${kind === 'files' ? '/' : ': '}${part}`;
      const before = parts.get(name)?.value;
      parts.set(name, {
        kind,
        name,
        value,
        before,
        changedAt,
        changed: seen.has(kind + store.name),
      });
    }
    seen.add(kind + store.name);
  });
  return [...parts.values()];
}

function partFold(run: Run, part: Part, open: boolean): HTMLElement {
  const read = (ref: Part['before']) => parseJson(run.text(ref ?? undefined));
  const [value, before] = [read(part.value), read(part.before)];
  const noun = part.kind === 'files' ? 'file' : 'table';
  const state = part.value === null ? 'deleted ' : part.changed ? 'changed ' : '';
  const summary = [h('code', null, part.name), ' ', tag(state + noun, state ? 'good' : 'plain')];
  return fold(summary, open, () => {
    if (part.value === null) return remark(`This ${noun} is gone.`);
    if (part.kind === 'files')
      return fileText(asText(value), before === undefined ? before : asText(before));
    const { columns, rows, count } = asRecord(value);
    const shown = asList(rows).filter(Array.isArray);
    const known = new Set(asList(asRecord(before).rows).map(asText));
    const total = counted(Number(count), 'row');
    return [
      table(asList(columns), shown, (row) => part.changed && !known.has(asText(row))),
      remark(shown.length < Number(count) ? `Showing ${shown.length} of ${total}` : total),
    ];
  });
}
