/** The buttons `<looplab-work>` and `<looplab-hand-in>`, which open dialogs. */

import controls from '../ui/controls.css';
import { button, h } from '../ui/dom';
import { followClearing } from './clear';

/** `copiesOf` is a file whose earlier copies are shown first. */
export async function openMyWork(copiesOf?: string): Promise<void> {
  const { showWorkDialog } = await import('./work-dialog');
  showWorkDialog(copiesOf);
}

export async function openHandIn(): Promise<void> {
  const { showHandInDialog } = await import('./hand-in-dialog');
  showHandInDialog();
}

function defineButton(tag: string, label: string, open: () => Promise<void>): void {
  class DialogButton extends HTMLElement {
    connectedCallback(): void {
      followClearing();
      if (this.shadowRoot) return;
      const opener = button(label, open);
      opener.setAttribute('aria-haspopup', 'dialog');
      this.attachShadow({ mode: 'open' }).append(h('style', null, controls), opener);
    }
  }
  customElements.define(tag, DialogButton);
}

defineButton('looplab-work', 'My work', openMyWork);
defineButton('looplab-hand-in', 'Hand in', openHandIn);
