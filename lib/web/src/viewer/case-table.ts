/** An eval as a table of cases. Each of a row's runs opens in the diagram below. */

import { counted, number } from '../shared/format';
import { AS_WRITTEN, button, h, type Child } from '../ui/dom';
import { withCode } from '../ui/inline-code';
import { sectionsOf, type Trial } from './cases';
import { remark } from './panels/view';

const MARKS = {
  pass: { sign: '✓', tone: 'good', words: 'passed' },
  fail: { sign: '✗', tone: 'bad', words: 'failed' },
  none: { sign: '–', tone: 'plain', words: 'not graded' },
};

export function trialName(trial: Trial, trials: Trial[]): string {
  const { question, span, verdict } = trial;
  const repeats = sectionsOf(trials)
    .map(({ cases }) => cases.get(question) ?? [])
    .find((runs) => runs.includes(trial));
  const place = `run ${(repeats?.indexOf(trial) ?? 0) + 1}`;
  return [span, question, verdict ? `${place}, ${MARKS[verdict].words}` : place]
    .filter(Boolean)
    .join(' · ');
}

/** The run that is most worth a look. */
export function firstToSee(trials: Trial[]): Trial | undefined {
  return trials.find((each) => each.verdict !== 'pass') ?? trials.at(0);
}

export class CaseTable {
  private drawn = '';
  private readonly box = h('div', { class: 'scroll' });
  private readonly foot = h('div', { class: 'below' });
  readonly element = h('div', { class: 'cases', hidden: true }, this.box, this.foot);

  /** `open` is given no run to show the whole cell. */
  constructor(private readonly open: (trial?: Trial) => void) {}

  show(trials: Trial[], current: Trial | undefined, omitted: boolean): void {
    this.element.hidden = !trials.length;
    const inputs = JSON.stringify([trials, current?.steps[0], omitted]);
    if (inputs === this.drawn) return;
    this.drawn = inputs;
    const focused = this.element.querySelector<HTMLElement>(':focus')?.dataset.key;
    const graded = trials.some((each) => each.verdict);
    this.box.replaceChildren(this.table(trials, current, graded));
    const below = current ? trialName(current, trials) : 'every step of the cell';
    const toggle = current
      ? button('Show the whole cell', () => this.open(), 'link-button')
      : button('Show one run', () => this.open(firstToSee(trials)), 'link-button');
    toggle.dataset.key = 'whole';
    const howToGrade = 'To count passes, add `trace("grade", question, passed)` after each run.';
    this.foot.replaceChildren(
      h('div', { class: 'head' }, h('span', null, 'Below: ', below), toggle),
      omitted ? remark('The trace was full, so later runs are missing from this table.') : '',
      graded ? '' : remark(withCode(howToGrade)),
    );
    this.element.querySelector<HTMLElement>(`[data-key="${focused}"]`)?.focus();
  }

  private table(trials: Trial[], current: Trial | undefined, graded: boolean): HTMLElement {
    const headings = ['Case', 'Runs', graded && 'Passed', 'Calls', 'Tokens'].filter(Boolean);
    const total = (label: string, own: Trial[]) =>
      h(
        'tr',
        { class: 'total' },
        h('th', { scope: 'row' }, label),
        h('td', null, counted(own.length, 'run')),
        figures(own, graded),
      );
    const sections = sectionsOf(trials).map(({ label, cases }) =>
      h(
        'tbody',
        null,
        total(label || counted(cases.size, 'case'), [...cases.values()].flat()),
        [...cases].map(([question, runs]) => this.row(question, runs, current, graded)),
      ),
    );
    const head = headings.map((name) => h('th', { scope: 'col' }, name));
    return h('table', { 'aria-label': 'Cases' }, h('thead', null, h('tr', null, head)), sections);
  }

  private row(question: string, runs: Trial[], current: Trial | undefined, graded: boolean): Child {
    const marks = runs.map((run, position) => {
      const { sign, tone, words } = MARKS[run.verdict ?? 'none'];
      const title = `Run ${position + 1}${graded ? `, ${words}` : ''}`;
      const onclick = (event: Event) => {
        event.stopPropagation();
        this.open(run);
      };
      const state = { 'data-tone': tone, 'aria-pressed': String(run === current) };
      const named = { title, 'aria-label': title, 'data-key': run.steps[0] };
      return h('button', { ...named, ...state, onclick }, graded ? sign : position + 1);
    });
    return h(
      'tr',
      {
        class: current && runs.includes(current) ? 'case current' : 'case',
        onclick: () => this.open(firstToSee(runs)),
      },
      h('th', { scope: 'row', ...AS_WRITTEN }, question || '(no question)'),
      h('td', null, h('div', { class: 'trials' }, marks)),
      figures(runs, graded),
    );
  }
}

function figures(runs: Trial[], graded: boolean): Child {
  const sum = (name: 'calls' | 'tokens') => number(runs.reduce((all, run) => all + run[name], 0));
  const passed = runs.filter((run) => run.verdict === 'pass').length;
  return [
    graded && `${passed} of ${runs.length}`,
    sum('calls'),
    (runs.some((run) => run.estimated) ? 'about ' : '') + sum('tokens'),
  ].map((text) => text && h('td', null, text));
}
