/** Draws notes and questions in a cell's output. */

import type { IRenderMime } from '@jupyterlab/rendermime-interfaces';
import { Widget } from '@lumino/widgets';

import { h } from '../../ui/dom';
import { NOTE_MIME } from '../../cards/note';

const PROMPT_MIME = 'application/vnd.looplab.prompt+json';

class CardOutput extends Widget implements IRenderMime.IRenderer {
  private card: HTMLElement | undefined;

  constructor(private readonly mimeType: string) {
    super();
  }

  async renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    const isNote = this.mimeType === NOTE_MIME;
    if (!isNote) await import('../../kernel/prompt');
    this.card ??= this.node.appendChild(
      h(isNote ? 'looplab-note' : 'looplab-prompt', { live: true }),
    );
    Object.assign(this.card, { data: model.data[this.mimeType] });
  }
}

const extension: IRenderMime.IExtension = {
  id: 'looplab:kernel-cards',
  rank: 0,
  dataType: 'json',
  rendererFactory: {
    safe: true,
    mimeTypes: [NOTE_MIME, PROMPT_MIME],
    createRenderer: ({ mimeType }) => new CardOutput(mimeType),
  },
};

export default extension;
