/** The small pieces that the model dialog is built from. */

import { TAB_PRESET } from '../tab-model/address';
import { withCode } from '../ui/inline-code';
import { type Attributes, type Child, h } from '../ui/dom';
import { type Preset, PRESETS } from './presets';

export const PRACTICE = 'practice';

/** A labelled text box, with room under it for a hint and for what is wrong. */
export class Field {
  readonly input: HTMLInputElement;
  readonly hint: HTMLElement;
  readonly element: HTMLElement;
  readonly #error: HTMLElement;

  constructor(id: string, label: string, attributes: Attributes, beside?: Child, below?: Child) {
    this.input = h('input', {
      id,
      autocomplete: 'off',
      autocapitalize: 'off',
      spellcheck: 'false',
      'aria-describedby': `${id}-error ${id}-hint`,
      ...attributes,
    });
    this.input.addEventListener('input', () => this.complain(''));
    this.hint = h('p', { id: `${id}-hint`, class: 'hint' });
    this.#error = h('p', { id: `${id}-error`, class: 'error', role: 'alert' });
    this.element = h(
      'div',
      { class: 'field' },
      h('label', { for: id }, label),
      h('div', { class: 'row' }, this.input, beside),
      this.#error,
      this.hint,
      below,
    );
  }

  get value(): string {
    return this.input.value;
  }

  set value(text: string) {
    this.input.value = text;
    this.complain('');
  }

  complain(message: string): void {
    this.#error.textContent = message;
    this.input.setAttribute('aria-invalid', String(message !== ''));
  }
}

export function providerPicker(chosen: string, onChoose: (id: string) => void): HTMLElement {
  const option = (id: string, name: string) =>
    h(
      'label',
      { class: 'chip' },
      h('input', {
        type: 'radio',
        name: 'provider',
        value: id,
        checked: id === chosen,
        autofocus: id === chosen,
        onchange: () => onChoose(id),
      }),
      name,
    );
  const group = (title: string, options: Child) =>
    h('div', { class: 'group' }, h('span', null, title), h('div', { class: 'chips' }, options));
  const presets = (wanted: (preset: Preset) => boolean) =>
    PRESETS.filter(wanted).map((preset) => option(preset.id, preset.name));
  return h(
    'fieldset',
    { 'aria-label': 'Provider' },
    group('With no key', [option(PRACTICE, 'Practice model'), option(TAB_PRESET, 'In this tab')]),
    group(
      'With a key',
      presets((preset) => preset.where === 'hosted'),
    ),
    group(
      'Your own server',
      presets((preset) => preset.where !== 'hosted'),
    ),
  );
}

type Tone = 'busy' | 'good' | 'warn' | 'bad';

/** Where the result of a test appears, also for screen readers. */
export class Outcome {
  readonly element = h('div', { role: 'status' });

  show(tone: Tone, title: string, text = '', said = ''): void {
    this.element.replaceChildren(
      h(
        'div',
        { class: 'outcome', 'data-tone': tone },
        h('strong', null, title),
        text && h('p', null, withCode(text)),
        said && h('p', { class: 'said' }, 'The server said: ', h('q', null, said)),
      ),
    );
    this.element.scrollIntoView({ block: 'nearest' });
  }

  clear(): void {
    this.element.replaceChildren();
  }
}
