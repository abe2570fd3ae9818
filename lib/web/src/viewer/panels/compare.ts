/** This run beside another: one of the same eval, one from this page, or one from a saved file. */

import { counted, number } from '../../shared/format';
import { asText, parseJson } from '../../shared/json';
import { AS_WRITTEN, button, h, type Child } from '../../ui/dom';
import { filePicker } from '../../ui/files';
import { trialName } from '../case-table';
import { excerpt, trialsOf } from '../cases';
import type { Trace } from '../format';
import { recent, remember } from '../recent';
import { Run } from '../run';
import { readSavedFile, titleOf } from '../saved-file';
import { lineUp, transcript, type Line, type Row } from '../transcript';
import { tag } from '../caption';
import { longText } from './messages';
import { fold, remark, scrolling, section } from './view';

const ROWS_AT_ONCE = 200;

interface Choice {
  id: string;
  name: string;
  trace: () => Trace;
}

/** Stays chosen while the learner moves between an eval's runs. */
let lastChosen = '';

export function comparePanel(run: Run): HTMLElement {
  const result = h('div');
  const status = h('p', { class: 'remark', role: 'status' });
  const select = h('select', { 'aria-label': 'Compare with' });
  let choices: Choice[] = [];

  const list = () => {
    const groups = choiceGroups(run.trace.id);
    choices = groups.flatMap(([, own]) => own);
    const option = ({ id, name }: Choice) =>
      h('option', { value: id, selected: id === lastChosen }, name);
    select.replaceChildren(
      h('option', { value: '' }, 'Choose a run to compare with…'),
      ...groups.map(([label, own]) => h('optgroup', { label }, own.map(option))),
    );
  };
  const draw = () => {
    const other = choices.find(({ id }) => id === select.value);
    status.textContent = choices.length
      ? ''
      : 'There is no other run here yet. Run a cell that calls a model, or open a saved run.';
    result.replaceChildren(other ? h('div', null, sideBySide(run, new Run(other.trace()))) : '');
  };
  const picker = filePicker({ accept: '.html,.htm' }, async ([file]) => {
    const trace = await readSavedFile(file);
    if (typeof trace === 'string' || !trace.lists.length) {
      status.textContent = typeof trace === 'string' ? trace : `${file.name} calls no model.`;
      return;
    }
    lastChosen = `file ${file.name}`;
    remember({ ...trace, id: lastChosen, status: 'done' });
    list();
    draw();
  });
  select.onfocus = () => recent.size > choices.length && list();
  select.onchange = () => {
    lastChosen = select.value;
    draw();
  };
  list();
  draw();
  const open = button('Open a saved run…', () => picker.click(), 'link-button');
  return h('div', { class: 'compare' }, h('p', null, select, open, picker), status, result);
}

/** The runs of this run's own cell come first, and then the other cells', newest first. */
function choiceGroups(ownId: string): [string, Choice[]][] {
  const groups = [...recent.values()].map((trace, position): [string, Choice[]] => {
    const trials = trialsOf(trace);
    const calls = counted(trace.calls.filter((call) => call.list !== undefined).length, 'call');
    const whole = trials.length ? `All ${counted(trials.length, 'run')}` : titleOf(trace);
    const choices = [
      { id: trace.id, name: `${whole} · ${calls}`, trace: () => trace },
      ...trials.map((trial) => ({
        id: `${trace.id}/${trial.steps[0]}`,
        name: trialName(trial, trials),
        trace: () => excerpt(trace, trial),
      })),
    ];
    const elsewhere = trace.id.startsWith('file ') ? trace.id.slice(5) : `Diagram ${position + 1}`;
    const label = ownId.split('/')[0] === trace.id ? '' : elsewhere;
    return [label, choices.filter(({ id }) => id !== ownId)];
  });
  return groups
    .reverse()
    .sort(([a], [b]) => Number(Boolean(a)) - Number(Boolean(b)))
    .filter(([, choices]) => choices.length)
    .map(([label, choices]) => [label || 'This cell', choices]);
}

function sideBySide(...runs: [Run, Run]): Child {
  const rows = lineUp(transcript(runs[0]), transcript(runs[1]));
  const differing = rows.filter((row) => !row.same).length;
  const first = rows.find((row) => !row.same);
  const drawRows = (some: Row[]): Child => [
    some.slice(0, ROWS_AT_ONCE).map((row) => drawRow(row, row === first)),
    some.length > ROWS_AT_ONCE && fold('More', false, () => drawRows(some.slice(ROWS_AT_ONCE))),
  ];
  return [
    totals(runs),
    section(
      'side-by-side',
      'Messages',
      differing ? `Differences: ${number(differing)} of ${number(rows.length)}` : 'No differences',
      h('div', { class: 'pair' }, h('small', null, 'This run'), h('small', null, 'The other')),
      scrolling('Messages of both runs', drawRows(rows)),
    ),
  ];
}

function totals(runs: Run[]): HTMLElement {
  const sides = runs.map((run) => {
    const calls = run.trace.calls.filter((call) => call.list !== undefined);
    const tokens = (side: number) => calls.reduce((sum, c) => sum + (c.tokens?.[side] ?? 0), 0);
    const replies = calls.flatMap(({ reply = [] }) => reply.map((ref) => run.message(ref)));
    return {
      models: [...new Set(calls.map((call) => asText(parseJson(run.field(call, 'model')))))],
      estimated: calls.some((call) => call.estimated),
      counts: [calls.length, replies.flatMap((each) => each.calls).length, tokens(0), tokens(1)],
    };
  });
  const row = (name: string, ...cells: string[]) =>
    h(
      'tr',
      null,
      h('th', { scope: 'row' }, name),
      cells.map((cell) => h('td', null, cell)),
    );
  const counts = ['Model calls', 'Tool calls', 'Tokens sent', 'Tokens written'].map((name, n) => {
    const change = sides[1].counts[n] - sides[0].counts[n];
    const about = (estimated: boolean) => (estimated && name.startsWith('Tokens') ? 'about ' : '');
    const values = sides.map((side) => about(side.estimated) + number(side.counts[n]));
    return row(name, ...values, change ? (change > 0 ? '+' : '−') + number(Math.abs(change)) : '');
  });
  const head = ['This run', 'The other', 'Change'].map((name) => h('th', { scope: 'col' }, name));
  return h(
    'table',
    { class: 'section', 'aria-label': 'Totals' },
    h('thead', null, h('tr', null, h('td'), head)),
    h('tbody', null, row('Model', ...sides.map((side) => side.models.join(', ')), ''), counts),
  );
}

function drawRow({ same, sides }: Row, reveal: boolean): HTMLElement {
  const cells = sides.map((line) => (line ? drawLine(line, same) : h('div')));
  return h('div', { class: 'pair', 'data-reveal': reveal }, cells);
}

function drawLine({ role, author, text, reply }: Line, same: boolean): HTMLElement {
  const [sent, written] = reply?.tokens?.map(number) ?? [];
  return h(
    'div',
    { class: same ? 'message' : 'message new', 'data-tone': author },
    h(
      'div',
      { class: 'from' },
      h('b', AS_WRITTEN, role),
      reply && h('span', null, `call ${reply.call}`, sent && `: ${sent} sent, ${written} written`),
      !same && tag('differs', author),
    ),
    text ? longText(text) : remark('(empty)'),
  );
}
