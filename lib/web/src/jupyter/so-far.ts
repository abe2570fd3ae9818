/** Keeps the code with which a learner passes, and puts it into later lessons' "agent so far". */

import type { Cell } from '@jupyterlab/cells';
import type { NotebookPanel } from '@jupyterlab/notebook';

import { PiecesCard, SuspectsCard, type Choice } from '../lesson/so-far-cards';
import { loadListing, type Piece, type Row, type Suspect } from '../lesson/so-far-listing';
import { messageOf } from '../shared/format';
import { editedCells, holdsWork, markOriginal, type Notebook } from '../storage/notebooks';
import {
  onProgressChange,
  preferOurs,
  readProgress,
  recordSolution,
  type Solution,
} from '../storage/progress';
import { savedPass } from '../storage/solutions';
import { confirmAction } from '../ui/dialog';
import { CellActions } from './cell-actions';
import { hasTag, type Outcome } from './executor';
import { callPython } from './python-calls';

const RUN_AGAIN = 'Run the cells again from the top to use it.';

const sourceOf = (cell: Cell): string => cell.model.sharedModel.getSource();
const footerOf = (cell: Cell) => cell.node.querySelector('.jp-CellFooter');

const solutionOf = (cell: Cell): string | undefined =>
  (cell.model.getMetadata('looplab') as { exercise?: { solution?: string } } | undefined)?.exercise
    ?.solution;

export class OwnCode {
  private listing: Promise<Piece[]> | undefined;
  private turn: Promise<void> = Promise.resolve();
  private cell: Cell | undefined;
  private version: string | undefined;
  private readonly card = new PiecesCard();
  private readonly suspects = new SuspectsCard();

  constructor(
    private readonly panel: NotebookPanel,
    /** The sources that this Python has run, oldest first. */
    private readonly ran: ReadonlySet<string>,
    closed: AbortSignal,
  ) {
    this.card.onChoose = (row, choice) => this.choose(row, choice);
    let known = JSON.stringify(readProgress().solutions);
    onProgressChange(() => {
      const before = known;
      known = JSON.stringify(readProgress().solutions);
      if (known !== before) void this.swap();
    }, closed);
    // Later, so that a reset or an update has put in all of its cells and metadata.
    panel.context.model.cells.changed.connect(() => queueMicrotask(() => this.findCell()));
    this.findCell();
  }

  async beforeRun(): Promise<void> {
    await this.turn;
  }

  async afterRun(cell: Cell, { source, passed, failed, raised }: Outcome): Promise<void> {
    if (cell === this.cell && this.card.data) this.card.data = { ...this.card.data, status: '' };
    if (cell.node.contains(this.suspects)) this.suspects.remove();
    if (!this.isOurSolution(cell, source)) {
      for (const exercise of passed) await this.keep(exercise, [...this.ran]);
    }
    if ((failed || raised) && this.card.data?.rows.length) await this.nameSuspects(cell, raised);
  }

  /** Trying our solution in a cell of its own must not cost them theirs. */
  private isOurSolution(cell: Cell, source: string): boolean {
    const solutions = this.panel.content.widgets.flatMap((each) => solutionOf(each)?.trim() ?? []);
    return !solutionOf(cell) && solutions.some((ours) => ours && source.startsWith(ours));
  }

  private get notebook(): Notebook {
    return this.panel.context.model.toJSON() as unknown as Notebook;
  }

  private pieces(): Promise<Piece[]> {
    this.listing ??= loadListing().then(({ pieces }) => pieces);
    this.listing.catch(() => (this.listing = undefined));
    return this.listing;
  }

  private call<T>(name: string, parameters: object): Promise<T> {
    return callPython<T>(this.panel.sessionContext, name, parameters);
  }

  private async keep(exercise: string, cells: string[]): Promise<void> {
    const names = (await this.pieces()).filter((p) => p.exercise === exercise).map((p) => p.name);
    if (names.length === 0) return;
    recordSolution(exercise, await this.call<Solution>('passed_code', { cells, names }));
  }

  /** Their code goes in by itself only where the cell has just come from the course. */
  private findCell(): void {
    if (this.panel.isDisposed) return;
    const cell = this.panel.content.widgets.find((each) => hasTag(each, 'so-far'));
    if (cell === this.cell) return;
    const { notebook } = this;
    const version = notebook.metadata.looplab?.hash;
    const justUpdated = this.cell !== undefined && version !== this.version;
    [this.cell, this.version] = [cell, version];
    if (!cell) return;
    const { fresh, ...rest } = (cell.model.getMetadata('looplab') ?? {}) as { fresh?: boolean };
    if (fresh) cell.model.setMetadata('looplab', rest);
    const hasRun = notebook.cells.some(({ outputs }) => outputs?.length);
    const isNew = !hasRun && (fresh || justUpdated || !holdsWork(notebook));
    void this.swap(isNew ? 'preferred' : {});
  }

