// @vitest-environment node

import 'fake-indexeddb/auto';

import { sha256 } from 'hash-wasm';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';

import { download } from '../../src/tab-model/library/download';
import { readFolder } from '../../src/tab-model/library/folder';
import { openModels, PIECE, storedFiles } from '../../src/tab-model/library/pieces';
import * as store from '../../src/tab-model/library/store';
import type { Offer } from '../../src/tab-model/protocol';

vi.mock('../../src/shared/site', () => ({
  siteRoot: () => new URL('http://localhost/'),
  storageName: (part: string) => part,
}));

const DATA = new Uint8Array(PIECE + 1000).map((_, i) => i % 251);
const OFFER: Offer = {
  name: 'm',
  title: 'M',
  kind: 'chat',
  folder: 'models/m',
  files: [{ path: 'weights', size: DATA.length, sha256: await sha256(DATA) }],
};

const get = () => download(OFFER, { signal: new AbortController().signal, onProgress() {} });
const completed = async () => (await store.storedModels()).map((each) => each.completed !== null);

function serve(answer: () => Response) {
  const fetch = vi.fn((_url: URL, _options: RequestInit) => Promise.resolve(answer()));
  vi.stubGlobal('fetch', fetch);
  return fetch;
}

function breakingOff(): Response {
  const chunks = [DATA.slice(0, PIECE + 10)];
  const pull = (stream: ReadableStreamDefaultController) =>
    chunks.length ? stream.enqueue(chunks.pop()) : stream.error(new TypeError('network error'));
  return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }));
}

beforeEach(async () => {
  vi.stubGlobal('navigator', {});
  await store.deleteModel('m');
});
afterEach(() => vi.restoreAllMocks());

test.each([206, 200])(
  'a broken-off download goes on, from a server that answers %i',
  async (status) => {
    serve(breakingOff);
    await expect(get()).rejects.toMatchObject({ title: 'The download broke off' });
    expect(await completed()).toEqual([false]);
    const fetch = serve(() => new Response(DATA.slice(status === 206 ? PIECE : 0), { status }));
    await get();
    expect(fetch.mock.calls[0][1].headers).toEqual({ Range: `bytes=${PIECE}-` });
    expect(await completed()).toEqual([true]);
    const { weights } = storedFiles(await openModels(store.databaseName()), OFFER);
    expect(await weights.read(PIECE - 5, PIECE + 5)).toEqual(DATA.slice(PIECE - 5, PIECE + 5));
  },
);

test.each([
  ['checksum', DATA.with(7, 0)],
  ['size', '<html>Sign in</html>'],
  ['size', new Uint8Array(DATA.length + 1)],
])('a file with the wrong %s is thrown away', async (what, body) => {
  serve(() => new Response(body));
  await expect(get()).rejects.toThrow(`expected ${what}`);
  expect([await completed(), await store.countPieces('m', 'weights')]).toEqual([[false], 0]);
});

test("nothing is fetched when it would crowd out the learner's work", async () => {
  const estimate = () => Promise.resolve({ quota: 200e6, usage: 99e6 });
  vi.stubGlobal('navigator', { storage: { estimate } });
  const fetch = serve(() => new Response(DATA));
  await expect(get()).rejects.toThrow(/100 MB stays free for your work/);
  expect(fetch).not.toHaveBeenCalled();
});

test('running out of room part-way gives all of it back', async () => {
  serve(breakingOff);
  await get().catch(() => undefined);
  serve(() => new Response(DATA));
  vi.spyOn(store, 'addPiece').mockRejectedValue(new DOMException('', 'QuotaExceededError'));
  await expect(get()).rejects.toMatchObject({ title: 'The browser ran out of room for the model' });
  expect([await completed(), await store.countPieces('m', 'weights')]).toEqual([[], 0]);
});

function picked(...paths: string[]): File[] {
  return paths.map((path) =>
    Object.assign(new File(['{}'], path.split('/').at(-1) ?? ''), { webkitRelativePath: path }),
  );
}

test('a folder gives the export that suits the device', async () => {
  const names = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'README.md'];
  names.push('onnx/model_q4.onnx', 'onnx/model_q4.onnx_data', 'onnx/model_int8.onnx');
  const files = picked(...names.map((name) => `Downloads/My Model/${name}`));
  const weights = async (device: 'cpu' | 'gpu') =>
    (await readFolder(files, device)).offer.files.slice(3).map(({ path }) => path);
  expect(await weights('cpu')).toEqual(['onnx/model_int8.onnx']);
  expect(await weights('gpu')).toEqual(['onnx/model_q4.onnx', 'onnx/model_q4.onnx_data']);
  expect((await readFolder(files, 'cpu')).offer.name).toBe('my-model');
});

test('a folder that is no model says what it lacks', async () => {
  await expect(readFolder(picked('a/cat.png'), 'cpu')).rejects.toThrow(/no config.json/);
  const two = picked('a/b/config.json', 'a/c/config.json');
  await expect(readFolder(two, 'cpu')).rejects.toThrow(/several models/);
});
