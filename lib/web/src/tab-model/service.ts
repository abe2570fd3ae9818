/** Answers a job from Python: finds its model, asks before any download, and shows the wait. */

import { currentDevice } from './device';
import { type Listed, listModels } from './library/listing';
import { type Emit, type Job, type JobEvent, ModelError } from './protocol';
import { runInWorker } from './runner';
import { askToDownload } from './ui/consent';
import { StatusLine } from './ui/status';

const STILL_ASKING_MS = 1000;

/** Always ends with `done` or `error`. `stop` is for the Stop button beside the progress. */
export async function serve(job: Job, emit: Emit, signal: AbortSignal, stop: () => void) {
  let status: StatusLine | undefined;
  try {
    if (job.kind === 'list') {
      const names = (await listModels(await currentDevice())).map(({ offer }) => offer.name);
      return emit({ type: 'done', result: { names } });
    }
    const model = await downloaded(job, emit, signal);
    status = new StatusLine(model.offer.title, stop, signal);
    const shown: Emit = (event) => {
      if (event.type === 'progress') status?.show(event);
      emit(event);
    };
    emit(await runInWorker(job, model, shown, signal));
  } catch (error) {
    emit(failure(error));
  } finally {
    status?.remove();
  }
}

/** Loads a stored model ahead of its first request. That request reports any failure. */
export async function warmUp(name: string): Promise<void> {
  const job: Job = { kind: 'load', model: name };
  const model = await find(job).catch(() => null);
  const never = new AbortController().signal;
  if (model?.completed) await runInWorker(job, model, () => undefined, never).catch(failure);
}

function failure(error: unknown): JobEvent {
  return error instanceof ModelError
    ? { type: 'error', code: error.code, message: error.message }
    : { type: 'error', code: 'engine_failed', message: String(error) };
}

async function find(job: Job): Promise<Listed> {
  const kind = job.kind === 'embed' ? 'embedding' : 'chat';
  const all = (await listModels(await currentDevice())).filter(({ offer }) => offer.kind === kind);
  const found = all.find(({ offer }) => offer.name.toLowerCase() === job.model.toLowerCase());
  if (found) return found;
  const names = all.map(({ offer }) => `'${offer.name}'`).join(', ');
  const problem = `This tab has no ${kind} model named '${job.model.slice(0, 70)}'. It has ${names}.`;
  throw new ModelError('model_not_found', problem);
}

async function downloaded(job: Job, emit: Emit, signal: AbortSignal): Promise<Listed> {
  const model = await find(job);
  if (model.completed) return model;
  const timer = setInterval(() => emit({ type: 'progress', stage: 'waiting' }), STILL_ASKING_MS);
  await askToDownload(model.offer, signal).finally(() => clearInterval(timer));
  const after = await find(job);
  if (after.completed) return after;
  throw new ModelError(
    'model_not_downloaded',
    `${model.offer.title} is not on this computer. Run the cell again to be asked once more, or ` +
      "press the model's name at the top of the page.",
  );
}
