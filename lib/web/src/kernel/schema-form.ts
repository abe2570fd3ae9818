/** A form made from a tool's JSON Schema, and the arguments read back from it. */

import { asList, asRecord, parseJson } from '../shared/json';
import { AS_WRITTEN, h } from '../ui/dom';

type Schema = Record<string, unknown>;
type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

export interface SchemaForm {
  nodes: HTMLElement[];
  /** Undefined, with each problem shown beside its field, unless all are in order. */
  read(): Record<string, unknown> | undefined;
}

interface Kind {
  control: Control;
  hint: string;
  /** The value that was typed, or undefined if it is not what `hint` asks for. */
  parse: (text: string) => unknown;
  /** What a required field means when left blank, where that is allowed. */
  blank?: unknown;
}

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

const SCALARS = new Map<unknown, Omit<Kind, 'control'>>([
  ['string', { hint: 'text', parse: (text) => text }],
  ['number', { hint: 'a number', parse: (text) => readNumber(text, Number.isFinite) }],
  ['integer', { hint: 'a whole number', parse: (text) => readNumber(text, Number.isSafeInteger) }],
]);

let fieldsMade = 0;

function readNumber(text: string, fits: (value: number) => boolean): number | undefined {
  return NUMBER.test(text.trim()) && fits(Number(text)) ? Number(text) : undefined;
}

/** Strict schemas spell "optional" as a choice between one type and null. */
function withoutNull(schema: Schema): { schema: Schema; nullable: boolean } {
  const choices = Array.isArray(schema.type)
    ? schema.type.map((type: unknown) => ({ type }))
    : asList(schema.anyOf).map(asRecord);
  const others = choices.filter(({ type }) => type !== 'null');
  return {
    schema: others.length === 1 ? { ...schema, ...others[0] } : schema,
    nullable: others.length < choices.length,
  };
}

function kindOf(schema: Schema): Kind {
  const choices = schema.type === 'boolean' ? [true, false] : asList(schema.enum);
  if (choices.length > 0) {
    const labels = choices.map((each) => (typeof each === 'string' ? each : JSON.stringify(each)));
    const options = labels.map((label, value) => h('option', { value, ...AS_WRITTEN }, label));
    return {
      control: h('select', null, h('option', { value: '' }, 'Choose…'), options),
      hint: 'one of the choices',
      parse: (index) => choices[Number(index)],
    };
  }
  const scalar = SCALARS.get(schema.type ?? (schema.anyOf || schema.$ref ? null : 'string'));
  if (scalar) return { ...scalar, control: h('input', { autocomplete: 'off' }) };
  const control = h('textarea', { rows: 2, spellcheck: 'false' });
  const item = schema.type === 'array' && SCALARS.get(asRecord(schema.items).type);
  if (!item) return { control, hint: 'JSON', parse: parseJson };
  const parse = (text: string): unknown => {
    const values = text.split('\n').flatMap((line) => (line.trim() ? [item.parse(line)] : []));
    return values.includes(undefined) ? undefined : values;
  };
  return { control, hint: `${item.hint} on each line`, parse, blank: [] };
}

function field(name: string, declared: Schema, required: boolean) {
  const { schema, nullable } = withoutNull(declared);
  const { control, hint, parse, blank } = kindOf(schema);
  const id = `field-${++fieldsMade}`;
  const problem = h('span', { id: `${id}-problem`, class: 'problem' });
  const about = typeof schema.description === 'string' ? schema.description : '';
  control.id = id;
  control.setAttribute('aria-describedby', `${id}-about ${problem.id}`);
  const node = h(
    'div',
    { class: 'field' },
    h(
      'label',
      { for: id },
      h('span', { class: 'name', ...AS_WRITTEN }, name),
      h('span', { class: 'muted' }, ` ${hint}${required && !nullable ? '' : ', optional'}`),
    ),
    control,
    h('span', { id: `${id}-about`, class: 'muted' }, about),
    problem,
  );
  /** No entry for an optional field left blank, and undefined for a problem. */
  const read = (): [string, unknown][] | undefined => {
    const empty = control.value.trim() === '';
    const value = empty ? (nullable ? null : blank) : parse(control.value);
    const fine = value !== undefined || (empty && !required);
    problem.textContent = fine ? '' : `${name} needs ${hint}.`;
    control.setAttribute('aria-invalid', String(!fine));
    if (!fine) return undefined;
    return empty && !required ? [] : [[name, value]];
  };
  return { node, read };
}

export function parameterNames(parameters: unknown): string[] {
  return Object.keys(asRecord(asRecord(parameters).properties));
}

export function schemaForm(parameters: unknown): SchemaForm {
  const { properties, required } = asRecord(parameters);
  const fields = Object.entries(asRecord(properties)).map(([name, schema]) =>
    field(name, asRecord(schema), asList(required).includes(name)),
  );
  return {
    nodes: fields.map(({ node }) => node),
    read() {
      const entries = fields.map(({ read }) => read());
      return entries.every((each) => each !== undefined)
        ? Object.fromEntries(entries.flat())
        : undefined;
    },
  };
}
