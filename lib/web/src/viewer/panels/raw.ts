/** The request and the response as they travelled, and the same request as a curl command. */

import { counted, number } from '../../shared/format';
import { button, h, type Child } from '../../ui/dom';
import { withCode } from '../../ui/inline-code';
import { curlCommand, headerLines, isInTab } from '../curl';
import type { Call } from '../format';
import { indented } from '../json';
import { remark, scrolling, section, type View } from './view';

export function rawPanel({ run, at }: View): Child {
  const index = run.latestCall(at) ?? (run.trace.calls.length ? 0 : undefined);
  if (index === undefined) return remark('This cell sent no request.');
  const call = run.trace.calls[index];
  const url = run.text(call.url);
  const head = (first: string, headers: number | undefined) =>
    [first, ...headerLines(run.text(headers)).map(([, line]) => line)].join('\n');
  const outcome = h('div', { class: 'copied', role: 'status' });
  const onclick = () => void copy(curlCommand(run, index), outcome, isInTab(url));
  const request = section(
    'request',
    `Request ${number(index + 1)} of ${number(run.trace.calls.length)}`,
    button('Copy as curl', onclick, 'link-button'),
    outcome,
    wire('Request', head(`${call.method} ${url}`, call.headers), run.body(index)),
  );
  const response = section(
    'response',
    'Response',
    timing(call),
    call.status === undefined
      ? remark(call.ms === undefined ? 'No response yet.' : 'No response arrived.')
      : wire(
          'Response',
          head(`HTTP ${call.status}`, call.response_headers),
          run.text(call.response),
        ),
  );
  return [
    call.clipped && remark('A very long part of this call was shortened in the trace.'),
    h('div', { class: 'columns' }, request, response),
    call.template !== undefined &&
      section(
        'template',
        'What the model read',
        remark("The model's chat template made this one text of the request."),
        scrolling('What the model read', h('pre', { class: 'body' }, run.text(call.template))),
      ),
  ];
}

function timing({ ms, pieces }: Call): string {
  if (ms === undefined) return '';
  const time = ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
  return pieces ? `${counted(pieces, 'piece')} in ${time}` : time;
}

function wire(label: string, head: string, body: string): HTMLElement {
  return scrolling(
    label,
    h('pre', { class: 'headers' }, head),
    body && h('pre', { class: 'body' }, indented(body)),
  );
}

async function copy(command: string, outcome: HTMLElement, inTab: boolean): Promise<void> {
  let said = 'Copied.';
  try {
    await navigator.clipboard.writeText(command);
  } catch {
    // There is no clipboard on plain http, or in some frames.
    said = 'This browser did not allow copying. Select the command below and copy it.';
  }
  const next = inTab
    ? 'Start the practice model first, with `looplab model`.'
    : command.includes('$LLM_API_KEY') && 'Set `LLM_API_KEY` in your terminal first.';
  outcome.replaceChildren(
    remark([said, ' ', next && withCode(next)]),
    scrolling('curl command', h('pre', { class: 'curl' }, command)),
  );
}
