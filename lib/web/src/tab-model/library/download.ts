/** Brings a model's files into the store, checked, and never at the cost of the learner's work. */

import { createSHA256 } from 'hash-wasm';

import { wholeMegabytes } from '../../shared/format';
import type { Offer, OfferedFile } from '../protocol';
import { addressOf, sizeOf } from './offers';
import { PIECE } from './pieces';
import * as store from './store';

/** Left free for notebooks and files, which share the browser's allowance with the models. */
const RESERVE = 100e6;

export class DownloadError extends Error {
  constructor(
    readonly title: string,
    advice: string,
  ) {
    super(advice);
  }
}

export interface Watcher {
  signal: AbortSignal;
  /** `kept` of the bytes that are `done` were there from an earlier try. */
  onProgress(done: number, kept: number): void;
}

/** Goes on from where an earlier try ended. `disk` stands in for the network. */
export async function download(
  offer: Offer,
  watcher: Watcher,
  disk?: Record<string, Blob>,
): Promise<void> {
  try {
    const earlier = (await store.storedModels()).find((each) => each.offer.name === offer.name);
    if (disk || JSON.stringify(earlier?.offer) !== JSON.stringify(offer)) {
      await store.deleteModel(offer.name);
    }
    let kept = 0;
    for (const { path, size } of offer.files) {
      kept += Math.min(size, PIECE * (await store.countPieces(offer.name, path)));
    }
    await requireRoom(sizeOf(offer) - kept);
    // A browser that is short of space clears a whole site at once, unless it has agreed not to.
    void navigator.storage?.persist?.();
    await store.recordModel(offer, null);
    let done = kept;
    const count = (bytes: number) => watcher.onProgress((done += bytes), kept);
    for (const file of offer.files) {
      const rest = (from: number) =>
        disk ? chunksOf(disk[file.path].stream()) : fetchFrom(offer, file, from, watcher.signal);
      await storeFile(offer.name, file, rest, count, watcher.signal);
    }
    await store.recordModel(offer, Date.now());
  } catch (error) {
    if (watcher.signal.aborted || error instanceof DownloadError) throw error;
    await store.deleteModel(offer.name).catch(() => undefined);
    const full = (error as Error | null)?.name === 'QuotaExceededError';
    throw new DownloadError(
      full ? 'The browser ran out of room for the model' : 'The browser would not store the model',
      `${full ? '' : `It said: ${String(error)} `}What had arrived is removed, and your work is ` +
        'untouched. Free some disk space, or leave a private window, and try again.',
    );
  }
}

async function requireRoom(bytes: number): Promise<void> {
  const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
  if (quota - usage >= bytes + RESERVE) return;
  throw new DownloadError(
    'There is not enough room for this model',
    `It needs ${wholeMegabytes(bytes)}, and ${wholeMegabytes(RESERVE)} stays free for your work, but the ` +
      `browser allows this site only ${wholeMegabytes(Math.max(quota - usage, 0))} more. Delete ` +
      'another model, free some disk space, or choose a smaller model.',
  );
}

async function storeFile(
  name: string,
  file: OfferedFile,
  rest: (from: number) => AsyncIterable<Uint8Array>,
  count: (bytes: number) => void,
  signal: AbortSignal,
): Promise<void> {
  const hash = await createSHA256();
  let size = 0;
  while (size < file.size) {
    signal.throwIfAborted();
    const earlier = await store.getPiece(name, file.path, size / PIECE);
    if (!earlier) break;
    hash.update(earlier);
    size += earlier.length;
  }
  const piece = new Uint8Array(PIECE);
  for await (let chunk of size < file.size ? rest(size) : []) {
    signal.throwIfAborted();
    if (size + chunk.length > file.size) {
      size = Infinity;
      break;
    }
    hash.update(chunk);
    count(chunk.length);
    while (chunk.length > 0) {
      const [index, start] = [Math.floor(size / PIECE), size % PIECE];
      const part = chunk.subarray(0, PIECE - start);
      piece.set(part, start);
      size += part.length;
      chunk = chunk.subarray(part.length);
      if (size % PIECE === 0 || size === file.size) {
        await store.addPiece(name, file.path, index, piece.slice(0, start + part.length));
      }
    }
  }
  if (size === file.size && (!file.sha256 || hash.digest() === file.sha256)) return;
  await store.deleteFile(name, file.path);
  throw new DownloadError(
    'The download is damaged',
    `What arrived as ${file.path} does not have the expected ` +
      `${size === file.size ? 'checksum' : 'size'}, so it was thrown away. Try again.`,
  );
}

async function* fetchFrom(offer: Offer, file: OfferedFile, from: number, signal: AbortSignal) {
  const url = addressOf(offer, file.path);
  const headers: HeadersInit = from > 0 ? { Range: `bytes=${from}-` } : {};
  // Without no-store, the browser's own cache would keep a second copy.
  const request = fetch(url, { signal, headers, cache: 'no-store', referrerPolicy: 'no-referrer' });
  const response = await request.catch(() => {
    throw new DownloadError(
      `${url.host} could not be reached`,
      'Check your connection, and try again. A network may also block the address.',
    );
  });
  if (!response.ok || !response.body) {
    throw new DownloadError(
      `${url.host} did not send the model`,
      `It answered ${response.status} for ${file.path}. Try again later, or choose another model.`,
    );
  }
  // A server that does not know ranges starts from the top.
  let skip = response.status === 206 ? 0 : from;
  try {
    for await (const chunk of chunksOf(response.body)) {
      if (skip < chunk.length) yield chunk.subarray(skip);
      skip = Math.max(skip - chunk.length, 0);
    }
  } catch {
    throw new DownloadError(
      'The download broke off',
      'Check your connection, and try again. It will go on from where it stopped.',
    );
  }
}

/** Safari cannot loop over a stream. */
async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncIterable<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    void reader.cancel().catch(() => undefined);
  }
}
