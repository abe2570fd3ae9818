/**
 * Answers Python's `input()` through the site's own service worker. JupyterLite's manager is off:
 * it unregisters every worker on the origin, which would take the offline copy with it.
 */

import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import type { KernelMessage } from '@jupyterlab/services';
import { IKernelClient } from '@jupyterlite/services';

import { inputChannel } from '../../offline/protocol';
import { ensureServiceWorker, tell } from '../../offline/registration';
import { PAGE_ID } from '../page-id';

/** Browsers stop a service worker that has heard nothing for 30 s. */
const STAY_AWAKE_MS = 20_000;

const input: JupyterFrontEndPlugin<void> = {
  id: 'looplab:input',
  description: "Registers the service worker, and shows what Python's input() asks through it.",
  autoStart: true,
  requires: [IKernelClient],
  activate(_app, kernels: IKernelClient) {
    void ensureServiceWorker();
    const channel = inputChannel(PAGE_ID);
    let timer: number | undefined;
    channel.onmessage = async ({ data }: MessageEvent<KernelMessage.IInputRequestMsg>) => {
      const wake = () => tell(navigator.serviceWorker.controller, 'stay-awake');
      timer ??= window.setInterval(wake, STAY_AWAKE_MS);
      channel.postMessage(await kernels.handleStdin(data));
      clearInterval(timer);
      timer = undefined;
    };
  },
};

export default input;
