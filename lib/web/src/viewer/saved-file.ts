/** A run as one HTML file, which holds the trace and the viewer and may request nothing. */

import { parseJson } from '../shared/json';
import type { Trace } from './format';
import { sentence } from './roles';
import { readTrace } from './validate';

const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";
const MAX_MEGABYTES = 50;

/** The first question, or else the first step. */
export function titleOf({ steps }: Trace): string {
  return steps.find((step) => step.type === 'user')?.detail ?? sentence(steps[0]);
}

function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}

export function savedFile(trace: Trace, script: string): string {
  const steps = trace.steps.map((step) => `<li>${escaped(sentence(step))}</li>`);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(titleOf(trace))}</title>
<main>
<h1>A saved run</h1>
<looplab-trace saved ended expanded>
<script type="application/json">${JSON.stringify(trace).replaceAll('<', '\\u003c')}</script>
</looplab-trace>
<noscript><ol>${steps.join('\n')}</ol></noscript>
</main>
<script>${script}</script>
</html>
`;
}

/** The file's trace, or a message that says why it has none. Nothing in the file is run. */
export async function readSavedFile(file: File): Promise<Trace | string> {
  if (file.size > MAX_MEGABYTES * 2 ** 20) return `${file.name} is over ${MAX_MEGABYTES} MB.`;
  const page = document.createElement('template');
  page.innerHTML = await file.text();
  const json = page.content.querySelector('looplab-trace > script')?.textContent;
  if (!json) return `${file.name} is not a saved run. Make one with a diagram's Save button.`;
  return readTrace(parseJson(json));
}
