import { expect, it, vi } from 'vitest';

import { RunQueue, type Job } from '../../src/lesson/run-queue';

interface Cell {
  name: string;
}

function setUp() {
  const queue = new RunQueue<Cell>();
  const ran: string[] = [];
  const start = () => queue.open();
  const add = (cell: Cell | string, job: Partial<Job<Cell>> & { raises?: boolean } = {}) => {
    const own = typeof cell === 'string' ? { name: cell } : cell;
    const run = () => {
      ran.push(own.name);
      return job.raises ? Promise.reject(new Error('raised')) : Promise.resolve(true);
    };
    const usual = { interactive: false, mayRaise: false, run };
    return queue.add({ cell: own, ...usual, ...job }).catch(() => 'raised');
  };
  return { queue, ran, start, add };
}

const later = () => new Promise((resolve) => setTimeout(resolve));

it('holds cells until Python has started, then runs each once, in order', async () => {
  const { queue, ran, start, add } = setUp();
  const first = { name: 'a' };
  void add(first);
  await later();
  void add(first);
  await later();
  const last = add('b');
  await later();
  expect([ran, queue.stateOf(first)]).toEqual([[], 'waiting']);
  start();
  await last;
  expect([ran, queue.stateOf(first), queue.busy]).toEqual([['a', 'b'], 'done', false]);
});

it('skips an interactive cell among others, and runs it alone', async () => {
  const { queue, ran, start, add } = setUp();
  start();
  await Promise.all([add('a'), add('chat', { interactive: true }), add('b')]);
  queue.pass({ name: 'prose' });
  await add('chat beside prose', { interactive: true });
  await add('chat alone', { interactive: true });
  expect(ran).toEqual(['a', 'b', 'chat alone']);
});

it('ends a batch at an error that was not meant, but not a cell run by itself', async () => {
  const { ran, start, add } = setUp();
  const batch = [
    add('meant', { raises: true, mayRaise: true }),
    add('bug', { raises: true }),
    add('c'),
  ];
  await later();
  const alone = add('alone');
  start();
  expect(await Promise.all([...batch, alone])).toEqual([true, 'raised', false, true]);
  expect(ran).toEqual(['meant', 'bug', 'alone']);
});

it('drops the waiting cells on Stop', async () => {
  const { queue, ran, start, add } = setUp();
  let finish: (ran: boolean) => void = () => {};
  const slow = { name: 'slow' };
  const results = [add(slow, { run: () => new Promise((done) => (finish = done)) }), add('b')];
  start();
  await vi.waitFor(() => expect(queue.stateOf(slow)).toBe('running'));
  queue.stop();
  finish(true);
  expect([await Promise.all(results), ran]).toEqual([[true, false], []]);
});

it('holds cells again over a restart, and is not held up by the cell that never ended', async () => {
  const { queue, ran, start, add } = setUp();
  const [done, stuck] = [{ name: 'done' }, { name: 'stuck' }];
  start();
  await add(done);
  void add(stuck, { run: () => new Promise(() => {}) });
  await later();
  queue.close();
  const fresh = add('fresh');
  await later();
  expect([ran, queue.stateOf(done), queue.stateOf(stuck)]).toEqual([['done'], 'idle', 'idle']);
  start();
  expect([await fresh, ran]).toEqual([true, ['done', 'fresh']]);
});
