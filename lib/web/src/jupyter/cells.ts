/** Dresses Jupyter's cells as parts of a lesson: prose, predictions, code and exercises. */

import { CodeCell, MarkdownCell, type Cell } from '@jupyterlab/cells';
import type { Notebook } from '@jupyterlab/notebook';

import { HelpCard, type ExerciseHelp } from '../cards/help';
import { PredictCard, type Prediction } from '../cards/predict';
import { icon } from '../lesson/icons';
import type { RunState } from '../lesson/run-queue';
import { onProgressChange, readProgress } from '../storage/progress';
import { button, h } from '../ui/dom';
import type { CellActions } from './cell-actions';
import { hasTag, isQueued, queue } from './executor';
import type { Python } from './kernel-status';

interface LessonMetadata {
  exercise?: ExerciseHelp;
  predict?: Prediction;
  added?: boolean;
}

interface CellContext {
  actions: CellActions;
  python: Python;
  stop: () => unknown;
  /** Aborts when the notebook closes. */
  life: AbortSignal;
}

const RUN_STATES: Record<RunState, string> = {
  idle: '',
  waiting: 'Waiting its turn…',
  running: 'Running…',
  done: 'Ran',
  error: 'Error',
};

const metadataOf = (cell: Cell) => (cell.model.getMetadata('looplab') ?? {}) as LessonMetadata;

/** Every Jupyter cell has an empty header and footer for uses like this. */
function slot(cell: Cell, name: 'Header' | 'Footer', ...children: HTMLElement[]): void {
  cell.node.querySelector(`.jp-Cell${name}`)?.append(...children);
}

function dressProse(cell: MarkdownCell): void {
  cell.syncEditable = false; // Or being read-only would be saved into the notebook.
  cell.readOnly = true;
  cell.showEditorForReadOnly = false;
  const { predict } = metadataOf(cell);
  if (!predict) return;
  cell.addClass('ll-prediction');
  slot(cell, 'Footer', Object.assign(new PredictCard(), { data: predict }));
}

function labelOf(cell: Cell): string {
  const { exercise, added } = metadataOf(cell);
  if (exercise) return exercise.optional ? 'Optional exercise' : 'Exercise';
  if (hasTag(cell, 'so-far')) return 'The agent so far';
  if (hasTag(cell, 'interactive')) return 'Waits for you';
  return added ? 'Your cell' : '';
}

/** The line that stands for the folded code, with the button that unfolds it. */
function fold(cell: CodeCell): HTMLElement {
  const names = /^#[^:\n]*:(.*)/.exec(cell.model.sharedModel.getSource())?.[1].trim();
  const toggle = h('button', { class: 'll-link' });
  const draw = (): void => {
    toggle.textContent = cell.inputHidden ? 'Show the code' : 'Hide the code';
    toggle.setAttribute('aria-expanded', String(!cell.inputHidden));
  };
  toggle.onclick = () => {
    cell.inputHidden = !cell.inputHidden;
    draw();
  };
  cell.model.metadataChanged.connect(draw);
  draw();
  const what = names
    ? ['Run this first. It brings in ', h('code', null, names), '. ']
    : 'Run this first. ';
  return h('p', { class: 'll-fold' }, what, toggle);
}

/** Gives a function that redraws what can change. */
function dressCode(cell: CodeCell, { actions, python, stop }: CellContext): () => void {
  const { exercise, added } = metadataOf(cell);
  const runOrStop = h('button', { class: 'll-button ll-cell-run' });
  runOrStop.onclick = ({ detail: clicks }) => {
    if (clicks > 1) return; // A double click would run, then stop.
    if (isQueued(cell)) stop();
    else void actions.run([cell]);
  };
  const remove = (): void => {
    if (isQueued(cell)) stop();
    actions.remove(cell);
  };
  const status = h('span', { class: 'll-cell-state' });
  const passed = h('span', { class: 'll-passed' }, icon('check'), 'Passed');
  const bar = h(
    'div',
    { class: 'll-cell-bar' },
    button('Edit the code', () => actions.edit(cell), 'll-button ll-when-focused'),
    runOrStop,
    status,
    h('span', { class: 'll-cell-label' }, labelOf(cell)),
    exercise && passed,
    added && button('Remove', remove, 'll-link'),
  );
  slot(cell, 'Header', bar);
  if (hasTag(cell, 'so-far') || cell.inputHidden) slot(cell, 'Header', fold(cell));
  if (exercise) {
    cell.addClass(exercise.optional ? 'll-optional' : 'll-required');
    const onTrySolution = (source: string): void => actions.add(source, cell);
    slot(cell, 'Footer', Object.assign(new HelpCard(), { onTrySolution, data: exercise }));
  }
  const editor = cell.node.querySelector('.cm-content');
  editor?.setAttribute('aria-label', `${labelOf(cell) || 'Python code'}. Press Escape to leave.`);
  cell.outputArea.node.dataset.lmSuppressShortcuts = 'true';

  return () => {
    const state = queue.stateOf(cell);
    const starting = state === 'waiting' && python.state === 'starting';
    status.textContent = starting ? 'Runs when Python has started…' : RUN_STATES[state];
    cell.node.dataset.run = state;
    const [name, label] = isQueued(cell) ? (['stop', 'Stop'] as const) : (['run', 'Run'] as const);
    if (runOrStop.textContent !== label) runOrStop.replaceChildren(icon(name), label);
    if (exercise) passed.hidden = !(exercise.name in readProgress().passed);
  };
}

/** Shown above the first code cell until the learner has run a cell, in any lesson. */
function firstRunTip(): HTMLElement {
  const key = (name: string): HTMLElement => h('kbd', null, name);
  return h(
    'p',
    { class: 'll-tip' },
    h('strong', null, 'New to notebooks? '),
    'This box is a cell of real Python. Press Run, or click in it and press ',
    [key('Shift'), '+', key('Enter')],
    '. The result appears below. Go from top to bottom, and change anything you like.',
  );
}

export function dressCells(notebook: Notebook, context: CellContext): void {
  const dressed = new Map<Cell, () => void>();
  const tip = firstRunTip();
  const redraw = (): void => {
    for (const [cell, draw] of dressed) {
      if (cell.isDisposed) dressed.delete(cell);
      else draw();
    }
    const first = notebook.widgets.find((cell) => cell instanceof CodeCell);
    if (Object.keys(readProgress().started).length > 0) tip.remove();
    else if (first && !first.node.contains(tip))
      first.node.querySelector('.jp-CellHeader')?.prepend(tip);
  };
  const dressNew = async (): Promise<void> => {
    const cells = notebook.widgets.filter((cell) => !dressed.has(cell));
    for (const cell of cells) dressed.set(cell, () => undefined);
    await Promise.all(cells.map((cell) => cell.ready));
    if (notebook.isDisposed) return;
    for (const cell of cells.filter(({ isDisposed }) => !isDisposed)) {
      cell.node.role = 'group';
      if (cell instanceof MarkdownCell) dressProse(cell);
      if (cell instanceof CodeCell) dressed.set(cell, dressCode(cell, context));
    }
    redraw();
  };
  // Jupyter calls it a feed, which makes screen readers expect articles that load as they go.
  notebook.viewportNode.role = 'group';
  void dressNew();
  notebook.model?.cells.changed.connect(() => void dressNew());
  context.python.onChange(redraw);
  onProgressChange(redraw, context.life);
  // An arrow key at the edge of an editor carries edit mode into the next cell.
  notebook.activeCellChanged.connect((_, cell) => {
    if (cell instanceof MarkdownCell) notebook.mode = 'command';
  });
}
