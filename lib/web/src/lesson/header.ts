/** The bar above a lesson: where you are, how far you have got, and Python's controls. */

import '../model/button';
import { counted } from '../shared/format';
import { siteUrl, type Lesson } from '../shared/site';
import { nounFor } from '../storage/paths';
import { lessonProgress, onProgressChange } from '../storage/progress';
import { button, h } from '../ui/dom';
import { icon, type IconName } from './icons';
import { menu, type MenuItem } from './menu';
import { numberOf, type Place } from './position';
import type { SaveState } from './saved-lesson';

export type PythonState = 'starting' | 'ready' | 'busy' | 'failed';

interface HeaderActions {
  run: () => unknown;
  runAll: () => unknown;
  stop: () => unknown;
  restart: () => unknown;
  skip: () => unknown;
  menu: () => MenuItem[][];
}

const PYTHON_STATES: Record<PythonState, string> = {
  starting: 'Starting Python…',
  ready: 'Python is ready',
  busy: 'Running…',
  failed: 'Python did not start',
};

const SAVE_STATES: Record<SaveState, string> = {
  saved: 'Saved',
  unsaved: 'Saving…',
  conflict: 'Saved as a copy',
  failed: 'Not saved',
};

function neighbour(direction: 'previous' | 'next', lesson: Lesson | undefined): HTMLElement {
  if (!lesson) return h('span', { class: 'll-quiet ll-absent' }, icon(direction));
  const label = `${direction === 'next' ? 'Next' : 'Previous'} lesson: ${lesson.title}`;
  const href = siteUrl(lesson.notebook);
  return h('a', { class: 'll-quiet', href, title: label, 'aria-label': label }, icon(direction));
}

function progressOf(lesson: Lesson, life: AbortSignal): HTMLElement {
  const node = h('span', { class: 'll-progress', role: 'status' });
  const draw = (): void => {
    const { state, passed, required } = lessonProgress(lesson);
    const text = required
      ? `${passed} of ${counted(required, 'exercise')} passed`
      : state === 'done'
        ? 'Done'
        : `${lesson.minutes} minutes`;
    if (node.textContent === text) return;
    node.dataset.state = state;
    node.replaceChildren(...(state === 'done' ? [icon('check')] : []), text);
  };
  draw();
  onProgressChange(draw, life);
  return node;
}

function control(name: IconName, label: string, title: string, run: () => unknown) {
  const attributes = { class: `ll-button ll-${name}`, title, 'aria-label': label, onclick: run };
  return h('button', attributes, icon(name), h('span', null, label));
}

export class Header {
  readonly node: HTMLElement;
  private readonly python = h('span', { class: 'll-python', role: 'status' });
  private readonly saved = h('span', { class: 'll-saved' });
  private readonly stop: HTMLButtonElement;

  constructor(place: Place, actions: HeaderActions, life: AbortSignal) {
    const { path, courseTitle, title, lesson, previous, next } = place;
    const number = lesson && numberOf(lesson);
    const home = {
      href: siteUrl('index.html'),
      title: 'All lessons',
      'aria-label': `${courseTitle}: all lessons`,
    };
    this.stop = control(
      'stop',
      'Stop',
      'Stop the running cell and keep the variables',
      actions.stop,
    );
    this.node = h(
      'header',
      { class: 'll-header' },
      button(`Skip to the ${nounFor(path)}`, actions.skip, 'll-button ll-when-focused'),
      h(
        'nav',
        { 'aria-label': 'Lessons' },
        h('a', { class: 'll-quiet ll-home', ...home }, icon('home'), h('span', null, courseTitle)),
        neighbour('previous', previous),
        h(
          'div',
          { class: 'll-where' },
          h('span', { class: 'll-title' }, number && `${number}. `, title),
          h('span', { class: 'll-under' }, lesson && progressOf(lesson, life), this.saved),
        ),
        neighbour('next', next),
      ),
      h(
        'div',
        { class: 'll-controls' },
        h('looplab-model'),
        this.python,
        control('run', 'Run', 'Run the selected cell (Shift+Enter)', actions.run),
        control('runAll', 'Run all', 'Run every cell from the top', actions.runAll),
        this.stop,
        control(
          'restart',
          'Restart',
          'Restart Python. Your code stays; variables go.',
          actions.restart,
        ),
      ),
      menu(actions.menu, life),
    );
    this.showPython('starting');
  }

  showPython(state: PythonState, canStop = false): void {
    this.stop.setAttribute('aria-disabled', String(!canStop));
    if (this.node.dataset.python === state) return;
    this.node.dataset.python = state;
    this.python.replaceChildren(h('span', null, PYTHON_STATES[state]));
  }

  showSaving(state: SaveState): void {
    this.node.dataset.saving = state;
    this.saved.textContent = SAVE_STATES[state];
  }
}
