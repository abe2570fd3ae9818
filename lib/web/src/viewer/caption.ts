/** The one sentence about the current step. */

import { AS_WRITTEN, type Child, h } from '../ui/dom';
import type { Step } from './format';
import { phaseOf, toneOf } from './roles';
import type { Run } from './run';

export function caption(run: Run, at: number, unfinished: boolean): HTMLElement {
  const step = run.steps[at];
  const call = run.callOf(step);
  const isReply = step.type === 'reply';
  const inWords =
    ['user', 'task', 'answer', 'return', 'stop'].includes(step.type) || (isReply && !call?.asks);
  const groups = run.groups(step).map((group) => group.label);
  const last = at === run.steps.length - 1;
  return h(
    'div',
    { 'data-tone': toneOf(step) },
    h(
      'p',
      { class: 'about' },
      h('b', null, heading(step)),
      groups.length > 0 && h('span', { class: 'where' }, groups.join(' › ')),
      step.verdict && (step.verdict === 'pass' ? tag('passed', 'good') : tag('failed', 'bad')),
      step.inferred && tag('inferred from the next request'),
      isReply && call?.fault && tag('staged fault', 'warn'),
      step.type === 'request' && call?.changes && tag('adapted for the provider'),
      last && unfinished && tag('this run did not finish', 'warn'),
      last && run.trace.omitted > 0 && tag('later steps were not recorded', 'warn'),
    ),
    h('p', { class: 'sentence' }, step.text, step.type === 'note' ? '' : step.detail ? ':' : '.'),
    !step.verdict &&
      (step.detail ?? step.result) &&
      h(
        'p',
        { class: 'quote', ...AS_WRITTEN },
        h(
          'span',
          null,
          step.detail && h(inWords ? 'span' : 'code', null, step.detail),
          step.result && h('code', { class: 'result' }, step.detail && '→ ', step.result),
        ),
      ),
  );
}

/** The phase of the loop, or else the kind of step. */
function heading(step: Step): string {
  if (step.failed) return 'failed';
  return phaseOf(step) ?? step.kind ?? step.type;
}

export function tag(text: Child, tone?: string): HTMLElement {
  return h('span', { class: 'tag', 'data-tone': tone ?? 'plain' }, text);
}
