/** The line at the foot of the page that shows what the model is doing. */

import { button, h } from '../../ui/dom';
import type { Progress } from '../protocol';
import styles from './status.css';

export function describeProgress(progress: Progress, tokensPerSecond = 0): string {
  switch (progress.stage) {
    case 'waiting':
      return 'Waiting for the model';
    case 'loading':
      return `Loading into memory: ${Math.floor((100 * progress.done) / progress.total)}%`;
    case 'reading':
      return `Reading the prompt: ${progress.done} of ${progress.total} tokens`;
    case 'embedding':
      return `Embedding: ${progress.done} of ${progress.total} texts`;
    case 'writing': {
      const speed = tokensPerSecond
        ? `, ${Number(tokensPerSecond.toPrecision(2))} tokens a second`
        : '';
      return `Writing: token ${progress.done}${speed}`;
    }
  }
}

let current: StatusLine | undefined;

/** Each job has one, and the job that is getting on is the one that shows. */
export class StatusLine {
  readonly #host = h('looplab-model-status');
  readonly #words = h('span');
  readonly #bar = h('progress', { 'aria-label': "The model's progress" });
  #firstToken = 0;

  constructor(
    title: string,
    stop: () => void,
    private readonly signal: AbortSignal,
  ) {
    const line = h(
      'section',
      { 'aria-label': 'The model in this tab' },
      h('p', null, h('b', null, title), ' ', this.#words),
      button('Stop', stop, 'button small'),
      this.#bar,
    );
    this.#host.attachShadow({ mode: 'open' }).append(h('style', null, styles), line);
    signal.addEventListener('abort', () => this.remove());
    this.show({ type: 'progress', stage: 'waiting' });
  }

  show(progress: Progress): void {
    if (this.signal.aborted || (progress.stage === 'waiting' && current)) return;
    let speed = 0;
    if (progress.stage === 'writing') {
      if (progress.done === 1) this.#firstToken = performance.now();
      else speed = (1000 * (progress.done - 1)) / (performance.now() - this.#firstToken);
    }
    this.#words.textContent = describeProgress(progress, speed);
    if ('total' in progress) this.#bar.value = progress.done / progress.total;
    else this.#bar.removeAttribute('value');
    StatusLine.#display(this);
  }

  remove(): void {
    this.#host.remove();
    if (current === this) current = undefined;
  }

  static #display(line: StatusLine): void {
    if (current === line) return;
    current?.remove();
    current = line;
    document.body.append(line.#host);
  }
}
