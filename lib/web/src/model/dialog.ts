/** The dialog in which a learner chooses a model, tests it and gives its key. */

import { counted } from '../shared/format';
import { TAB_PRESET, TAB_URL } from '../tab-model/address';
import type { TabModelPanel } from '../tab-model/ui/panel';
import { button, h } from '../ui/dom';
import { listModels, Problem, testModel } from './client';
import { Outcome, PRACTICE, providerPicker } from './dialog-controls';
import styles from './dialog.css';
import { EndpointForm } from './form';
import { authorityOf, presetNamed } from './presets';
import {
  chooseEndpoint,
  currentEndpoint,
  defaultEndpoint,
  forgetKey,
  lastRealEndpoint,
  savedKey,
  type Endpoint,
} from './settings';

const HOST = 'looplab-model-dialog';
const USE = 'Use this model';

export function openModelDialog(): void {
  if (!document.querySelector(HOST)) new ModelDialog().open();
}

class ModelDialog {
  readonly #forms = new Map<string, EndpointForm>();
  readonly #panel = h('div', { class: 'panel', oninput: () => this.#reset() });
  readonly #outcome = new Outcome();
  readonly #testButton = button('Test', () => this.#test());
  readonly #useButton = h('button', { type: 'submit', class: 'button primary' });
  readonly #dialog = h('dialog', { 'aria-labelledby': 'title' });
  /** Present while a server is chosen. */
  #form?: EndpointForm;
  /** Present while a model in this tab is chosen. */
  #tab?: TabModelPanel;
  #page = new AbortController();
  #calls = new AbortController();

  open(): void {
    const current = currentEndpoint();
    const preset = current ? presetNamed(current.preset).id : PRACTICE;
    const chosen = current?.base_url === TAB_URL ? TAB_PRESET : preset;
    const close = () => this.#dialog.close();
    this.#dialog.append(
      h(
        'form',
        { novalidate: true, onsubmit: (event: Event) => this.#save(event) },
        h(
          'header',
          null,
          h('h2', { id: 'title' }, 'Choose a model'),
          h('p', null, 'Every cell works with any of these, unchanged.'),
        ),
        h(
          'div',
          { class: 'body' },
          providerPicker(chosen, (id) => this.#choose(id)),
          this.#panel,
          this.#outcome.element,
        ),
        h(
          'div',
          { class: 'actions' },
          this.#testButton,
          button('Cancel', close, 'button cancel'),
          this.#useButton,
        ),
      ),
    );
    // The attribute keeps the notebook's keyboard shortcuts away from what is typed here.
    const host = h(HOST, { 'data-lm-suppress-shortcuts': true });
    host.attachShadow({ mode: 'open' }).append(h('style', null, styles), this.#dialog);
    this.#dialog.onclose = () => {
      this.#calls.abort();
      this.#page.abort();
      host.remove();
    };
    this.#choose(chosen);
    document.body.append(host);
    this.#dialog.showModal();
  }

  #choose(id: string): void {
    this.#reset();
    this.#page.abort();
    this.#page = new AbortController();
    this.#tab = undefined;
    this.#offer(USE);
    this.#form = id === PRACTICE || id === TAB_PRESET ? undefined : this.#formFor(id);
    this.#form?.refresh();
    this.#testButton.hidden = !this.#form;
    if (id === TAB_PRESET) void this.#showTabModels(this.#page.signal);
    else this.#panel.replaceChildren(this.#form?.element ?? this.#aboutPractice());
  }

