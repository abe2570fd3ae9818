/** Registers the Python kernel in place of JupyterLite's plugin, to give it the early worker. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { PageConfig } from '@jupyterlab/coreutils';
import { IServiceWorkerManager } from '@jupyterlite/apputils';
import { PyodideKernel } from '@jupyterlite/pyodide-kernel';
import { IKernelSpecs } from '@jupyterlite/services';

import { withoutIsolation } from '../private-api';

/** Written by looplab_site/site/kernel.py. */
type Settings = Pick<
  PyodideKernel.IOptions,
  'pyodideUrl' | 'pipliteUrls' | 'disablePyPIFallback' | 'loadPyodideOptions'
>;

class PythonKernel extends PyodideKernel {
  /** Only the first kernel finds an early worker. A restart gets JupyterLite's own. */
  protected override initWorker(options: PyodideKernel.IOptions): Worker {
    const early = window.looplabEarlyWorker;
    delete window.looplabEarlyWorker;
    return early ?? super.initWorker(options);
  }
}

const pythonKernel: JupyterFrontEndPlugin<void> = {
  id: 'looplab:python-kernel',
  description: 'Runs Python in the worker that the page has already started.',
  autoStart: true,
  requires: [IKernelSpecs],
  optional: [IServiceWorkerManager],
  activate(app, specs: IKernelSpecs, serviceWorker: IServiceWorkerManager | null) {
    const settings = JSON.parse(PageConfig.getOption('looplabKernel')) as Settings;
    specs.register({
      spec: {
        name: 'python',
        display_name: 'Python (Pyodide)',
        language: 'python',
        argv: [],
        resources: {},
      },
      create(given) {
        const options = {
          ...given,
          ...settings,
          pyodideUrl: new URL(settings.pyodideUrl, PageConfig.getBaseUrl()).href,
          contentsManager: app.serviceManager.contents,
          // Python keeps /drive in memory. Only its input() goes through the service worker.
          mountDrive: false,
          browsingContextId: serviceWorker?.browsingContextId,
        };
        return Promise.resolve(withoutIsolation(() => new PythonKernel(options)));
      },
    });
  },
};

export default pythonKernel;
