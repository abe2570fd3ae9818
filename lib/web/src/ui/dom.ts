/** Building elements without ever parsing text as HTML. */

export type Child = Node | string | number | null | undefined | false | readonly Child[];

// Method syntax lets a listener name its own event type, such as KeyboardEvent.
type Listener = { handle(event: Event): unknown }['handle'];

/** `true` sets an empty attribute; `false`, `null` and `undefined` leave it out. */
export type Attributes = Record<string, string | number | boolean | null | undefined | Listener>;

/** For text that a browser's translation must leave alone, such as what goes to or from a model. */
export const AS_WRITTEN = { translate: 'no' };
const AS_WRITTEN_TAGS = new Set(['code', 'pre', 'kbd', 'q']);

/**
 * Makes an element. Strings among the children become text nodes, and a function under a name
 * such as `onclick` becomes a listener.
 */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes?: Attributes | null,
  ...children: Child[]
): HTMLElementTagNameMap[Tag];
export function h(tag: string, attributes?: Attributes | null, ...children: Child[]): HTMLElement;
export function h(tag: string, attributes?: Attributes | null, ...children: Child[]): HTMLElement {
  const defaults = AS_WRITTEN_TAGS.has(tag) && AS_WRITTEN;
  return fill(document.createElement(tag), { ...defaults, ...attributes }, children);
}

/** A button that submits no form. */
export function button(label: Child, onclick: () => unknown, style = 'button'): HTMLButtonElement {
  return h('button', { type: 'button', class: style, onclick: () => onclick() }, label);
}

/** `h` for SVG elements. */
export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes?: Attributes | null,
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function fill<E extends Element>(
  element: E,
  attributes: Attributes | null | undefined,
  children: readonly Child[],
): E {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === 'function') {
      element.addEventListener(name.replace(/^on/, '').toLowerCase(), value);
    } else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value === true ? '' : String(value));
    }
  }
  append(element, children);
  return element;
}

function append(parent: Element, child: Child): void {
  if (child instanceof Node) {
    parent.append(child);
  } else if (typeof child === 'string' || typeof child === 'number') {
    parent.append(String(child));
  } else if (child) {
    for (const each of child) append(parent, each);
  }
}
