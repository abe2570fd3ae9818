/** What there is to say about the current call besides its messages. */

import { withCode } from '../../ui/inline-code';
import { type Child, h } from '../../ui/dom';
import type { View } from './view';

export function notes({ run, at }: View): Child {
  const step = run.steps[at];
  const call = run.callOf(step);
  if (!call || !['request', 'reply', 'fetch', 'error'].includes(step.type)) return null;
  const answered = step.type !== 'request';
  const { explanation, fault, reason, changes } = call;
  return [
    changes && note('plain', 'Changed for this provider.', changes.join(' ')),
    answered &&
      fault &&
      !explanation &&
      note('warn', 'Staged fault.', `This was arranged by \`faults("${fault}")\`.`),
    answered && explanation && note('bad', explanation.title, explanation.text),
    step.type === 'reply' && reason && note('model', 'Why the practice model did this:', reason),
  ];
}

function note(tone: string, title: string, text: string): HTMLElement {
  const ending = /[.:?!]$/.test(title) ? ' ' : '. ';
  return h(
    'p',
    { class: 'note', 'data-tone': tone },
    h('b', null, withCode(title), ending),
    withCode(text),
  );
}
