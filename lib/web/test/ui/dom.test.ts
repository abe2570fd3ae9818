import { expect, test, vi } from 'vitest';

import { h } from '../../src/ui/dom';
import { siteRoot, storageName } from '../../src/shared/site';

test('text stays text, and empty children are left out', () => {
  const element = h('p', null, '<b>x</b>', [0, null, false, [h('i')]]);
  expect(element.innerHTML).toBe('&lt;b&gt;x&lt;/b&gt;0<i></i>');
});

test('attributes may be switches or listeners', () => {
  const onclick = vi.fn();
  const button = h('button', { hidden: true, disabled: false, tabindex: 0, onclick });
  button.click();
  expect(button.outerHTML).toBe('<button hidden="" tabindex="0"></button>');
  expect(onclick).toHaveBeenCalledOnce();
});

test('a reading page and the notebook agree on the root', () => {
  history.replaceState(null, '', '/school/course/app/notebooks/index.html?path=a.ipynb');
  expect(storageName('progress')).toBe('looplab:/school/course/:progress');
  history.replaceState(null, '', '/school/course/read/a.html');
  document.head.append(h('meta', { name: 'looplab-root', content: '../' }));
  expect(siteRoot().pathname).toBe('/school/course/');
});
