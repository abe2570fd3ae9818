/** What the cards share: their data comes from the `data` property or a JSON child script. */

import { h, type Child } from '../ui/dom';
import { parseJson } from '../shared/json';
import styles from './cards.css';

export abstract class Card<Data> extends HTMLElement {
  private readonly body = h('div');
  private value: Data | undefined;

  constructor() {
    super();
    this.attachShadow({ mode: 'open' }).append(h('style', null, styles), this.body);
  }

  get data(): Data | undefined {
    return this.value;
  }

  set data(data: Data | undefined) {
    this.value = data;
    try {
      this.body.replaceChildren(h('div', null, data && this.draw(data)));
    } catch {
      // Notebooks can be imported, so the data may be anything.
      this.body.replaceChildren(h('p', { class: 'muted' }, 'This part of the page is damaged.'));
    }
  }

  connectedCallback(): void {
    const script = this.querySelector('script[type="application/json"]');
    if (script && !this.value) this.data = parseJson(script.textContent) as Data;
  }

  protected abstract draw(data: Data): Child;
}
