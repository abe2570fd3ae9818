/** What a learner can do to cells. Unlike Jupyter's own actions, none scrolls an output away. */

import type { Cell } from '@jupyterlab/cells';
import type { NotebookPanel } from '@jupyterlab/notebook';

import { hideNotice, showNotice } from '../ui/notices';
import { executor, queue } from './executor';

const isCode = (cell: Cell): boolean => cell.model.type === 'code';

export class CellActions {
  constructor(private readonly panel: NotebookPanel) {}

  private get notebook() {
    return this.panel.content;
  }

  /** Selects a cell and gives it the keyboard. */
  select(cell: Cell | null | undefined, { scroll = true } = {}): void {
    if (!cell) return;
    this.notebook.mode = 'command';
    this.notebook.deselectAll();
    this.notebook.activeCellIndex = this.notebook.widgets.indexOf(cell);
    cell.node.focus({ preventScroll: true });
    if (scroll) cell.node.scrollIntoView({ block: 'nearest' });
  }

  move(step: number): void {
    this.select(this.notebook.widgets[this.notebook.activeCellIndex + step]);
  }

  edit(cell = this.notebook.activeCell): void {
    if (!cell || !isCode(cell)) return;
    this.select(cell, { scroll: false });
    this.notebook.mode = 'edit';
    cell.editor?.focus();
  }

  /** True if every cell ran to its end. An error is shown by its cell. */
  async run(cells: readonly Cell[]): Promise<boolean> {
    const options = {
      notebook: this.panel.context.model,
      notebookConfig: this.notebook.notebookConfig,
      sessionContext: this.panel.sessionContext,
      onCellExecuted: () => undefined,
      onCellExecutionScheduled: () => undefined,
    };
    const runs = cells.map((cell) => executor.runCell({ cell, ...options }).catch(() => false));
    return (await Promise.all(runs)).every(Boolean);
  }

  /** Runs the selected cell, or the next code cell if prose is selected, and selects the one after. */
  runAndAdvance(): void {
    const ahead = this.notebook.widgets.slice(this.notebook.activeCellIndex);
    const cell = ahead.find(isCode);
    if (!cell) return;
    if (cell !== ahead[0]) this.select(cell);
    void this.run([cell]);
    this.select(ahead[ahead.indexOf(cell) + 1], { scroll: false });
  }

  runInPlace(): void {
    const cell = this.notebook.activeCell;
    if (cell) void this.run([cell]);
  }

  /** Shows where it stopped, if a cell raised. */
  async runAll(): Promise<void> {
    const cells = this.notebook.widgets;
    if (await this.run(cells)) return;
    const failed = cells.findLast((cell) => queue.stateOf(cell) === 'error');
    failed?.node.scrollIntoView({ block: 'nearest' });
  }

  add(source = '', after = this.notebook.activeCell): void {
    const index = after ? this.notebook.widgets.indexOf(after) + 1 : 0;
    const metadata = { trusted: true, looplab: { added: true } };
    this.notebook.model?.sharedModel.insertCell(index, { cell_type: 'code', source, metadata });
    const cell = this.notebook.widgets[index];
    void cell.ready.then(() => {
      this.edit(cell);
      cell.node.scrollIntoView({ block: 'nearest' });
    });
  }

  remove(cell: Cell): void {
    const index = this.notebook.widgets.indexOf(cell);
    const source = cell.model.sharedModel.getSource();
    const before = index > 0 ? this.notebook.widgets[index - 1] : null;
    this.notebook.model?.sharedModel.deleteCell(index);
    this.select(before, { scroll: false });
    hideNotice('removed');
    if (!source.trim()) return;
    const undo = (): void => {
      hideNotice('removed');
      this.add(source, before?.isDisposed ? undefined : before);
    };
    const actions = [{ label: 'Undo', run: undo }];
    showNotice({ id: 'removed', tone: 'info', title: 'Cell removed.', text: '', actions });
  }
}
