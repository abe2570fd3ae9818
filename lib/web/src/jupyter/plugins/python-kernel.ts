/** Registers the Python kernel in place of JupyterLite's plugin, to give it the spare worker. */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { PageConfig } from '@jupyterlab/coreutils';
import { PyodideKernel } from '@jupyterlite/pyodide-kernel';
import { IKernelSpecs } from '@jupyterlite/services';

import { takeWorker } from '../../boot/spare-worker';
import { PAGE_ID } from '../page-id';
import { withoutIsolation } from '../private-api';

/** Written by looplab_site/site/kernel.py. */
type Settings = Pick<
  PyodideKernel.IOptions,
  'pyodideUrl' | 'pipliteUrls' | 'disablePyPIFallback' | 'loadPyodideOptions'
>;

class PythonKernel extends PyodideKernel {
  protected override initWorker(): Worker {
    return takeWorker();
  }
}

const pythonKernel: JupyterFrontEndPlugin<void> = {
  id: 'looplab:python-kernel',
  description: 'Runs Python in the worker that the page has already started.',
  autoStart: true,
  requires: [IKernelSpecs],
  activate(app, specs: IKernelSpecs) {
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
          browsingContextId: PAGE_ID,
        };
        return Promise.resolve(withoutIsolation(() => new PythonKernel(options)));
      },
    });
  },
};

export default pythonKernel;
