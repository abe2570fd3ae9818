/** Runs the probes and lists what they found, for a teacher to read or pass on. */

import { h } from '../ui/dom';
import { probeBrowser, type Condition } from '../storage/browser-checks';

const RESULTS = { ok: '✓ Works', warn: 'Limited', fail: '✕ Fails' };
const VERDICTS = {
  ok: 'This browser is ready for the course.',
  warn: 'The course runs in this browser, with the limits listed below.',
  fail: 'Something that the course needs does not work here. The details are below.',
};

export async function checkBrowser(): Promise<void> {
  const verdict = document.querySelector<HTMLElement>('#verdict');
  const list = document.querySelector('#conditions');
  if (!verdict || !list) return;
  verdict.textContent = 'Checking…';
  const conditions = await Promise.all(
    probeBrowser().map(async (probe) => {
      const place = list.appendChild(h('li', { hidden: true }));
      const condition = await probe.catch(unfinished);
      place.replaceWith(row(condition));
      return condition;
    }),
  );
  const worst = (['fail', 'warn'] as const).find((s) => conditions.some((c) => c.status === s));
  verdict.dataset.status = worst ?? 'ok';
  verdict.textContent = VERDICTS[worst ?? 'ok'];
  offerReport(conditions);
}

function unfinished(error: unknown): Condition {
  return {
    id: 'unfinished',
    title: 'A check did not finish',
    status: 'fail',
    detail: String(error),
    advice: 'Reload this page. If it happens again, try the first notebook to see what works.',
  };
}

function row({ id, title, status, detail, advice }: Condition): HTMLElement {
  return h(
    'li',
    { 'data-condition': id, 'data-status': status },
    h('h2', null, title),
    h('span', { class: 'result' }, RESULTS[status]),
    h('p', null, detail),
    advice && h('p', { class: 'advice' }, advice),
  );
}

/** A text box rather than a Copy button: plain http, where reports matter most, has no clipboard. */
function offerReport(conditions: Condition[]): void {
  const lines = conditions.map((c) => `${c.title}: ${c.status}. ${c.detail} ${c.advice}`.trim());
  const report = document.querySelector<HTMLElement>('#report');
  report
    ?.querySelector('textarea')
    ?.append([location.href, navigator.userAgent, ...lines].join('\n'));
  report?.removeAttribute('hidden');
}
