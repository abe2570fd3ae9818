/** User, program, model and tools, with the part that acts in the current step lit. */

import { counted } from '../shared/format';
import { h } from '../ui/dom';
import { icon } from './icons';
import { actorOf, arrowOf, phaseOf, PHASES, type Actor, type Arrow } from './roles';
import type { Run } from './run';

const MAX_PIPS = 12;
const NAMES: Record<Actor, string> = {
  user: 'User',
  program: 'Your program',
  model: 'Model',
  tool: 'Tools',
};
const ANSWERED_BY = new Map([
  ['practice', 'simulator'],
  ['tab', 'in this tab'],
  ['human', 'you'],
  ['script', 'scripted'],
]);

export class Diagram {
  private readonly pips = h('span', { class: 'pips' });
  private readonly count = h('span', { class: 'count' });
  private readonly answeredBy = h('small');
  readonly element = h(
    'div',
    { class: 'diagram', role: 'img' },
    h('div', { class: 'yours' }),
    node('user'),
    h('div', { class: 'link to-user' }, arrow('say'), arrow('answer')),
    node('program', h('span', { class: 'list' }, this.pips, this.count)),
    h('div', { class: 'link to-model' }, arrow('call'), arrow('read')),
    node('model', this.answeredBy),
    h('div', { class: 'link to-tools' }, arrow('execute'), arrow('observe')),
    node('tool'),
  );

  show(run: Run, at: number, waiting: boolean): void {
    const step = run.steps[at];
    const actor = actorOf(step);
    const lit = arrowOf(step);
    const used = new Set<string>(run.steps.map(actorOf)).add('program');
    if (run.trace.lists.length) used.add('model');
    if (run.trace.calls.some((call) => run.field(call, 'tools'))) used.add('tool');
    for (const part of this.element.querySelectorAll<HTMLElement>('[data-part]')) {
      const name = part.dataset.part ?? '';
      part.classList.toggle('lit', name === actor || name === lit);
      part.classList.toggle('unused', name in NAMES && !used.has(name));
    }
    this.element.classList.toggle('failed', Boolean(step.failed));
    this.element.classList.toggle('waiting', waiting);
    const held = this.showList(run, at);
    const phase = phaseOf(step) ? ` Phase: ${lit}.` : '';
    this.element.ariaLabel =
      'Diagram: your program stands between the user, the model and the tools. ' +
      `Active: ${NAMES[actor]}.${phase} The list holds ${held}.`;
  }

  private showList(run: Run, at: number): string {
    const call = run.latestModelCall(at);
    const all = call === undefined ? [] : run.entries(call, at);
    const entries = all.filter(({ change }) => change !== 'dropped');
    const sent = entries.filter(({ change }) => change !== 'reply').length;
    this.pips.replaceChildren(
      ...entries
        .slice(-MAX_PIPS)
        .map(({ ref, change }) => h('i', { class: change, 'data-tone': run.message(ref).author })),
    );
    this.count.textContent = sent ? counted(sent, 'message') : 'no messages';
    const answering = run.trace.calls[call ?? 0] as { by: string } | undefined;
    this.answeredBy.textContent = ANSWERED_BY.get(answering?.by ?? '') ?? '';
    return this.count.textContent;
  }
}

function node(actor: Actor, extra?: HTMLElement): HTMLElement {
  const attributes = { class: `node ${actor}`, 'data-part': actor, 'data-tone': actor };
  return h(
    'div',
    attributes,
    h('span', { class: 'badge' }, icon(actor)),
    h('b', null, NAMES[actor]),
    extra,
  );
}

function arrow(name: Arrow): HTMLElement {
  const label = PHASES.includes(name) && h('span', null, name);
  return h('div', { class: `arrow ${name}`, 'data-part': name }, h('i'), label);
}
