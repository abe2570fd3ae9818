/** Draws a cell's trace output with `<looplab-trace>`, reusing the element on every update. */

import type { IRenderMime } from '@jupyterlab/rendermime-interfaces';
import { Widget } from '@lumino/widgets';

import '../../viewer/element';
import { MIME_TYPE } from '../../viewer/format';

class TraceRenderer extends Widget implements IRenderMime.IRenderer {
  private readonly viewer = document.createElement('looplab-trace');
  private readonly prompt = new MutationObserver(() => this.followCell());

  constructor() {
    super();
    this.node.append(this.viewer);
  }

  renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    this.viewer.trace = model.data[MIME_TYPE];
    return Promise.resolve();
  }

  protected override onAfterAttach(): void {
    this.followCell();
  }

  protected override onBeforeDetach(): void {
    this.prompt.disconnect();
  }

  /** After a reload or a restart a trace may still say "running". Its cell knows better. */
  private followCell(): void {
    const prompt = this.node.closest('.jp-Cell')?.querySelector('.jp-InputPrompt');
    if (!prompt) return;
    this.viewer.toggleAttribute('ended', !prompt.textContent?.includes('*'));
    this.prompt.observe(prompt, { childList: true, characterData: true, subtree: true });
  }
}

const extension: IRenderMime.IExtension = {
  id: 'looplab:trace',
  description: 'Draws the trace of a run under its cell.',
  dataType: 'json',
  rank: 0,
  rendererFactory: {
    safe: true,
    mimeTypes: [MIME_TYPE],
    createRenderer: () => new TraceRenderer(),
  },
};

export default extension;
