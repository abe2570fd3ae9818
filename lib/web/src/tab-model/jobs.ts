/** One kernel's jobs for the model in the tab. The rest of this folder loads at the first job. */

import { TAB_URL } from './address';
import type { Emit, Job, JobEvent } from './protocol';

interface Running {
  events: JobEvent[];
  wake?: () => void;
  cancel: () => void;
}

const NOT_LOADED =
  'The program that runs the model could not be loaded. Check your connection, and reload the page.';

export class TabModelJobs {
  readonly #running = new Map<string, Running>();

  constructor(private readonly stopCell: () => void) {}

  /** The events of `stream` that Python has not had, once there is one. `job` starts it. */
  async next(stream: string, job?: Job): Promise<JobEvent[]> {
    const running = job ? this.#start(stream, job) : this.#running.get(stream);
    if (!running) return [{ type: 'error', code: 'stopped', message: 'The request was stopped.' }];
    if (running.events.length === 0) await new Promise<void>((wake) => (running.wake = wake));
    return running.events.splice(0);
  }

  /** Python has read all that it wants of `stream`. With none given, every job ends. */
  close(stream?: string): void {
    for (const [id, running] of this.#running) {
      if (stream !== undefined && stream !== id) continue;
      this.#running.delete(id);
      running.cancel();
    }
  }

  warmUp(endpoint: { base_url: string; model: string } | null): void {
    if (endpoint?.base_url !== TAB_URL) return;
    import('./service').then((service) => service.warmUp(endpoint.model)).catch(() => undefined);
  }

  #start(stream: string, job: Job): Running {
    const controller = new AbortController();
    const running: Running = { events: [], cancel: () => controller.abort() };
    const emit: Emit = (event) => {
      running.events.push(event);
      running.wake?.();
    };
    this.#running.set(stream, running);
    import('./service')
      .then((service) => service.serve(job, emit, controller.signal, this.stopCell))
      .catch(() => emit({ type: 'error', code: 'engine_failed', message: NOT_LOADED }));
    return running;
  }
}
