/** Play, step, scrub and speed, over two lanes: the model's steps and the program's. */

import { number } from '../shared/format';
import { button, h } from '../ui/dom';
import { icon, type IconName } from './icons';
import type { Player } from './player';
import { actorOf, phaseOf, sentence, toneOf } from './roles';
import type { Run } from './run';

const MAX_MARKS = 48;

export class Controls {
  readonly element: HTMLElement;
  private readonly play: HTMLButtonElement;
  private readonly back: HTMLButtonElement;
  private readonly forward: HTMLButtonElement;
  private readonly speed: HTMLButtonElement;
  private readonly stop: HTMLButtonElement;
  private readonly save: HTMLButtonElement;
  private readonly more: HTMLButtonElement;
  private readonly slider: HTMLInputElement;
  private readonly marks = h('div', { class: 'marks' });
  private readonly position = h('span', { class: 'position', 'aria-hidden': 'true' });

  constructor(
    private readonly player: Player,
    actions: { stop: () => void; save: () => void; toggleDetails: () => void },
  ) {
    this.play = iconButton('play', 'Play', () => (player.playing ? player.pause() : player.play()));
    this.back = iconButton('back', 'Previous step', () => player.go(player.at - 1));
    this.forward = iconButton('forward', 'Next step', () => player.go(player.at + 1));
    this.speed = h('button', { class: 'speed', title: 'Speed', onclick: () => player.nextSpeed() });
    this.stop = button([icon('stop'), 'Stop'], actions.stop, 'stop');
    this.save = iconButton('save', 'Save as an HTML file', actions.save);
    this.more = button(['Details', icon('down')], actions.toggleDetails, 'more');
    this.slider = h('input', {
      type: 'range',
      min: 1,
      'aria-label': 'Step',
      oninput: () => player.go(this.slider.valueAsNumber - 1),
    });
    this.element = h(
      'div',
      { class: 'controls', onkeydown: (event: KeyboardEvent) => this.onKey(event) },
      this.play,
      this.back,
      this.forward,
      h(
        'div',
        { class: 'timeline' },
        h(
          'div',
          { class: 'lanes', 'aria-hidden': 'true' },
          h('span', { 'data-tone': 'model' }, 'model'),
          h('span', { 'data-tone': 'program' }, 'program'),
        ),
        h('div', { class: 'strip' }, this.marks, this.slider),
      ),
      this.position,
      this.speed,
      this.stop,
      this.save,
      this.more,
    );
  }

  show(run: Run, running: boolean, expanded: boolean): void {
    const { at, playing, atEnd, speed } = this.player;
    const total = run.steps.length;
    const label = playing ? 'Pause' : 'Play';
    if (this.play.title !== label) {
      this.play.title = this.play.ariaLabel = label;
      this.play.replaceChildren(icon(playing ? 'pause' : 'play'));
    }
    // Not `disabled`, which would throw a keyboard user's focus out of the viewer.
    this.back.ariaDisabled = String(at === 0);
    this.forward.ariaDisabled = String(atEnd);
    this.speed.textContent = `${speed}×`;
    this.speed.ariaLabel = `Speed: ${speed}×`;
    if (!running && this.stop.matches(':focus')) this.play.focus();
    this.stop.hidden = !running;
    this.speed.hidden = this.save.hidden = running;
    this.more.ariaExpanded = String(expanded);
    this.slider.max = String(total);
    this.slider.value = String(at + 1);
    this.slider.ariaValueText = `Step ${at + 1} of ${total}. ${sentence(run.steps[at])}`;
    this.position.textContent = `${number(at + 1)} / ${number(total)}`;
    this.showMarks(run, at);
  }

  /** A long run shares each mark among several steps: there, a failure or the current one wins. */
  private showMarks({ steps }: Run, at: number): void {
    const count = Math.min(steps.length, MAX_MARKS);
    const start = (mark: number) => Math.floor((mark * steps.length) / count);
    const marks = Array.from({ length: count }, (_, mark) => {
      const state = at < start(mark) ? 'ahead' : at < start(mark + 1) ? 'current' : 'past';
      const shared = state === 'current' ? [steps[at]] : steps.slice(start(mark), start(mark + 1));
      const lanes = [true, false].map((ofModel) => {
        const inLane = shared.filter((step) => (actorOf(step) === 'model') === ofModel);
        const shown = inLane.find((step) => step.failed) ?? inLane.find(phaseOf) ?? inLane.at(0);
        return h('i', { 'data-tone': shown && toneOf(shown) });
      });
      return h('span', { class: state }, lanes);
    });
    this.element.style.setProperty('--marks', String(count));
    this.marks.replaceChildren(...marks);
  }

  private onKey(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { at } = this.player;
    const moves: Partial<Record<string, number>> = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      Home: 0,
      End: Infinity,
    };
    const to = moves[event.key];
    if (to !== undefined) this.player.go(to);
    else if (event.key === ' ' && event.target === this.slider) this.play.click();
    else return;
    event.preventDefault();
  }
}

function iconButton(name: IconName, label: string, onclick: () => void): HTMLButtonElement {
  return h('button', { class: name, title: label, 'aria-label': label, onclick }, icon(name));
}
