/** `<looplab-work>`: a button that opens the "My work" dialog. Attribute: `label`. */

import controls from '../ui/controls.css';
import { h } from '../ui/dom';
import { followClearing } from './clear';

/** `copiesOf` is a file whose earlier copies are shown first. */
export async function openMyWork(options: { copiesOf?: string } = {}): Promise<void> {
  const { showWorkDialog } = await import('./work-dialog');
  showWorkDialog(options);
}

class WorkElement extends HTMLElement {
  connectedCallback(): void {
    followClearing();
    if (this.shadowRoot) return;
    const button = h(
      'button',
      { class: 'button', part: 'button', 'aria-haspopup': 'dialog', onclick: () => openMyWork() },
      this.getAttribute('label') ?? 'My work',
    );
    this.attachShadow({ mode: 'open' }).append(h('style', null, controls), button);
  }
}

if (!customElements.get('looplab-work')) customElements.define('looplab-work', WorkElement);
