/** Draws checks, notes, questions and the agent's downloads in a cell's output. */

import type { IRenderMime } from '@jupyterlab/rendermime-interfaces';
import { Widget } from '@lumino/widgets';

import { CHECK_MIME } from '../../cards/check';
import { NOTE_MIME } from '../../cards/note';
import { h } from '../../ui/dom';

/** Each MIME type's element, and how to load it if it does not come with the page. */
const CARDS: Record<string, { tag: string; load?: () => Promise<unknown> }> = {
  [CHECK_MIME]: { tag: 'looplab-check' },
  [NOTE_MIME]: { tag: 'looplab-note' },
  'application/vnd.looplab.prompt+json': {
    tag: 'looplab-prompt',
    load: () => import('../../kernel/prompt'),
  },
  'application/vnd.looplab.agent-file+json': {
    tag: 'looplab-agent-file',
    load: () => import('../../cards/agent-file'),
  },
};

class CardOutput extends Widget implements IRenderMime.IRenderer {
  private card: HTMLElement | undefined;

  constructor(private readonly mimeType: string) {
    super();
  }

  async renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    const { tag, load } = CARDS[this.mimeType];
    if (load) await load();
    this.card ??= this.node.appendChild(h(tag, { live: true }));
    Object.assign(this.card, { data: model.data[this.mimeType] });
  }
}

const extension: IRenderMime.IExtension = {
  id: 'looplab:cards',
  rank: 0,
  dataType: 'json',
  rendererFactory: {
    safe: true,
    mimeTypes: Object.keys(CARDS),
    createRenderer: ({ mimeType }) => new CardOutput(mimeType),
  },
};

export default extension;
