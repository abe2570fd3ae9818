/** Typesets the maths in rendered prose. The typesetter is fetched only if there is some. */

import { pattern } from '../../../looplab_site/course/math.json';
import { AS_WRITTEN, h } from './dom';

const MATH = new RegExp(pattern, 'g');
const NOT_PROSE = 'code, pre, kbd, math, script, style, textarea, .math';

function textsIn(root: Node): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  return texts.filter((text) => !text.parentElement?.closest(NOT_PROSE));
}

/** Puts each formula of a text in an element of its own. */
function formulasIn(text: Text): HTMLElement[] {
  // From the end, so that the earlier positions stay true.
  return [...text.data.matchAll(MATH)].reverse().map(({ 0: written, index }) => {
    const source = text.splitText(index);
    source.splitText(written.length);
    const formula = h('span', { class: 'math', ...AS_WRITTEN });
    source.replaceWith(formula);
    formula.append(source);
    return formula;
  });
}

/** If the typesetter cannot be fetched, the formulas stay as they were written. */
export async function typeset(root: Node): Promise<void> {
  const formulas = textsIn(root).flatMap(formulasIn);
  if (formulas.length === 0) return;
  const typesetter = await import('./math-typesetter').catch(() => undefined);
  for (const formula of formulas) typesetter?.draw(formula);
}
