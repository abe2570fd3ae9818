// Holds the worker. The page stays responsive while Python spins, and runs no student's code.

const LONGEST_REPLY = 20_000;
const worker = new Worker('worker.js', { type: 'module' });

// When Pyodide dies, the call that was in progress never settles.
const died = new Promise((resolve) => {
  worker.onerror = (event) => resolve({ crash: event.message ?? 'its scripts did not load' });
  worker.onmessage = ({ data }) => data?.crash && resolve(data);
});

window.ask = async (request) => {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(request, [port2]);
  const answered = new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  const { reply, crash } = await Promise.race([answered, died]);
  return [String(reply ?? '').slice(0, LONGEST_REPLY), String(crash ?? '').slice(0, 200)];
};
