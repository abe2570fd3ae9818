/** `<looplab-check>`: the result of `await check(...)`, with the run that it judged. */

import { h, type Child } from '../ui/dom';
import { withCode } from '../ui/inline-code';
import { Card } from './card';

export const CHECK_MIME = 'application/vnd.looplab.check+json';

export interface CheckResult {
  version: 1;
  exercise: string;
  status: 'passed' | 'failed' | 'not_yet';
  message: string;
  trace: unknown;
}

const HEADINGS = {
  passed: ['✓', 'Passed'],
  failed: ['!', 'Not quite'],
  not_yet: ['…', 'Not yet'],
};

/** The page or the extension defines `<looplab-trace>`. It is drawn only once it is looked at. */
function runViewer(trace: unknown, open: boolean): HTMLElement {
  const details = h(
    'details',
    { class: 'run', open },
    h('summary', null, 'The run that was checked'),
  );
  const draw = async (): Promise<void> => {
    await customElements.whenDefined('looplab-trace');
    if (!details.open || details.childElementCount > 1) return;
    details.append(Object.assign(h('looplab-trace'), { trace }));
  };
  details.ontoggle = draw;
  void draw();
  return details;
}

export class CheckCard extends Card<CheckResult> {
  protected draw({ status, message, trace }: CheckResult): Child {
    const [mark, heading] = HEADINGS[status];
    return [
      h(
        'div',
        { class: `check ${status}` },
        h('span', { class: 'letter', 'aria-hidden': 'true' }, mark),
        h('strong', null, heading),
        h('p', { class: 'message' }, withCode(message)),
      ),
      Boolean(trace) && runViewer(trace, status === 'failed'),
    ];
  }
}

customElements.define('looplab-check', CheckCard);
