import { type Child, h } from './dom';

/** Text in `backticks` is code. All of it stays text. */
export function withCode(text: string): Child {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h('code', null, part) : part));
}
