/** The buttons `<looplab-work>` and `<looplab-hand-in>`, which open dialogs. Attribute: `label`. */

import controls from '../ui/controls.css';
import { h } from '../ui/dom';
import { followClearing } from './clear';

/** `copiesOf` is a file whose earlier copies are shown first. */
export async function openMyWork(options: { copiesOf?: string } = {}): Promise<void> {
  const { showWorkDialog } = await import('./work-dialog');
  showWorkDialog(options);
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
      const button = h(
        'button',
        { class: 'button', part: 'button', 'aria-haspopup': 'dialog', onclick: () => open() },
        this.getAttribute('label') ?? label,
      );
      this.attachShadow({ mode: 'open' }).append(h('style', null, controls), button);
    }
  }
  if (!customElements.get(tag)) customElements.define(tag, DialogButton);
}

defineButton('looplab-work', 'My work', openMyWork);
defineButton('looplab-hand-in', 'Hand in', openHandIn);
