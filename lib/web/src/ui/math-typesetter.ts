/** LaTeX as MathML, which browsers lay out themselves and screen readers can read. */

import temml from 'temml';

import { h } from './dom';
import styles from './math.css';

// A font can only be declared for the whole document.
document.head.append(h('style', null, styles));

export function draw(formula: HTMLElement): void {
  const written = formula.textContent;
  const displayMode = !/^\$[^$]/.test(written);
  // A formula with a fault is shown in red, with the reason.
  temml.render(written.replace(/^\$+|\$+$/g, ''), formula, { displayMode, throwOnError: false });
  formula.classList.toggle('display', displayMode);
  // It may scroll sideways, and so must be within the keyboard's reach.
  if (displayMode) formula.tabIndex = 0;
  const root = formula.getRootNode();
  if (root instanceof ShadowRoot && !root.querySelector('#math-styles')) {
    root.append(h('style', { id: 'math-styles' }, styles));
  }
}
