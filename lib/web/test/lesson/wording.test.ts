import { describe, expect, it } from 'vitest';

import { Header } from '../../src/lesson/header';
import { showLoadFailure } from '../../src/lesson/not-found';
import { placeOf } from '../../src/lesson/position';
import { tellCaughtUp, watchSaving } from '../../src/lesson/save-notices';
import { SavedLesson } from '../../src/lesson/saved-lesson';
import { noticeArea } from '../../src/ui/notices';

const nothing = () => undefined;
const { signal } = new AbortController();

describe.each([
  ['01-one.ipynb', 'lesson'],
  ['notebooks/Mine.ipynb', 'notebook'],
])('%s is called a %s', (path, noun) => {
  it('in the notices about another tab', () => {
    const saved = Object.assign(new SavedLesson(path), { state: 'conflict' });
    watchSaving(saved, nothing, signal);
    tellCaughtUp(saved);
    expect(noticeArea.textContent).toContain(`This ${noun} was also changed in another tab.`);
    expect(noticeArea.textContent).toContain(`You changed this ${noun} in another tab`);
  });

  it('in the header', () => {
    const running = { run: nothing, runAll: nothing, stop: nothing, restart: nothing };
    const actions = { ...running, skip: nothing, menu: () => [] };
    const { node } = new Header(placeOf(path, null), actions, signal);
    expect(node.querySelector('button')?.textContent).toBe(`Skip to the ${noun}`);
  });

  it('when it does not load', () => {
    showLoadFailure(path, new Error('The server answered 500.'));
    expect(document.querySelector('h1')?.textContent).toBe(`This ${noun} did not load`);
  });
});
