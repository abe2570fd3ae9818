/** The page's one worker, and the queue of jobs for it. It outlives kernels and lessons. */

import { siteUrl } from '../shared/site';
import { TaskQueue } from '../shared/task-queue';
import { chooseDevice, currentDevice, threads } from './device';
import type { Listed } from './library/listing';
import { databaseName } from './library/store';
import { type Device, type Emit, type Job, type JobEvent, type ToWorker } from './protocol';

type Ending = Extract<JobEvent, { type: 'done' | 'error' }>;

/** After these, the runtime's memory cannot be trusted. */
const FATAL = ['out_of_memory', 'engine_failed'];

let worker: Worker | undefined;
const queue = new TaskQueue();
const waiting = new Set<Emit>();

/** Resolves with the job's last event. All before it go to `emit`. */
export function runInWorker(job: Job, model: Listed, emit: Emit, signal: AbortSignal) {
  waiting.add(emit);
  return queue.run(async (): Promise<Ending> => {
    waiting.delete(emit);
    const device = await currentDevice();
    let answering = false;
    const watch: Emit = (event) => {
      answering ||= event.type === 'progress' && event.stage === 'writing';
      emit(event);
      // A job's time limit must not run out while another job is getting on.
      if (event.type !== 'progress') return;
      const shared = event.stage === 'loading' ? event : undefined;
      for (const other of waiting) other(shared ?? { type: 'progress', stage: 'waiting' });
    };
    const ending = await attempt(job, model, device, watch, signal);
    if (device === 'cpu' || ending.type === 'done' || !FATAL.includes(ending.code)) return ending;
    chooseDevice('cpu', false);
    return answering ? ending : attempt(job, model, 'cpu', watch, signal);
  });
}

async function attempt(job: Job, model: Listed, device: Device, emit: Emit, signal: AbortSignal) {
  const { offer, completed } = model;
  signal.throwIfAborted();
  const running = (worker ??= new Worker(siteUrl('assets/tab-model/worker.js'), {
    type: 'module',
  }));
  const post = (message: ToWorker) => running.postMessage(message);
  const cancel = () => post({ type: 'cancel' });
  signal.addEventListener('abort', cancel);
  const ending = await new Promise<Ending>((resolve) => {
    running.onmessage = ({ data }: MessageEvent<JobEvent>) =>
      data.type === 'done' || data.type === 'error' ? resolve(data) : emit(data);
    running.onerror = () => {
      const message =
        'The program that runs the model could not be loaded from this site, or it crashed. ' +
        'Check your connection, and try again.';
      resolve({ type: 'error', code: 'engine_failed', message });
    };
    const key = `${offer.name} ${completed}`;
    post({ type: 'run', job, key, database: databaseName(), offer, device, threads: threads() });
  });
  signal.removeEventListener('abort', cancel);
  if (ending.type === 'error' && FATAL.includes(ending.code)) endWorker();
  return ending;
}

function endWorker(): void {
  worker?.terminate();
  worker = undefined;
}

/** Gives the models' memory back, once the jobs that are under way have ended. */
export function unload(): void {
  void queue.run(endWorker);
}
