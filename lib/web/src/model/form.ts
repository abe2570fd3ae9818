/** One provider's address, key and model. Each provider has its own form, so no key strays. */

import { isLoopback } from '../shared/addresses';
import { button, h } from '../ui/dom';
import { withCode } from '../ui/inline-code';
import { Field } from './dialog-controls';
import { InvalidSetting, normalizeKey, normalizeModel, normalizeUrl } from './normalize';
import { authorityOf, presetAt, type Preset } from './presets';
import { forgetKey, savedKey, type Endpoint } from './settings';

const REMEMBER_WARNING =
  'Do not tick this on a shared computer: the next person could read the key. So could every ' +
  `other site at ${location.host}, because they all share one storage.`;

const COST = 'Your messages go to this provider, which may charge for each call. ';

/** Runs `normalize`, giving undefined where the value is invalid. */
function attempt(
  normalize: () => string,
  onProblem?: (message: string) => void,
): string | undefined {
  try {
    return normalize();
  } catch (error) {
    if (!(error instanceof InvalidSetting)) throw error;
    onProblem?.(error.message);
    return undefined;
  }
}

export class EndpointForm {
  readonly element: HTMLElement;
  readonly #preset: Preset;
  readonly #address = new Field('address', 'Address', {
    inputmode: 'url',
    placeholder: 'https://api.example.com/v1',
  });
  readonly #forget = button('Forget key', () => this.#forgetKey());
  readonly #remember = h('input', { type: 'checkbox', 'aria-describedby': 'keeping' });
  readonly #keeping = h('p', { 'data-tone': 'warn', id: 'keeping', 'aria-live': 'polite' });
  readonly #list = h('select', { 'aria-label': 'Listed models', hidden: true });
  readonly #key: Field;
  readonly #model: Field;
  #listed: string[] = [];

  constructor(preset: Preset, start: Omit<Endpoint, 'key'> | undefined, onList: () => void) {
    this.#preset = preset;
    const keyLabel = preset.where === 'hosted' ? 'API key' : 'API key (if the server needs one)';
    this.#key = new Field('key', keyLabel, { type: 'password' }, this.#forget, [
      h('label', { class: 'tick' }, this.#remember, 'Remember on this device'),
      this.#keeping,
    ]);
    this.#model = new Field('model', 'Model', {}, button('List models', onList), this.#list);
    this.#address.value = start?.base_url ?? preset.base_url;
    this.#model.value = start?.model ?? '';
    this.#model.hint.textContent = 'Type its name, or list the models and pick one.';
    this.#remember.checked = this.#savedKey()?.remembered ?? false;
    this.element = h(
      'div',
      { oninput: () => this.refresh() },
      h('p', { class: 'advice' }, preset.where === 'hosted' && COST, withCode(preset.advice ?? '')),
      [this.#address, this.#key, this.#model].map((field) => field.element),
    );

    this.#address.input.onchange = () => (this.#address.value = this.#url() ?? this.#address.value);
    this.#address.input.oninput = () => this.showModels([]);
    this.#model.input.oninput = () => this.#drawList(this.#model.value.trim());
    this.#list.onchange = () => (this.#model.value = this.#list.value);
    this.#key.input.oninput = (event) => {
      const pasted = (event as InputEvent).inputType === 'insertFromPaste';
      if (pasted && this.#url() && !this.#model.value) setTimeout(onList);
    };
    this.refresh();
  }

  get remember(): boolean {
    return this.#remember.checked;
  }

  get hasModel(): boolean {
    return this.#model.value.trim() !== '';
  }

  /** The normalized values; or null, after naming the first problem beside its field. */
  read(needsModel: boolean): Endpoint | null {
    const normalized = (field: Field, normalize: (text: string) => string) => {
      field.complain('');
      return attempt(
        () => normalize(field.value),
        (message) => {
          field.complain(message);
          field.input.focus();
          field.hint.scrollIntoView({ block: 'nearest' });
        },
      );
    };
    const base_url = normalized(this.#address, normalizeUrl);
    if (base_url === undefined) return null;
    this.#address.value = base_url;
    const saved = savedKey(base_url)?.key ?? '';
    const key = normalized(this.#key, (text) =>
      normalizeKey(normalizeKey(text) || saved, base_url),
    );
    if (key === undefined) return null;
    const model = needsModel ? normalized(this.#model, normalizeModel) : '';
    if (model === undefined) return null;
    if (model) this.#model.value = model;
    // A known address decides; otherwise the choice does, as for a gateway in front of a provider.
    const known = presetAt(authorityOf(base_url));
    const byAddress = known.where === 'hosted' || this.#preset.where === 'custom';
    return { base_url, model, key, preset: (byAddress ? known : this.#preset).id };
  }

  /** Offers these models, and fills in a likely one if none is named yet. */
  showModels(ids: string[]): void {
    this.#listed = ids;
    const likely = new RegExp(this.#preset.suggested_models ?? '$.');
    const suggestion = ids.length === 1 ? ids[0] : ids.findLast((id) => likely.test(id));
    if (suggestion && !this.hasModel) this.#model.value = suggestion;
    this.#drawList('');
  }

  /** Brings the hints up to date with what is typed and what is stored. */
  refresh(): void {
    const url = this.#url();
    const host = authorityOf(url ?? '');
    const saved = this.#savedKey();
    const { key_page, name } = this.#preset;
    const exposed = url?.startsWith('http:') && !isLoopback(host.replace(/:\d+$/, ''));
    this.#address.hint.textContent = exposed
      ? 'This address is not encrypted: others on the network can read your messages and key.'
      : '';
    this.#forget.hidden = !saved;
    this.#key.input.placeholder = saved ? 'Saved. Paste to replace it.' : '';
    this.#key.hint.replaceChildren(
      `It is sent only to ${host || 'the address above'}. `,
      key_page
        ? h('a', { href: key_page, target: '_blank', rel: 'noreferrer' }, `Get a key from ${name}`)
        : '',
    );
    const keeping = this.remember ? REMEMBER_WARNING : 'Otherwise the key lasts for this tab.';
    if (this.#keeping.textContent !== keeping) this.#keeping.textContent = keeping;
    this.#keeping.className = this.remember ? 'outcome' : 'hint';
  }

  #url(): string | undefined {
    return attempt(() => normalizeUrl(this.#address.value));
  }

  #savedKey() {
    return savedKey(this.#url() ?? '');
  }

  #forgetKey(): void {
    forgetKey();
    this.#key.value = '';
    this.#remember.checked = false;
    this.refresh();
    this.#key.input.focus();
  }

  #drawList(filter: string): void {
    const ids = this.#listed.filter((id) => id.toLowerCase().includes(filter.toLowerCase()));
    this.#list.size = Math.max(2, Math.min(ids.length, 5));
    this.#list.replaceChildren(...ids.map((id) => h('option', { value: id }, id)));
    this.#list.value = this.#model.value;
    this.#list.hidden = ids.length === 0;
  }
}
