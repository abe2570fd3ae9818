/** Calls the functions that looplab/browser/page_calls.py lists. A running cell goes first. */

import type { ISessionContext } from '@jupyterlab/apputils';
import type { Kernel } from '@jupyterlab/services';

type Reply<T> = { value: T } | { error: string };

const isRestarting = ({ status }: Kernel.IKernelConnection) => status.endsWith('restarting');

function nextIdle(kernel: Kernel.IKernelConnection): Promise<void> {
  return new Promise((resolve) => {
    const look = (): void => {
      if (kernel.status !== 'idle' && kernel.status !== 'dead') return;
      kernel.statusChanged.disconnect(look);
      resolve();
    };
    kernel.statusChanged.connect(look);
    kernel.disposed.connect(() => resolve());
  });
}

/** None of them changes anything, so a call that a restart cuts short is made again. */
export async function callPython<T>(
  session: ISessionContext,
  name: string,
  parameters: object,
): Promise<T> {
  await session.ready;
  const kernel = session.session?.kernel;
  if (!kernel) throw new Error('Python is not running.');
  await (isRestarting(kernel) ? nextIdle(kernel) : kernel.info);
  let reply = { error: 'Python did not answer.' } as Reply<T>;
  const comm = kernel.createComm('looplab');
  comm.onMsg = ({ content }) => {
    reply = JSON.parse(content.data.json as string) as Reply<T>;
  };
  try {
    await comm.open({ json: JSON.stringify([name, parameters]) }).done;
  } catch (error) {
    if (isRestarting(kernel)) return callPython(session, name, parameters);
    throw error;
  }
  comm.close();
  if ('error' in reply) throw new Error(reply.error);
  return reply.value;
}
