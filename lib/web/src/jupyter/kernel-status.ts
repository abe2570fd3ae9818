/** Follows Python from starting to ready, and finds out why when it does not get there. */

import type { ISessionContext } from '@jupyterlab/apputils';

import { keepSpareWorker } from '../boot/spare-worker';
import * as conditions from '../lesson/browser-notices';
import type { PythonState } from '../lesson/header';
import { endpointReady } from '../model/settings';
import type { Lesson } from '../shared/site';
import { hideNotice } from '../ui/notices';
import { queue } from './executor';

/** JupyterLite reports no failure to start, so a long wait is the only sign of one. */
const LOOK_FOR_PROBLEMS_MS = 8_000;
const SLOW_START_MS = 90_000;
/** Starting a second Python takes a core for a second or two, so it waits for a pause. */
const SPARE_AFTER_START_MS = 1500;
const SPARE_AFTER_RUN_MS = 300;

export class Python {
  private phase: 'starting' | 'up' | 'failed' = 'starting';
  private timers: number[] = [];
  private readonly listeners: (() => void)[] = [];

  constructor(
    private readonly session: ISessionContext,
    private readonly lesson: Lesson | undefined,
    private readonly life: AbortSignal,
  ) {
    this.begin();
    if (!conditions.nameConditionsAtStart(lesson)) this.enter('failed');
    session.statusChanged.connect((_, status) => {
      if (status === 'restarting' || status === 'autorestarting') this.begin();
      else if (status === 'idle' && this.phase !== 'up') this.started();
    });
    queue.onChange(() => {
      if (this.phase === 'failed' && queue.busy) queue.stop();
      if (this.phase === 'up') this.startSpareWhenIdle(SPARE_AFTER_RUN_MS);
      this.announce();
    }, life);
    life.addEventListener('abort', () => this.clearTimers());
  }

  get state(): PythonState {
    if (this.phase !== 'up') return this.phase;
    return queue.busy ? 'busy' : 'ready';
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  async restart(): Promise<void> {
    await this.session.ready;
    await this.session.restartKernel();
  }

  private begin(): void {
    this.enter('starting');
    queue.close();
    const stillStarting = (): boolean => this.phase === 'starting' && !this.life.aborted;
    const look = async (): Promise<void> => {
      if (await conditions.nameRuntimeProblem(this.lesson, stillStarting)) this.enter('failed');
    };
    const lookAgain = async (): Promise<void> => {
      await look();
      if (stillStarting()) conditions.nameSlowStart(this.lesson);
    };
    this.timers = [
      window.setTimeout(() => void look(), LOOK_FOR_PROBLEMS_MS),
      window.setTimeout(() => void lookAgain(), SLOW_START_MS),
    ];
  }

  private started(): void {
    this.enter('up');
    hideNotice('runtime');
    // Python asks which model to use at the start of every cell.
    void endpointReady().then(() => this.phase === 'up' && queue.open());
    void conditions.nameConditionsOnceReady();
    this.startSpareWhenIdle(SPARE_AFTER_START_MS);
  }

  private startSpareWhenIdle(delay: number): void {
    this.clearTimers();
    if (!queue.busy) this.timers = [window.setTimeout(keepSpareWorker, delay)];
  }

  private clearTimers(): void {
    this.timers.forEach((timer) => clearTimeout(timer));
  }

  private enter(phase: typeof this.phase): void {
    this.clearTimers();
    this.phase = phase;
    if (phase === 'failed') queue.stop();
    this.announce();
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }
}
