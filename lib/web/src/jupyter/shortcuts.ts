/**
 * The whole keyboard map. Jupyter's is left out: there, a stray letter outside an editor deletes
 * a cell or changes its kind.
 */

import type { JupyterFrontEnd } from '@jupyterlab/application';

import type { CellActions } from './cell-actions';

const CELL = '.jp-Notebook .jp-Cell';
const SELECTED = `${CELL}:focus`;
const EDITOR = '.jp-Notebook.jp-mod-editMode .jp-InputArea-editor';
const AFTER_A_WORD = `${EDITOR}.jp-mod-completer-enabled:not(.jp-mod-at-line-beginning)`;

/** Adds a command that lasts until `signal` aborts, and gives its id. */
export function addCommand(
  { commands }: JupyterFrontEnd,
  id: string,
  execute: () => unknown,
  signal: AbortSignal,
): string {
  const command = commands.addCommand(id, { execute });
  signal.addEventListener('abort', () => command.dispose());
  return id;
}

export function bindKeys(app: JupyterFrontEnd, actions: CellActions, signal: AbortSignal): void {
  const bind = (keys: string, selector: string, command: string): void => {
    const binding = app.commands.addKeyBinding({ keys: [keys], selector, command });
    signal.addEventListener('abort', () => binding.dispose());
  };
  const bindAction = (keys: string, selector: string, name: string, run: () => unknown): void =>
    bind(keys, selector, addCommand(app, `looplab:${name}`, run, signal));
  bindAction('Shift Enter', CELL, 'run-and-advance', () => actions.runAndAdvance());
  bindAction('Accel Enter', CELL, 'run-in-place', () => actions.runInPlace());
  bindAction('Enter', SELECTED, 'edit-cell', () => actions.edit());
  bindAction('ArrowUp', SELECTED, 'previous-cell', () => actions.move(-1));
  bindAction('ArrowDown', SELECTED, 'next-cell', () => actions.move(1));
  bind('Escape', EDITOR, 'notebook:enter-command-mode');
  bind('Tab', AFTER_A_WORD, 'completer:invoke-notebook');
  bind('Accel /', '.cm-content', 'codemirror:toggle-comment');
  bind('Accel S', 'body', 'docmanager:save');
  addEventListener('keydown', () => document.body.classList.add('ll-keyboard'), {
    once: true,
    capture: true,
    signal,
  });
}
