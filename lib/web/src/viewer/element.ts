/** `<looplab-trace>`: draws a trace, given as the `trace` property or as a JSON child script. */

import { parseJson } from '../shared/json';
import { h } from '../ui/dom';
import { caption } from './caption';
import { CaseTable, firstToSee } from './case-table';
import { type Trial, excerpt, trialsOf } from './cases';
import { Controls } from './controls';
import { Details } from './details';
import { Diagram } from './diagram';
import type { Trace } from './format';
import { Player } from './player';
import { remember } from './recent';
import { Run } from './run';
import styles from './styles/viewer.css';
import { DAMAGED, readTrace } from './validate';

class TraceElement extends HTMLElement {
  static readonly observedAttributes = ['ended', 'expanded'];

  private given: unknown;
  private whole: Trace | undefined;
  private trials: Trial[] = [];
  /** The first step of the run that the reader chose from an eval's table. */
  private chosen: number | 'whole' | undefined;
  /** What the diagram shows: the whole trace, or one of its runs. */
  private run: Run | undefined;
  private visibility: IntersectionObserver | undefined;
  private readonly player = new Player(() => this.draw());
  private readonly table = new CaseTable((trial) => {
    this.chosen = trial?.steps[0] ?? 'whole';
    this.showChosen();
  });
  private readonly diagram = new Diagram();
  private readonly details = new Details((step) => this.player.go(step));
  private readonly controls = new Controls(this.player, {
    stop: () => this.dispatchEvent(new Event('looplab-stop', { bubbles: true, composed: true })),
    save: () => void this.save(),
    toggleDetails: () => this.toggleAttribute('expanded'),
  });
  private readonly caption = h('div', { class: 'caption' });
  private readonly problem = h('p', { class: 'problem', role: 'status', hidden: true });
  private readonly viewer = h(
    'div',
    { class: 'viewer', role: 'group', 'aria-label': 'Trace of this run', hidden: true },
    this.table.element,
    this.diagram.element,
    this.caption,
    this.controls.element,
    this.details.element,
  );

  constructor() {
    super();
    this.attachShadow({ mode: 'open' }).append(h('style', null, styles), this.problem, this.viewer);
    this.viewer.addEventListener('keydown', keepFromNotebook);
    for (const type of ['pointerdown', 'focusin']) {
      this.viewer.addEventListener(type, () => this.endAutoplay());
    }
  }

  get trace(): unknown {
    return this.given;
  }

  set trace(value: unknown) {
    this.given = value;
    this.load(value);
  }

  private load(value: unknown): void {
    const trace = readTrace(value);
    if (typeof trace === 'string') return this.refuse(trace);
    if (!trace.steps.length) return this.refuse('Nothing was recorded in this run.');
    if (trace.id !== this.whole?.id) this.chosen = undefined;
    this.whole = trace;
    this.trials = trialsOf(trace);
    remember(trace);
    this.showChosen();
    this.startAutoplay();
  }

  private showChosen(): void {
    const { whole, trials, chosen } = this;
    if (!whole) return;
    // A cell that is still running, or that broke off, is shown whole, with its Stop or its error.
    const trial =
      chosen === undefined && whole.status === 'done'
        ? firstToSee(trials)
        : trials.find(({ steps }) => steps.some((step) => step === chosen));
    const trace = trial ? excerpt(whole, trial) : whole;
    this.table.show(trials, trial, whole.omitted > 0);
    const isNew = trace.id !== this.run?.trace.id;
    this.player.resize(trace.steps.length, isNew);
    this.run = new Run(trace);
    // The table has given the grade, so a run opens on the answer that earned it.
    if (isNew && trial?.verdict) this.player.go(trace.steps.length - 2);
    else this.draw();
  }

  private async save(): Promise<void> {
    try {
      const { saveRun } = await import('./save');
      if (this.whole) await saveRun(this.whole);
      this.problem.hidden = true;
    } catch (error) {
      this.problem.textContent = `The run was not saved. ${String(error)}`;
      this.problem.hidden = false;
    }
  }

  connectedCallback(): void {
    // A value set before the element was defined hides the accessor above.
    if (Object.hasOwn(this, 'trace')) {
      const early = this.trace;
      Reflect.deleteProperty(this, 'trace');
      this.trace = early;
    }
    if (document.readyState === 'loading') {
      document.addEventListener('DOMContentLoaded', () => this.readChild(), { once: true });
    } else {
      this.readChild();
    }
    this.startAutoplay();
  }

  disconnectedCallback(): void {
    this.endAutoplay();
    this.player.pause();
  }

  attributeChangedCallback(): void {
    this.draw();
  }

  private readChild(): void {
    const script = this.querySelector('script[type="application/json"]');
    if (script && this.given === undefined)
      this.trace = parseJson(script.textContent ?? '') ?? null;
  }

  private refuse(message: string): void {
    this.run = this.whole = undefined;
    this.player.pause();
    this.problem.textContent = message;
    this.problem.hidden = false;
    this.viewer.hidden = true;
  }

  private draw(): void {
    const { run } = this;
    if (!run) return;
    const { at, atEnd, playing } = this.player;
    const unended = run.trace.status === 'running';
    const running = this.whole?.status === 'running' && !this.hasAttribute('ended');
    const expanded = this.hasAttribute('expanded');
    this.problem.hidden = true;
    this.viewer.hidden = false;
    this.viewer.dataset.status = unended && !running ? 'unfinished' : run.trace.status;
    // Speaks when a button moves the step; the slider speaks for itself, and a live run is too fast.
    const byButton = this.shadowRoot?.activeElement instanceof HTMLButtonElement;
    this.caption.ariaLive = byButton && !(running && atEnd && !playing) ? 'polite' : 'off';
    try {
      this.diagram.show(run, at, running && atEnd && run.steps[at].type === 'request');
      const next = caption(run, at, unended && !running);
      if (!next.isEqualNode(this.caption.firstChild)) this.caption.replaceChildren(next);
      this.controls.show(run, running, expanded);
      this.details.show(run, at, expanded);
    } catch (error) {
      console.error(error);
      this.refuse(DAMAGED);
    }
  }

  /** Plays over and over while on screen, until the reader takes over. */
  private startAutoplay(): void {
    if (this.visibility || !this.run || !this.isConnected || !this.hasAttribute('autoplay')) return;
    if (matchMedia('(prefers-reduced-motion: reduce)').matches) return;
    this.player.repeats = true;
    this.player.go(0);
    this.visibility = new IntersectionObserver((entries) => {
      if (entries.at(-1)?.isIntersecting) this.player.play();
      else this.player.pause();
    });
    this.visibility.observe(this);
  }

  private endAutoplay(): void {
    this.visibility?.disconnect();
    this.visibility = undefined;
    this.player.repeats = false;
  }
}

/** A notebook has its own meaning for arrows, Enter and plain letters. Shift+Enter stays its. */
function keepFromNotebook(event: KeyboardEvent): void {
  const modified = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
  if (!modified && event.key !== 'Escape') event.stopPropagation();
}

customElements.define('looplab-trace', TraceElement);

declare global {
  interface HTMLElementTagNameMap {
    'looplab-trace': TraceElement;
  }
}
