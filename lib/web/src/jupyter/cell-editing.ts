/** In a notebook of one's own: adding, moving and deleting any cell, and editing text cells. */

import { MarkdownCell, type Cell } from '@jupyterlab/cells';
import type { NotebookPanel } from '@jupyterlab/notebook';

import { h } from '../ui/dom';
import { hideNotice, showNotice } from '../ui/notices';
import { CellActions } from './cell-actions';
import styles from './cell-editing.css';
import { isQueued } from './executor';

type CellData = ReturnType<Cell['model']['toJSON']>;

const NOTICE = 'deleted';

export class CellEditing {
  private readonly actions: CellActions;
  private readonly equipped = new WeakSet<Cell>();
  private readonly deleted: [index: number, data: CellData][] = [];
  private editing: MarkdownCell | undefined;

  constructor(private readonly panel: NotebookPanel) {
    this.actions = new CellActions(panel);
    const { content } = panel;
    content.node.append(h('style', null, styles));
    content.model?.cells.changed.connect(() => this.equipNew());
    content.activeCellChanged.connect((_, cell) => cell !== this.editing && this.finishText());
    this.equipNew();
  }

  private get cells(): readonly Cell[] {
    return this.panel.content.widgets;
  }

  private equipNew(): void {
    for (const cell of this.cells.filter((each) => !this.equipped.has(each))) {
      this.equipped.add(cell);
      void cell.ready.then(() => cell.isDisposed || this.equip(cell));
    }
  }

  private equip(cell: Cell): void {
    const tool = (label: string, name: string, run: () => unknown): HTMLElement =>
      h('button', { 'aria-label': name, title: name, onclick: run }, label);
    const add = (cell_type: string, metadata: object) => async () => {
      const data = { cell_type, source: '', metadata } as CellData;
      const added = await this.insert(this.cells.indexOf(cell) + 1, data);
      if (added instanceof MarkdownCell) this.editText(added);
      else this.actions.edit(added);
    };
    const isText = cell instanceof MarkdownCell;
    const tools = h(
      'div',
      { class: 'll-cell-tools' },
      tool('+ Code', 'Add code below', add('code', { trusted: true })),
      tool('+ Text', 'Add text below', add('markdown', {})),
      h('span'),
      isText && tool('Edit', 'Edit this text', () => this.editText(cell)),
      isText && tool('Done', 'Done editing', () => this.leaveText(cell)),
      tool('↑', 'Move up', () => this.move(cell, -1, 'Move up')),
      tool('↓', 'Move down', () => this.move(cell, 1, 'Move down')),
      tool('Delete', 'Delete this cell', () => this.remove(cell)),
    );
    // Or the press would first select this cell, and an editor that closes would move the button.
    tools.addEventListener('mousedown', (event) => {
      event.preventDefault();
      event.stopPropagation();
    });
    cell.node.append(tools);
    if (isText) this.listenToText(cell);
  }

  private listenToText(cell: MarkdownCell): void {
    cell.node.addEventListener('dblclick', ({ target }) => {
      if ((target as Element).closest('.jp-MarkdownOutput')) this.editText(cell);
    });
    const onKey = (event: KeyboardEvent): void => {
      const { key, shiftKey, ctrlKey, metaKey } = event;
      const isRun = key === 'Enter' && (shiftKey || ctrlKey || metaKey);
      if (cell === this.editing && (isRun || key === 'Escape')) this.leaveText(cell);
      else if (key === 'Enter' && !isRun && event.target === cell.node) this.editText(cell);
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
    cell.node.addEventListener('keydown', onKey, true);
  }

  /** A text cell is read-only, as in a lesson, except between here and `finishText`. */
  private editText(cell: MarkdownCell): void {
    if (cell.hasClass('ll-prediction')) return;
    this.actions.select(cell, { scroll: false });
    this.editing = cell;
    cell.addClass('ll-editing');
    cell.readOnly = false;
    cell.rendered = false;
    this.panel.content.mode = 'edit';
    const { editor } = cell;
    editor?.host.querySelector('.cm-content')?.setAttribute('aria-label', 'Text, in Markdown');
    editor?.setCursorPosition(editor.getPositionAt(cell.model.sharedModel.getSource().length)!);
    editor?.focus();
  }

  private leaveText(cell: MarkdownCell): void {
    this.finishText();
    this.actions.select(cell, { scroll: false });
  }

  private finishText(): void {
    const cell = this.editing;
    this.editing = undefined;
    if (!cell || cell.isDisposed) return;
    cell.removeClass('ll-editing');
    cell.rendered = true;
    cell.readOnly = true;
  }

  private async insert(index: number, data: CellData): Promise<Cell> {
    this.panel.context.model.sharedModel.insertCell(index, data);
    const cell = this.cells[index];
    await cell.ready;
    // After whatever else dresses a new cell.
    await new Promise((resolve) => setTimeout(resolve));
    this.actions.select(cell);
    return cell;
  }

  /** Jupyter makes a moved cell anew, so one that is running would lose its output and Stop. */
  private isBusy(cell: Cell): boolean {
    const busy = isQueued(cell);
    const text = 'Wait for it to end, or press Stop.';
    if (busy) showNotice({ id: 'cell-busy', tone: 'info', title: 'That cell is running.', text });
    else hideNotice('cell-busy');
    return busy;
  }

  private take(cell: Cell): CellData {
    const data = cell.model.toJSON();
    this.panel.context.model.sharedModel.deleteCell(this.cells.indexOf(cell));
    return data;
  }

  private async move(cell: Cell, step: number, button: string): Promise<void> {
    const index = this.cells.indexOf(cell) + step;
    if (!this.cells[index] || this.isBusy(cell)) return;
    const moved = await this.insert(index, this.take(cell));
    moved.node.querySelector<HTMLElement>(`[aria-label="${button}"]`)?.focus();
  }

  private remove(cell: Cell): void {
    if (this.isBusy(cell)) return;
    const index = this.cells.indexOf(cell);
    const isEmpty = !cell.model.sharedModel.getSource().trim();
    const data = this.take(cell);
    this.actions.select(this.cells[Math.max(0, index - 1)], { scroll: false });
    if (isEmpty) return;
    this.deleted.push([index, data]);
    this.offerUndo();
  }

  /** Each Undo brings back one cell, the last deleted first. */
  private offerUndo(): void {
    hideNotice(NOTICE);
    const { length } = this.deleted;
    if (length === 0) return;
    const undo = (): void => {
      const [index, data] = this.deleted.pop()!;
      void this.insert(Math.min(index, this.cells.length), data);
      this.offerUndo();
    };
    showNotice({
      id: NOTICE,
      tone: 'info',
      title: length === 1 ? 'Cell deleted.' : `${length} cells deleted.`,
      text: '',
      actions: [{ label: 'Undo', run: undo }],
      onDismiss: () => this.deleted.splice(0),
    });
  }
}