  private swap(use: Record<string, Choice> | 'preferred' = {}): Promise<void> {
    this.turn = this.turn
      .then(() => this.swapNow(use))
      .catch((error: unknown) => {
        const reason = messageOf(error);
        const status = `Your own code could not be looked up, so this cell is as it was. ${reason}`;
        return this.show(this.card.data?.rows ?? [], status);
      });
    return this.turn;
  }

  private async swapNow(asked: Record<string, Choice> | 'preferred'): Promise<void> {
    const { cell } = this;
    if (!cell) return;
    const pieces = await this.pieces();
    for (const { exercise, lesson } of pieces) {
      const { passed, solutions } = readProgress();
      const cells =
        passed[exercise] && !solutions?.[exercise] && (await savedPass(lesson, exercise));
      if (cells) await this.keep(exercise, cells);
    }
    const { solutions } = readProgress();
    if (!solutions) return;
    const isTheirs = ({ exercise, withheld }: Piece) => withheld || !solutions[exercise]?.ours;
    const preferred = pieces.filter(isTheirs).map(({ exercise }) => [exercise, 'yours'] as const);
    const use = asked === 'preferred' ? Object.fromEntries(preferred) : asked;
    const source = sourceOf(cell);
    const others = this.panel.content.widgets.filter((c) => c !== cell && c.model.type === 'code');
    const request = { source, cells: others.map(sourceOf), pieces, solutions, use };
    const result = await this.call<{ source: string; rows: Row[] }>('swap', request);
    if (cell.isDisposed) return;
    if (sourceOf(cell) !== source) return this.swapNow(asked); // They typed in it meanwhile.
    if (result.source !== source) this.write(cell, result.source);
    const isStale = this.ran.size > 0 && [...this.ran].at(-1) !== result.source;
    const mustRun = (result.source !== source && isStale) || this.card.data?.status === RUN_AGAIN;
    await this.show(result.rows, mustRun ? RUN_AGAIN : '');
  }

  /** A swap is not an edit, which would hold back the course's updates. */
  private write(cell: Cell, source: string): void {
    const wasEdited = editedCells(this.notebook).some(({ id }) => id === cell.model.id);
    cell.model.sharedModel.setSource(source);
    const { looplab } = this.notebook.metadata;
    if (wasEdited || !looplab?.original) return;
    const mark = markOriginal(this.notebook).metadata.looplab?.original?.[cell.model.id];
    const original = { ...looplab.original, [cell.model.id]: mark };
    this.panel.context.model.setMetadata('looplab', { ...looplab, original });
  }

  private async show(rows: Row[], status: string): Promise<void> {
    const data = { rows, status };
    if (JSON.stringify(data) !== JSON.stringify(this.card.data)) this.card.data = data;
    await this.cell?.ready;
    const footer = this.cell && footerOf(this.cell);
    if (rows.length === 0 && !status) this.card.remove();
    else if (footer && !footer.contains(this.card)) footer.append(this.card);
  }

  /** False if the learner thought better of it. */
  private async choose({ exercise, name }: Row | Suspect, choice: Choice): Promise<boolean> {
    await this.swap(); // They may have edited the cell since the card was drawn.
    const rows = this.card.data?.rows ?? [];
    if (rows.some((row) => row.exercise === exercise && row.state === 'edited')) {
      const text = 'The version in this cell is not the one that last passed, so it will be lost.';
      if (!(await confirmAction(`Replace ${name} here?`, text, 'Replace it'))) return false;
    }
    preferOurs(exercise, choice === 'ours');
    await this.swap({ [exercise]: choice });
    this.card.focusOn(name);
    return true;
  }

  private async nameSuspects(cell: Cell, raised: boolean): Promise<void> {
    const request = { ran: [...this.ran], pieces: await this.pieces(), raised };
    this.suspects.data = await this.call<Suspect[]>('suspects', request);
    this.suspects.onUseOurs = async (suspect) => {
      if (!(await this.choose(suspect, 'ours'))) return;
      this.suspects.remove();
      const { widgets } = this.panel.content;
      const actions = new CellActions(this.panel);
      actions.select(cell);
      await actions.run(widgets.slice(0, widgets.indexOf(cell) + 1));
    };
    if (this.suspects.data.length > 0) footerOf(cell)?.prepend(this.suspects);
    else this.suspects.remove();
  }
}
