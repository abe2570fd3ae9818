/** `<looplab-model>`: shows the model in use, and opens the dialog that changes it. */

import { TAB_URL } from '../tab-model/address';
import { h } from '../ui/dom';
import styles from './button.css';
import { presetNamed, providerName } from './presets';
import { connectedInCode, currentEndpoint, endpointReady, onEndpointChange } from './settings';

async function openDialog(): Promise<void> {
  try {
    const [dialog] = await Promise.all([import('./dialog'), endpointReady()]);
    dialog.openModelDialog();
  } catch {
    alert('The model settings could not be loaded. Check your connection, then reload the page.');
  }
}

function describe(): { name: string; detail: string; state: string } {
  const inCode = connectedInCode();
  if (inCode) return { name: inCode, detail: 'set in code', state: 'real' };
  const endpoint = currentEndpoint();
  if (!endpoint) return { name: 'Practice model', detail: 'simulator', state: 'practice' };
  if (endpoint.base_url === TAB_URL) {
    return { name: endpoint.model, detail: 'in this tab', state: 'real' };
  }
  return !endpoint.key && presetNamed(endpoint.preset).where === 'hosted'
    ? { name: endpoint.model, detail: 'needs a key', state: 'keyless' }
    : { name: endpoint.model, detail: providerName(endpoint), state: 'real' };
}

class ModelButton extends HTMLElement {
  readonly #button = h('button', {
    type: 'button',
    'aria-haspopup': 'dialog',
    onclick: openDialog,
  });
  #stopWatching?: () => void;

  constructor() {
    super();
    this.attachShadow({ mode: 'open' }).append(h('style', null, styles), this.#button);
  }

  connectedCallback(): void {
    this.#stopWatching = onEndpointChange(this.#draw);
    document.addEventListener('looplab-connected', this.#draw);
    this.#draw();
  }

  disconnectedCallback(): void {
    this.#stopWatching?.();
    document.removeEventListener('looplab-connected', this.#draw);
  }

  readonly #draw = (): void => {
    const { name, detail, state } = describe();
    this.#button.className = state;
    this.#button.title = `${name} (${detail}). Press to change the model.`;
    this.#button.replaceChildren(
      h('span', { class: 'unseen' }, 'Model in use: '),
      h('span', { class: 'words' }, h('b', null, name), ' ', h('small', null, detail)),
    );
  };
}

customElements.define('looplab-model', ModelButton);
document.addEventListener('looplab-open-model', () => void openDialog());
