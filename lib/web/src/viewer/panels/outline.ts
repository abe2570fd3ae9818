/** Every step as text, nested by span, conversation and sub-agent. */

import { counted } from '../../shared/format';
import { h, type Child } from '../../ui/dom';
import { tag } from '../caption';
import type { Group } from '../format';
import { toneOf } from '../roles';
import { fold, remark, revealMarked, scrolling, type View } from './view';

// Up to this many steps every group starts open; beyond it, only those with the current step.
const ALL_OPEN = 40;

interface Branch {
  label: string;
  steps: number[];
  children: (Branch | number)[];
  branches: Map<Group, Branch>;
}

const branch = (label: string): Branch => ({ label, steps: [], children: [], branches: new Map() });

export function outlinePanel(view: View): Child {
  const { steps, omitted } = view.run.trace;
  const root = branch('');
  steps.forEach((step, index) => {
    let here = root;
    for (const group of view.run.groups(step)) {
      const inner = here.branches.get(group) ?? branch(group.label);
      if (!inner.steps.length) here.children.push(inner);
      here.branches.set(group, inner);
      inner.steps.push(index);
      here = inner;
    }
    here.children.push(index);
  });
  return h(
    'div',
    { class: 'outline' },
    scrolling('All steps', drawBranch(view, root)),
    omitted > 0 && remark(`${counted(omitted, 'later event')} did not fit in the trace.`),
  );
}

function drawBranch(view: View, { children }: Branch): HTMLElement {
  const item = (child: Branch | number) =>
    h('li', null, typeof child === 'number' ? drawStep(view, child) : drawGroup(view, child));
  return h('ol', null, children.map(item));
}

function drawGroup(view: View, group: Branch): HTMLElement {
  const steps = group.steps.map((index) => view.run.steps[index]);
  const summary = [
    h('b', null, group.label),
    ` · ${counted(steps.length, 'step')} · `,
    steps.some((step) => step.failed) && [tag('failed', 'bad'), ' '],
    steps.find((step) => step.detail)?.detail,
  ];
  const open = view.run.steps.length <= ALL_OPEN || group.steps.includes(view.at);
  return fold(summary, open, () => drawBranch(view, group));
}

function drawStep({ run, go }: View, index: number): HTMLElement {
  const step = run.steps[index];
  return h(
    'button',
    { class: 'step', 'data-step': index, 'data-tone': toneOf(step), onclick: () => go(index) },
    h('i', null, index + 1),
    h(
      'span',
      null,
      step.type === 'note' && [tag(step.kind), ' '],
      step.text,
      step.detail && [': ', h('q', null, step.detail)],
      step.result && [' → ', h('q', null, step.result)],
      step.inferred && [' ', tag('inferred')],
      step.failed && [' ', tag('failed', 'bad')],
    ),
  );
}

/** Moves the highlight without redrawing, so that a keyboard user keeps their place. */
export function markCurrentStep(panel: HTMLElement, { at }: View): void {
  const before = panel.querySelector('[aria-current]');
  const now = panel.querySelector(`[data-step="${at}"]`);
  if (before === now) return;
  before?.removeAttribute('aria-current');
  before?.removeAttribute('data-reveal');
  now?.setAttribute('aria-current', 'step');
  now?.setAttribute('data-reveal', '');
  if (!panel.matches(':focus-within')) revealMarked(panel);
}