  /** Sets the main button's words. Null turns it off. */
  #offer(label: string | null): void {
    this.#useButton.disabled = label === null;
    this.#useButton.textContent = label ?? USE;
  }

  async #showTabModels(closed: AbortSignal): Promise<void> {
    this.#offer(null);
    this.#panel.replaceChildren();
    const inTab = (endpoint: { base_url: string; model: string } | null) =>
      endpoint?.base_url === TAB_URL ? endpoint.model : undefined;
    const loaded = await import('../tab-model/ui/panel').catch(() => null);
    if (closed.aborted) return;
    if (!loaded) {
      const advice = 'Check your connection, then reload the page.';
      return this.#outcome.show('bad', 'The list of models could not be loaded', advice);
    }
    this.#tab = new loaded.TabModelPanel(inTab(lastRealEndpoint()) ?? inTab(defaultEndpoint()), {
      closed,
      onAction: (label) => closed.aborted || this.#offer(label),
      onDelete: (name) => name === inTab(currentEndpoint()) && chooseEndpoint(null),
    });
    this.#panel.replaceChildren(this.#tab.element);
    await this.#tab.refresh();
  }

  #formFor(id: string): EndpointForm {
    const known = [lastRealEndpoint(), defaultEndpoint()];
    const start =
      known.find((endpoint) => endpoint?.preset === id && endpoint.base_url !== TAB_URL) ??
      undefined;
    const form =
      this.#forms.get(id) ?? new EndpointForm(presetNamed(id), start, () => void this.#list());
    this.#forms.set(id, form);
    return form;
  }

  #aboutPractice(): HTMLElement {
    const kept = savedKey();
    const forget = () => {
      forgetKey();
      this.#choose(PRACTICE);
      this.#outcome.show('good', 'The key is forgotten.');
      this.#useButton.focus();
    };
    return h(
      'div',
      null,
      h(
        'p',
        { class: 'advice' },
        'The practice model is a simulator: a set of rules that runs in this tab. It needs no ',
        'key, costs nothing and sends nothing anywhere. It reacts to what you send, but it is ',
        'not an LLM and knows very little.',
      ),
      kept &&
        h(
          'div',
          { class: 'row field' },
          h('p', null, `Your key for ${authorityOf(kept.base_url)} is still saved.`),
          button('Forget key', forget),
        ),
    );
  }

  /** Drops the last result and any call under way: they were about other values. */
  #reset(): void {
    this.#calls.abort();
    this.#calls = new AbortController();
    this.#outcome.clear();
  }

  /** Waits for a call. Gives undefined if it failed, which is shown, or was overtaken. */
  async #await<T>(doing: string, call: (signal: AbortSignal) => Promise<T>, advice = '') {
    this.#reset();
    const { signal } = this.#calls;
    this.#outcome.show('busy', doing);
    try {
      const result = await call(signal);
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (signal.aborted) return undefined;
      if (error instanceof Problem) {
        const more = error.kind === 'wrong_address' ? advice : '';
        this.#outcome.show('bad', error.title, more || error.message, error.said);
      } else {
        this.#outcome.show('bad', 'The call could not be made', 'Check the address and the key.');
      }
      return undefined;
    }
  }

  async #list(): Promise<void> {
    const form = this.#form;
    const endpoint = form?.read(false);
    if (!form || !endpoint) return;
    const ids = await this.#await(
      'Asking for the list of models…',
      (signal) => listModels(endpoint, signal),
      'There is no list of models here. Check the address (most end in `/v1`), or type a ' +
        "model's name and press Test.",
    );
    if (!ids) return;
    form.showModels(ids);
    if (ids.length) {
      this.#outcome.show(
        'good',
        `Found ${counted(ids.length, 'model')}. Pick one, then press Test.`,
      );
    } else {
      this.#outcome.show('warn', 'The server lists no chat models', 'Load one, or type its name.');
    }
  }

  async #test(): Promise<void> {
    const form = this.#form;
    if (form && !form.hasModel) await this.#list();
    const endpoint = form === this.#form && form?.hasModel && form.read(true);
    if (!endpoint) return;
    const call = await this.#await('Asking the model to call a tool…', (signal) =>
      testModel(endpoint, signal),
    );
    if (call) {
      this.#outcome.show('good', 'It works', `The model asked for a tool: \`${call}\`.`);
    } else if (call === null) {
      this.#outcome.show(
        'warn',
        'The model answered, but did not call the tool',
        'It will do for plain chat, but most lessons need tool calls. Try another model.',
      );
    }
  }

  async #save(event: Event): Promise<void> {
    event.preventDefault();
    if (this.#tab) {
      const model = await this.#tab.use();
      if (model) this.#use({ base_url: TAB_URL, model, preset: TAB_PRESET, key: '' });
      return;
    }
    const endpoint = this.#form ? this.#form.read(true) : null;
    if (endpoint || !this.#form) this.#use(endpoint);
  }

  #use(endpoint: Endpoint | null): void {
    if (chooseEndpoint(endpoint, this.#form?.remember)) {
      this.#dialog.close();
    } else {
      this.#outcome.show(
        'warn',
        'In use, but only on this page',
        'This browser does not let the course store anything, so choose again in each lesson.',
      );
    }
  }
}
