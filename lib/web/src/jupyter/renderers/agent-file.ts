/** Draws the downloads of the learner's agent in a cell's output. */

import type { IRenderMime } from '@jupyterlab/rendermime-interfaces';
import { Widget } from '@lumino/widgets';

import { h } from '../../ui/dom';

const MIME_TYPE = 'application/vnd.looplab.agent-file+json';

class AgentFileOutput extends Widget implements IRenderMime.IRenderer {
  async renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    await import('../../cards/agent-file');
    const card = Object.assign(h('looplab-agent-file'), { data: model.data[MIME_TYPE] });
    this.node.replaceChildren(card);
  }
}

const extension: IRenderMime.IExtension = {
  id: 'looplab:agent-file',
  rank: 0,
  dataType: 'json',
  rendererFactory: {
    safe: true,
    mimeTypes: [MIME_TYPE],
    createRenderer: () => new AgentFileOutput(),
  },
};

export default extension;
