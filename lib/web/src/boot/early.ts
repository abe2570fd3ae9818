/**
 * Inlined at the top of the notebook page. JupyterLite makes the kernel only after its interface
 * has loaded, so this starts the worker at once, and jupyter/plugins/python-kernel.ts takes it.
 */

declare global {
  interface Window {
    looplabEarlyWorker?: Worker;
  }
}

const entry = document.currentScript?.dataset.worker;

if (entry) {
  window.looplabEarlyWorker = new Worker(entry, { type: 'module' });
  window.looplabEarlyWorker.addEventListener('error', () => delete window.looplabEarlyWorker);
}

export {};
