import { describe, expect, it, vi } from 'vitest';

import { h } from '../../src/ui/dom';
import { typeset } from '../../src/ui/math';

const draw = vi.hoisted(() => vi.fn());
vi.mock('../../src/ui/math-typesetter', () => ({ draw }));

describe('finding maths', () => {
  it.each([
    ['So $a^2$ and $2x$.', ['$a^2$', '$2x$']],
    ['The $n$th, for $ x_1 < 3 $', ['$n$', '$ x_1 < 3 $']],
    ['$$\na + b\n$$', ['$$\na + b\n$$']],
    ['\\begin{align*}a &= b\\end{align*}', ['\\begin{align*}a &= b\\end{align*}']],
    ['It costs $0.15 in and $0.60 out, or $5-$10.', []],
    ['Pay 5 $ now and 6 $ later.', []],
  ])('%s', async (text, formulas) => {
    draw.mockClear();
    const root = h('p', null, text, h('code', null, '$b$'));
    await typeset(root);
    await typeset(root);
    expect([...root.querySelectorAll('.math')].map((node) => node.textContent)).toEqual(formulas);
    expect(draw).toHaveBeenCalledTimes(formulas.length);
    expect(root.textContent).toBe(`${text}$b$`);
  });
});
