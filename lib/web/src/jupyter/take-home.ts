/** Asks a notebook's Python for its agent, as an offer to show or a project to download. */

import type { NotebookPanel } from '@jupyterlab/notebook';

import { AgentFileCard, type AgentFile, type Packing } from '../cards/agent-file';
import { fromBase64, toBase64 } from '../shared/base64';
import { messageOf } from '../shared/format';
import { fetchFromSite } from '../shared/site';
import { showDialog } from '../ui/dialog';
import { h } from '../ui/dom';
import { download } from '../ui/files';
import { callPython } from './python-calls';

type Zip = { name: string; base64: string } | { problem: string };

async function practiceModel(): Promise<string> {
  const response = await fetchFromSite('downloads/practice_model.pyz');
  return toBase64(new Uint8Array(await response.arrayBuffer()));
}

export function packingFor({ sessionContext: session }: NotebookPanel): Packing {
  const call = async <T>(name: string, parameters: object): Promise<T> => {
    await session.ready;
    // Python hears of the cells, files and databases when a cell starts, even an empty one.
    await session.session?.kernel?.requestExecute({ code: '', store_history: false }).done;
    return callPython<T>(session, name, parameters);
  };
  return {
    offer: (agent) => call<AgentFile>('agent_offer', { call: agent }),
    async downloadProject(agent, withAllFiles) {
      const zip = await call<Zip>('project_zip', {
        call: agent,
        practice_model: await practiceModel(),
        with_all_files: withAllFiles,
      });
      if ('problem' in zip) throw new Error(zip.problem);
      download(zip.name, fromBase64(zip.base64), 'application/zip');
    },
  };
}

export async function showOffer(panel: NotebookPanel): Promise<void> {
  const waiting = h('p', { role: 'status' }, 'Waiting for Python. A running cell must end first.');
  const dialog = showDialog('Take it home', waiting);
  panel.disposed.connect(() => dialog.close());
  try {
    const data = await packingFor(panel).offer('');
    waiting.replaceWith(Object.assign(new AgentFileCard(), { data }));
  } catch (error) {
    waiting.textContent = `That did not work. ${messageOf(error)}`;
  }
}
