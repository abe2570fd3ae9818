/** The worker in which models run, so that the page and Python stay responsive. */

import { Engine } from './engine/engine';
import type { Runtime } from './engine/runtime';
import { openModels, storedFiles } from './library/pieces';
import { type Device, type Job, type JobEvent, ModelError, type ToWorker } from './protocol';

const OUT_OF_MEMORY = /bad_alloc|out of memory|allocat|enlarge memory|array length/i;

const engine = new Engine(loadRuntime);
let cancelled = false;
let threads = 1;

async function loadRuntime(device: Device): Promise<Runtime> {
  const runtime = await (device === 'gpu'
    ? import('onnxruntime-web/webgpu')
    : import('onnxruntime-web/wasm'));
  const address = (type: string) => new URL(`runtime-${device}.${type}`, location.href).href;
  runtime.env.wasm.wasmPaths = { mjs: address('js'), wasm: address('wasm') };
  runtime.env.wasm.numThreads = threads;
  return runtime;
}

/** A message is the one way to give up the thread without a timer's delay. */
async function pause(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
  if (cancelled) throw new ModelError('stopped', 'The request was stopped.');
}

/** A `load` comes from the model settings, and any other job from a cell. */
function explain(error: unknown, { kind }: Job): ModelError {
  if (error instanceof ModelError) return error;
  const where = kind === 'load' ? '' : ' in the model settings';
  if (OUT_OF_MEMORY.test(String(error))) {
    const shorter = kind === 'chat' ? ' A shorter conversation also needs less.' : '';
    return new ModelError(
      'out_of_memory',
      'The browser could not give the model the memory that it needs. Close other tabs and try ' +
        `again, or choose a smaller model${where}.${shorter}`,
    );
  }
  return new ModelError(
    'engine_failed',
    `The model could not be run (${String(error)}). Try once more. If it fails again, choose ` +
      `another model${where}, or delete this one and get it anew.`,
  );
}

onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  cancelled = data.type === 'cancel';
  if (data.type === 'cancel') return;
  threads = data.threads;
  const emit = (event: JobEvent) => postMessage(event);
  try {
    const db = await openModels(data.database);
    const task = { ...data, files: storedFiles(db, data.offer), emit, pause };
    emit({ type: 'done', result: await engine.run(task).finally(() => db.close()) });
  } catch (error) {
    const { code, message } = explain(error, data.job);
    emit({ type: 'error', code, message });
  }
};
