/** Tokens per model call, as a small chart. */

import { counted, number } from '../../shared/format';
import { h, type Child } from '../../ui/dom';
import { remark, scrolling, section, type View } from './view';

const MAX_LABELLED = 14;

export function tokensPanel({ run, at, go }: View): Child {
  const calls = run.trace.calls
    .map((call, index) => ({ ...call, index }))
    .filter((call) => call.list !== undefined);
  if (!calls.length) return remark('This cell calls no model, so it uses no tokens.');
  const counts = calls.map((call) => call.tokens ?? [0, 0]);
  const total = (side: number) => counts.reduce((sum, each) => sum + each[side], 0);
  const tallest = Math.max(1, ...counts.map(([sent, written]) => sent + written));
  const current = run.latestModelCall(at);
  const labelled = calls.length <= MAX_LABELLED;
  const bars = calls.map(({ index, tokens, list = 0 }, position) => {
    const [sent, written] = counts[position];
    const words = tokens ? `${number(sent)} sent, ${number(written)} written` : 'no reply';
    const of = run.trace.lists.length > 1 ? ` (${run.trace.lists[list].label})` : '';
    const title = `Call ${position + 1}${of}: ${words}`;
    const isCurrent = index === current;
    return h(
      'li',
      {
        title,
        'aria-current': isCurrent && 'step',
        'data-reveal': isCurrent,
        onclick: () => go(run.replyStep(index) ?? at),
      },
      h('span', { class: 'spoken' }, title),
      labelled && h('small', { 'aria-hidden': 'true' }, tokens ? number(sent + written) : '–'),
      segment('model', written / tallest),
      segment('program', sent / tallest),
      labelled && h('small', { class: 'axis', 'aria-hidden': 'true' }, position + 1),
    );
  });
  const about = calls.some((call) => call.estimated) ? 'about ' : '';
  const key = (tone: string, words: string) => h('span', { 'data-tone': tone }, h('i'), words);
  return section(
    'tokens',
    'Tokens per call',
    `${about}${counted(total(0) + total(1), 'token')} in ${counted(calls.length, 'call')}`,
    scrolling('Tokens per call', h('ol', { class: labelled ? 'bars labelled' : 'bars' }, bars)),
    h(
      'p',
      { class: 'legend' },
      key('program', `${number(total(0))} sent by your program`),
      key('model', `${number(total(1))} written by the model`),
      !labelled && h('span', null, `largest call: ${number(tallest)}`),
    ),
    about && remark('Where a reply gave no count, it is estimated at four characters a token.'),
  );
}

function segment(tone: string, share: number): HTMLElement {
  const bar = h('i', { 'data-tone': tone });
  bar.style.setProperty('--share', String(share));
  return bar;
}
