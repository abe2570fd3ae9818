/** The learner's code, with the line of the current step lit, and the lines that led to it. */

import { AS_WRITTEN, h } from '../../ui/dom';
import type { Source, Step } from '../format';
import { toneOf } from '../roles';
import type { Run } from '../run';
import { type View, remark, revealMarked, scrolling, section } from './view';

export function codePanel({ run, at }: View): HTMLElement {
  const step = run.steps[at];
  const frames = (step.at ?? []).map(([index, line]) => ({
    source: run.trace.sources[index],
    line,
  }));
  if (!frames.length) {
    const why = step.inferred
      ? 'This step was inferred, so its line is not known. Call trace("tool", ...) to mark it.'
      : 'No line of your code belongs to this step.';
    return section('code', 'Your code', null, remark(why));
  }
  const place = h('div');
  const open = (chosen: number) => {
    const { source, line } = frames[chosen];
    crumbs.forEach((crumb, depth) => (crumb.ariaPressed = String(depth === chosen)));
    const where = `Line ${line} of ${source.here ? 'this cell' : 'an earlier cell'}${meaning(step)}`;
    place.replaceChildren(listing(source, line), remark(where));
    if (place.isConnected) revealMarked(place);
  };
  const crumbs = frames.map(({ source }, depth) =>
    h(
      'button',
      { onclick: () => open(depth), ...AS_WRITTEN },
      source.name ? `${source.name}()` : 'cell',
    ),
  );
  open(mostTelling(run, step));
  const path = h(
    'div',
    { class: 'crumbs', role: 'group', 'aria-label': 'What called what' },
    [...crumbs].reverse(),
  );
  const panel = section('code', 'Your code', null, frames.length > 1 && path, place);
  panel.dataset.tone = toneOf(step);
  return panel;
}

/** Every call passes through the same helper, so the agent's loop or this cell says more. */
function mostTelling({ steps, trace }: Run, step: Step): number {
  if (step.kind || step.store || step.type === 'error') return 0;
  const loops = new Set(
    steps.filter((each) => each.type === 'observe' && !each.late).map((each) => each.at?.[0]?.[0]),
  );
  const rank = ([index]: [number, number]): number => {
    const { text, here, name } = trace.sources[index];
    return text === null ? 0 : loops.has(index) ? 3 : here && name ? 2 : 1;
  };
  const ranks = (step.at ?? []).map(rank);
  return ranks.indexOf(Math.max(...ranks));
}

function meaning(step: Step): string {
  if (step.inferred && step.at?.length === 1) return ': the function with this tool’s name';
  return step.late ? ', where the list was next sent' : '';
}

function listing(source: Source, current: number): HTMLElement {
  if (source.text === null)
    return remark('Hidden here, because you write this code in the lesson.');
  const lines = source.text.split('\n').map((text, index) => {
    const lit = source.first + index === current;
    const attributes = { class: 'line', 'aria-current': lit && 'step', 'data-reveal': lit };
    const number = h('i', { 'aria-hidden': 'true' }, source.first + index);
    return h('span', attributes, number, h('span', null, text, '\n'));
  });
  return scrolling('Code', h('pre', { class: 'lines' }, lines));
}
