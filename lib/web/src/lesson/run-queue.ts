/**
 * Cells wait their turn here, not in the kernel. So a cell run while Python starts is not lost,
 * and Stop or an error drops the waiting cells without marking any of them as failed.
 */

export type RunState = 'idle' | 'waiting' | 'running' | 'done' | 'error';

export interface Job<Cell> {
  cell: Cell;
  /** It waits for a person, so it runs only when asked for by itself. */
  interactive: boolean;
  /** The cells after it still run if it raises. */
  mayRaise: boolean;
  /** False if the cell was cut short. Rejects if it raised. */
  run(): Promise<boolean>;
}

interface Entry<Cell> extends Job<Cell> {
  /** Cells asked for in one go, as by Run All, share a batch. */
  batch: Cell[];
  settle(outcome: Promise<boolean> | boolean): void;
}

export class RunQueue<Cell extends object> {
  private waiting: Entry<Cell>[] = [];
  private running: Entry<Cell> | undefined;
  private batch: Cell[] | undefined;
  private pythonIsUp = false;
  private outcomes = new WeakMap<Cell, RunState>();
  private readonly listeners = new Set<() => void>();

  get busy(): boolean {
    return this.running !== undefined || this.waiting.length > 0;
  }

  stateOf(cell: Cell): RunState {
    if (this.running?.cell === cell) return 'running';
    if (this.waiting.some((entry) => entry.cell === cell)) return 'waiting';
    return this.outcomes.get(cell) ?? 'idle';
  }

  onChange(listener: () => void, until?: AbortSignal): void {
    this.listeners.add(listener);
    until?.addEventListener('abort', () => this.listeners.delete(listener));
  }

  /** Tells the queue of a cell that needs no Python, since it counts towards the batch. */
  pass(cell: Cell): Cell[] {
    if (!this.batch) {
      this.batch = [];
      queueMicrotask(() => this.closeBatch());
    }
    this.batch.push(cell);
    return this.batch;
  }

  /** Resolves when the cell has had its turn: false if it was dropped or cut short. */
  add(job: Job<Cell>): Promise<boolean> {
    const batch = this.pass(job.cell);
    // An impatient second click while Python starts must not run the cell twice.
    this.drop(({ cell }) => cell === job.cell, false);
    return new Promise((settle) => this.waiting.push({ ...job, batch, settle }));
  }

  /** Drops every waiting cell. Ending the running one is the kernel's job. */
  stop(): void {
    this.drop(() => true, false);
    this.announce();
  }

  /** Python can take cells now. */
  open(): void {
    this.pythonIsUp = true;
    void this.drain();
  }

  /** Python is starting afresh, so nothing counts as run any more. */
  close(): void {
    this.pythonIsUp = false;
    this.running = undefined;
    this.outcomes = new WeakMap();
    this.stop();
  }

  private closeBatch(): void {
    this.batch = undefined;
    this.drop(({ interactive, batch }) => interactive && batch.length > 1, true);
    this.announce();
    void this.drain();
  }

  private drop(matches: (entry: Entry<Cell>) => boolean, result: boolean): void {
    for (const entry of this.waiting.filter(matches)) entry.settle(result);
    this.waiting = this.waiting.filter((entry) => !matches(entry));
  }

  private async drain(): Promise<void> {
    while (this.pythonIsUp && !this.running && !this.batch && this.waiting.length > 0) {
      await this.take(this.waiting[0]);
    }
  }

  private async take(entry: Entry<Cell>): Promise<void> {
    const { outcomes } = this;
    this.running = this.waiting.shift();
    this.announce();
    const result = entry.run();
    const state = await result.then<RunState, RunState>(
      (ran) => (ran ? 'done' : 'idle'),
      () => 'error',
    );
    outcomes.set(entry.cell, state);
    if (this.running === entry) this.running = undefined;
    const goOn = state === 'done' || (state === 'error' && entry.mayRaise);
    entry.settle(goOn || result);
    if (!goOn) this.drop(({ batch }) => batch === entry.batch, false);
    this.announce();
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }
}
