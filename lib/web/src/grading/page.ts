/** Holds the worker. The page stays responsive while Python spins, and runs no student's code. */

/** A student's code can send anything in place of these. */
interface Answer {
  reply?: string;
  crash?: string;
}

const LONGEST_REPLY = 20_000;
const worker = new Worker('worker.js', { type: 'module' });

// When Pyodide dies, the call that was in progress never settles.
const died = new Promise<Answer>((resolve) => {
  worker.onerror = (event) => resolve({ crash: event.message ?? 'its scripts did not load' });
  worker.onmessage = ({ data }: MessageEvent<Answer | null>) => data?.crash && resolve(data);
});

/** Called by looplab_site/grading/sandbox.py. */
async function ask(request: string): Promise<[reply: string, crash: string]> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(request, [port2]);
  const answered = new Promise<Answer>((resolve) => {
    port1.onmessage = ({ data }: MessageEvent<Answer>) => resolve(data);
  });
  const { reply, crash } = await Promise.race([answered, died]);
  return [String(reply ?? '').slice(0, LONGEST_REPLY), String(crash ?? '').slice(0, 200)];
}

Object.assign(window, { ask });

export {};
