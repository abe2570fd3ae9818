/** Finds the separate runs in an eval's trace, and gathers them by case. */

import type { Step, Trace } from './format';

/** With no grades, this many conversations make a table. Fewer may well be one workflow. */
const MANY_CONVERSATIONS = 10;

/** One run of one case. */
export interface Trial {
  /** Indexes into the trace's steps. */
  steps: number[];
  question: string;
  verdict?: Step['verdict'];
  /** The label of the outermost span around it. */
  span: string;
  calls: number;
  tokens: number;
  estimated: boolean;
}

interface Section {
  label: string;
  /** Each case's runs, by its question. */
  cases: Map<string, Trial[]>;
}

/** A conversation with its sub-agents. */
interface Strand {
  steps: number[];
  task: number;
  question: string;
  /** Whether it begins with the learner's own `trace("user", ...)`. */
  announced: boolean;
  failed: boolean;
}

/** The runs in the order that they began, or none if the trace is better seen as one. */
export function trialsOf(trace: Trace): Trial[] {
  const graded = trace.steps.some((step) => step.verdict);
  if (!graded && trace.lists.length < MANY_CONVERSATIONS) return [];
  const strands = strandsOf(trace);
  if (strands.length < (graded ? 1 : MANY_CONVERSATIONS)) return [];
  const ungraded = new Set(strands);
  const trials = [...matchGrades(trace, ungraded)].map(([at, own]) => trial(trace, own, at));
  for (const strand of ungraded) trials.push(trial(trace, [strand]));
  return trials.sort((a, b) => a.steps[0] - b.steps[0]);
}

/** Spans name sections, such as two agents on the same cases, unless each holds just one run. */
export function sectionsOf(trials: Trial[]): Section[] {
  const bySpan = new Set(trials.map((each) => each.span)).size < trials.length;
  return [...grouped(trials, (each) => (bySpan ? each.span : ''))].map(([label, own]) => ({
    label,
    cases: grouped(own, (each) => each.question),
  }));
}

function grouped<T, K>(items: T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return groups;
}

function outermost(table: Trace['lists'], start: number): number {
  const { parent } = table[start];
  return parent === undefined ? start : outermost(table, parent);
}

function strandsOf({ steps, calls, lists }: Trace): Strand[] {
  const strands = new Map<number, Strand>();
  let latest: Strand | undefined;
  steps.forEach((step, index) => {
    if (step.verdict) return;
    const list = step.call === undefined ? undefined : calls[step.call].list;
    if (list !== undefined) {
      const root = outermost(lists, list);
      const task = lists[root].task ?? 0;
      latest = strands.get(root) ?? {
        steps: [],
        task,
        question: '',
        announced: false,
        failed: false,
      };
      strands.set(root, latest);
    }
    if (!latest) return;
    latest.steps.push(index);
    if (step.type === 'reply') latest.failed = Boolean(step.failed);
    if (step.type === 'user' && !latest.question) {
      latest.question = step.detail ?? '';
      latest.announced = step.kind !== undefined;
    }
  });
  return [...strands.values()];
}

/** The strands that each grade's step is about. It takes them out of `open`. */
function matchGrades({ steps }: Trace, open: Set<Strand>): Map<number, Strand[]> {
  const grades = steps.flatMap((step, index) => (step.verdict ? [index] : []));
  const questions = new Set(grades.map((at) => steps[at].text));
  const byTask = grouped(grades, (at) => steps[at].task ?? 0);
  const matched = new Map<number, Strand[]>();
  for (const [task, own] of byTask) {
    const reachable = [...open].filter((each) => byTask.size === 1 || each.task === task);
    const before = (at: number) => reachable.filter((each) => each.steps[0] < at);
    // Grades with no new conversation between them were given after their runs had all ended.
    for (const batch of grouped(own, (at) => before(at).length).values()) {
      for (const at of batch) {
        const question = steps[at].text;
        const waiting = before(at).filter((each) => open.has(each));
        const fitting = waiting.filter(
          (s) => s.question === question || !questions.has(s.question),
        );
        const taken = batch.length > 1 ? earliest(fitting, question) : lastRun(fitting, question);
        for (const strand of taken) open.delete(strand);
        matched.set(at, taken);
      }
    }
  }
  return matched;
}

function earliest(strands: Strand[], question: string): Strand[] {
  const named = strands.filter((each) => each.question === question);
  return (named.length ? named : strands).slice(0, 1);
}

/** A run may hold several conversations, but not those of an earlier run that crashed. */
function lastRun(strands: Strand[], question: string): Strand[] {
  const starts = strands.map(
    (each, n) => n > 0 && (strands[n - 1].failed || (each.announced && each.question === question)),
  );
  return strands.slice(Math.max(0, starts.lastIndexOf(true)));
}

function trial(trace: Trace, strands: Strand[], gradedAt?: number): Trial {
  const steps = [...strands.flatMap((each) => each.steps), ...[gradedAt ?? []].flat()];
  steps.sort((a, b) => a - b);
  const grade = gradedAt === undefined ? undefined : trace.steps[gradedAt];
  const calls = steps
    .map((index) => trace.steps[index])
    .flatMap(({ type, call }) =>
      type === 'request' && call !== undefined ? trace.calls[call] : [],
    );
  const { span } = trace.steps[steps[0]];
  return {
    steps,
    question: grade?.text ?? strands[0].question,
    verdict: grade?.verdict,
    span: span === undefined ? '' : trace.spans[outermost(trace.spans, span)].label,
    calls: calls.length,
    tokens: calls.reduce((sum, { tokens = [0, 0] }) => sum + tokens[0] + tokens[1], 0),
    estimated: calls.some((call) => call.estimated),
  };
}

/** One run as a trace of its own. Its calls and lists are numbered anew. */
export function excerpt(trace: Trace, { steps: indexes }: Trial): Trace {
  const steps = indexes.map((index) => trace.steps[index]);
  const calls = renumbered(steps.map((step) => (step.verdict ? undefined : step.call)));
  const lists = renumbered([...calls.keys()].map((call) => trace.calls[call].list));
  return {
    ...trace,
    id: `${trace.id}/${indexes[0]}`,
    status: indexes.includes(trace.steps.length - 1) ? trace.status : 'done',
    steps: steps.map((step) => ({ ...step, call: calls.get(step.call ?? -1) })),
    calls: [...calls.keys()].map((index) => {
      const call = trace.calls[index];
      return { ...call, list: lists.get(call.list ?? -1), base: calls.get(call.base ?? -1) };
    }),
    lists: [...lists.keys()].map((index) => {
      const list = trace.lists[index];
      return { ...list, parent: lists.get(list.parent ?? -1) };
    }),
    omitted: 0,
  };
}

function renumbered(indexes: (number | undefined)[]): Map<number, number> {
  const used = [...new Set(indexes)].filter((index) => index !== undefined).sort((a, b) => a - b);
  return new Map(used.map((index, position) => [index, position]));
}
