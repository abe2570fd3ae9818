/** Names bad conditions in the notebook, with what still works. */

import { siteUrl, type Lesson } from '../shared/site';
import { getStored, setStored } from '../shared/web-storage';
import * as probes from '../storage/browser-checks';
import { showNotice, type Notice } from '../ui/notices';

function show({ id, status, detail, advice }: probes.Condition, actions: Notice['actions'] = []) {
  if (status === 'ok') return;
  // A warning that was dismissed stays away for the rest of the visit.
  const dismissed = `dismissed:${id}`;
  if (status === 'warn' && getStored(dismissed, 'sessionStorage')) return;
  const tone = status === 'warn' ? 'warn' : 'bad';
  const onDismiss = () => setStored(dismissed, 'yes', 'sessionStorage');
  showNotice({ id, tone, title: detail, text: advice, actions, onDismiss });
}

function waysOut(lesson: Lesson | undefined): Notice['actions'] {
  const go = (path: string) => () => location.assign(siteUrl(path));
  return [
    ...(lesson ? [{ label: 'Read this lesson', run: go(lesson.page) }] : []),
    { label: 'Check this browser', run: go('check.html') },
    { label: 'Try again', run: () => location.reload() },
  ];
}

/** What can be known at once. False if Python cannot run at all. */
export function nameConditionsAtStart(lesson: Lesson | undefined): boolean {
  const inNewTab = () => window.open(location.href, '_blank', 'noopener');
  show(probes.probeFrame(), [{ label: 'Open in its own tab', run: inNewTab }]);
  const python = probes.probePython();
  show(python, waysOut(lesson));
  return python.status === 'ok';
}

/** What is looked at once Python has started, so as not to slow it. */
export async function nameConditionsOnceReady(): Promise<void> {
  show(await probes.probeServiceWorker());
  const storage = await probes.probeStorage();
  // A failure to save has its own notice, at the moment that it happens.
  if (storage.status === 'warn') show(storage);
}

/** Looks for the reason why Python is slow to start. True if one was found and named. */
export async function nameRuntimeProblem(
  lesson: Lesson | undefined,
  stillStarting: () => boolean,
): Promise<boolean> {
  const runtime = await probes.probeRuntime();
  if (runtime.status === 'ok' || !stillStarting()) return false;
  show(runtime, waysOut(lesson));
  return true;
}

export function nameSlowStart(lesson: Lesson | undefined): void {
  showNotice({
    id: 'runtime',
    tone: 'warn',
    title: 'Python is taking a long time to start.',
    text: 'Its files can be reached, so the network or this device may be slow. You can read on.',
    actions: waysOut(lesson),
  });
}
