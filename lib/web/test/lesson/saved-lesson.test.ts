import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';

import { SavedLesson } from '../../src/lesson/saved-lesson';
import { makeBackup } from '../../src/storage/backup';
import { listCopies } from '../../src/storage/copies';
import { notebookFile, readFile, writeFile } from '../../src/storage/files';
import type { Notebook, NotebookCell } from '../../src/storage/notebooks';
import { setOpenLesson } from '../../src/storage/open-lesson';
import { changed, course, lesson, PATH, printed, sources, wipeBrowser } from '../storage/samples';

function publish(notebook: Notebook): void {
  vi.stubGlobal('fetch', () => Promise.resolve(Response.json(notebook)));
}

async function openTab() {
  const saved = new SavedLesson(PATH);
  const { content, arrival } = (await saved.load())!;
  const tab = {
    saved,
    arrival,
    content,
    change(index: number, change: Partial<NotebookCell>) {
      tab.content = changed(tab.content, index, change);
      saved.changed();
      return saved.flush();
    },
    answer: (source: string) => tab.change(2, { source }),
  };
  saved.attach({ read: () => tab.content, show: (content) => (tab.content = content) });
  setOpenLesson(saved);
  return tab;
}

const storedAnswer = async () => sources((await readFile(PATH))?.content)[2];
const copiedAnswers = async () => (await listCopies()).map(({ content }) => sources(content)[2]);
const fillStorage = () =>
  vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(() => {
    throw new DOMException('full', 'QuotaExceededError');
  });

beforeEach(() => {
  wipeBrowser();
  publish(lesson());
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

describe('saving', () => {
  it('stores nothing for a lesson that was only opened', async () => {
    const tab = await openTab();
    await tab.change(1, { metadata: { trusted: false } });
    expect(await readFile(PATH)).toBeUndefined();
    expect(tab.saved.state).toBe('saved');
  });

  it('saves within a second even while the typing goes on', async () => {
    const tab = await openTab();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    for (let letters = 1; letters <= 10; letters++) {
      tab.content = changed(tab.content, 2, { source: 'x'.repeat(letters) });
      tab.saved.changed();
      await vi.advanceTimersByTimeAsync(100);
    }
    vi.useRealTimers();
    await vi.waitFor(async () => expect(await storedAnswer()).toMatch(/^x+$/), 20_000);
  });

  it('backs up from the screen while storage is full, and saves once there is room', async () => {
    const tab = await openTab();
    const full = fillStorage();
    await tab.answer('mine');
    expect([tab.saved.state, tab.saved.atRisk]).toEqual(['failed', true]);
    expect(sources((await makeBackup(course)).items[0].content)[2]).toBe('mine');
    await expect(tab.saved.reset()).rejects.toThrow('full');
    expect(sources(tab.content)[2]).toBe('mine');
    full.mockRestore();
    await tab.saved.flush();
    expect([tab.saved.state, await storedAnswer()]).toEqual(['saved', 'mine']);
  });

  it('opens a saved lesson with the network down', async () => {
    await (await openTab()).answer('mine');
    vi.stubGlobal('fetch', () => Promise.reject(new TypeError('Failed to fetch')));
    expect(sources((await openTab()).content)[2]).toBe('mine');
  });

  it('keeps a saved file that it cannot read, and opens a fresh lesson', async () => {
    await writeFile(PATH, notebookFile('scribble'), undefined);
    expect((await openTab()).arrival).toBe('was-unreadable');
    expect(await listCopies()).toMatchObject([{ content: 'scribble', reason: 'unreadable' }]);
  });

  it('keeps a copy on reset', async () => {
    const tab = await openTab();
    await tab.answer('mine');
    await tab.saved.reset();
    expect(sources(tab.content)).toEqual(sources(lesson()));
    expect([await storedAnswer(), await copiedAnswers()]).toEqual(['greet = None', ['mine']]);
  });
});

describe('a new version of the lesson', () => {
  const fixed = lesson('v2', { prose: '# One, fixed' });

  it.each<[string, (tab: Awaited<ReturnType<typeof openTab>>) => Promise<unknown>]>([
    ['cells were only run', (tab) => tab.change(1, printed('1'))],
    ['an edit was undone', (tab) => tab.answer('x').then(() => tab.answer('greet = None\n'))],
    [
      'an empty cell was added',
      (tab) => {
        tab.content.cells.push({ id: 'z', cell_type: 'code', source: '', metadata: {} });
        return tab.saved.flush();
      },
    ],
  ])('arrives by itself when %s', async (_, act) => {
    await act(await openTab());
    publish(fixed);
    const tab = await openTab();
    expect([tab.arrival, sources(tab.content)[0]]).toEqual(['updated', '# One, fixed']);
    expect((await openTab()).arrival).toBe('usual');
  });

  it('is offered for an edited lesson, and brings the answers along', async () => {
    await (await openTab()).answer('mine');
    publish(fixed);
    const tab = await openTab();
    expect([tab.arrival, sources(tab.content)[0]]).toEqual(['update-available', '# One']);
    await tab.saved.update();
    expect(sources(tab.content)).toEqual(['# One, fixed', 'print(1)', 'mine']);
    expect([tab.saved.newerVersion, await copiedAnswers()]).toEqual([undefined, ['mine']]);

    publish(lesson('v3'));
    expect((await openTab()).arrival).toBe('update-available');
  });

  it("keeps the instructor's new starter, with the old answer among the copies", async () => {
    await (await openTab()).answer('mine');
    publish(lesson('v2', { starter: 'greet = ...' }));
    const tab = await openTab();
    await tab.saved.update();
    expect([sources(tab.content)[2], await copiedAnswers()]).toEqual(['greet = ...', ['mine']]);
  });
});

describe('two tabs', () => {
  it.each([
    ['mine', 'second, more', 'first'],
    ['theirs', 'first', 'second, more'],
  ] as const)('keep both versions when the choice is %s', async (choice, kept, copied) => {
    const [first, second] = [await openTab(), await openTab()];
    await Promise.all([first.answer('first'), second.answer('second')]);
    await second.answer('second, more');
    expect([first.saved.state, second.saved.state]).toEqual(['saved', 'conflict']);
    expect([await storedAnswer(), await copiedAnswers()]).toEqual(['first', ['second, more']]);

    await second.saved.settleConflict(choice);
    expect([second.saved.state, sources(second.content)[2]]).toEqual(['saved', kept]);
    expect([await storedAnswer(), await copiedAnswers()]).toEqual([kept, [copied]]);
  });

  it('let a tab catch up only if it has no changes of its own', async () => {
    const [first, idle, busy] = [await openTab(), await openTab(), await openTab()];
    await first.answer('first');
    busy.content = changed(busy.content, 2, { source: 'typing' });
    expect([await idle.saved.catchUp(), await busy.saved.catchUp()]).toEqual([true, false]);
    expect([sources(idle.content)[2], sources(busy.content)[2]]).toEqual(['first', 'typing']);
  });
});
