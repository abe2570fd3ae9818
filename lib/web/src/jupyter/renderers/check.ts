/** Draws a check's result in a cell's output. */

import type { IRenderMime } from '@jupyterlab/rendermime-interfaces';
import { Widget } from '@lumino/widgets';

import { CHECK_MIME, CheckCard, type CheckResult } from '../../cards/check';

class CheckOutput extends Widget implements IRenderMime.IRenderer {
  private readonly card = this.node.appendChild(new CheckCard());

  renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    this.card.data = model.data[CHECK_MIME] as unknown as CheckResult;
    return Promise.resolve();
  }
}

const extension: IRenderMime.IExtension = {
  id: 'looplab:check',
  rank: 0,
  dataType: 'json',
  rendererFactory: { safe: true, mimeTypes: [CHECK_MIME], createRenderer: () => new CheckOutput() },
};

export default extension;
