/**
 * Posts each change to Python's in-memory files to the page, which stores it. A file is posted as
 * it is closed and a database as it commits, so both are safe even if Python then hangs. This is
 * not in Python, which cannot be called in the middle of its own system call.
 */

import { toBase64 } from '../shared/base64';
import { FOLDER, MAX_FILES_BYTES } from '../shared/file-changes';
import type { MirroredStore, SaveFiles } from '../shared/file-changes';

interface MemoryNode {
  id: number;
  mode: number;
  mtime: number;
  usedBytes?: number;
  contents: Record<string, MemoryNode> | Uint8Array | null;
}

/** The part of Emscripten's file system that is used here. */
export interface WatchedFileSystem {
  trackingDelegate: Record<string, (path: string) => void>;
  analyzePath(path: string): { object: MemoryNode | null };
  isDir(mode: number): boolean;
  isFile(mode: number): boolean;
}

/** Past this many bytes in one cell, changes are posted a few times a second, not one by one. */
const POSTED_AT_ONCE = 8e6;
const INTERVAL_MS = 500;
/** Looking at a file costs about as much as posting this many bytes. */
const COST_OF_A_LOOK = 100;
const SQLITE_HELPER = /^(.+)-(journal|shm)$/;
/** Where programs keep what nobody expects to last: system folders, and hidden ones. */
const TEMPORARY = /^\/(tmp|lib|dev|proc|usr|share)\/|\/\./;

function bytesOf(node: MemoryNode): Uint8Array {
  const { buffer, byteOffset } = (node.contents as Uint8Array | null) ?? new Uint8Array();
  return new Uint8Array(buffer, byteOffset, node.usedBytes);
}

/** looplab/notebook/mirror.py is its only caller. */
export class FileWatcher {
  channel: Pick<BroadcastChannel, 'postMessage'> | undefined;

  private readonly folders: { store: MirroredStore; root: string; stamps: Map<string, string> }[] =
    [];
  /** Two writes in one millisecond may leave a file's stamp as it was. */
  private readonly written = new Set<string>();
  private stray = '';
  private paused = false;
  private cost = 0;
  private postedAt = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly fs: WatchedFileSystem) {}

  watch(store: MirroredStore, root: string): void {
    this.folders.push({ store, root, stamps: new Map() });
    const onSettled = (path: string): void => {
      if (this.isWatched(path)) this.flushSoon();
    };
    Object.assign(this.fs.trackingDelegate, {
      onWriteToFile: (path: string) => this.noteWrite(path),
      onCloseFile: (path: string) => this.written.has(path) && onSettled(path),
      onDeletePath: onSettled,
      onMovePath: onSettled,
    });
  }

  /** Posts every change that has not been. */
  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const { store, root, stamps } of this.folders) {
      const message: SaveFiles = { type: 'save-files', store, changes: [], tooLarge: [] };
      for (const [path, node] of this.takeChanges(root, stamps)) {
        const name = store === 'databases' ? path.replace(/\.sqlite3$/, '') : path;
        if (!node) message.changes.push([name, null]);
        else if (this.fs.isDir(node.mode)) message.changes.push([name, FOLDER]);
        else if (store === 'files' && node.usedBytes! > MAX_FILES_BYTES)
          message.tooLarge.push(name);
        else message.changes.push([name, toBase64(bytesOf(node))]);
      }
      if (message.changes.length + message.tooLarge.length === 0) continue;
      const text = JSON.stringify(message);
      this.cost += text.length;
      this.channel?.postMessage(text);
    }
    this.postedAt = Date.now();
  }

  /** What is written until `resume` came from storage, and is not posted back. */
  pause(): void {
    this.flush();
    this.paused = true;
  }

  /** A cell is about to start. */
  resume(): void {
    for (const { root, stamps } of this.folders) this.takeChanges(root, stamps);
    this.paused = false;
    this.cost = 0;
  }

  /** A file written outside the watched folders since the last call, or an empty string. */
  takeStray(): string {
    const { stray } = this;
    this.stray = '';
    return stray;
  }

  private isWatched(path: string): boolean {
    return this.folders.some(({ root }) => path.startsWith(`${root}/`));
  }

  private noteWrite(path: string): void {
    if (this.isWatched(path)) {
      this.written.add(path);
      this.flushLater(); // For a file that stays open while its cell waits.
    } else if (path?.startsWith('/') && !TEMPORARY.test(path)) {
      this.stray ||= path;
    }
  }

  private flushSoon(): void {
    if (this.paused) return;
    if (this.cost < POSTED_AT_ONCE || Date.now() > this.postedAt + INTERVAL_MS) this.flush();
    else this.flushLater();
  }

  private flushLater(): void {
    this.timer ??= setTimeout(() => this.flush(), INTERVAL_MS);
  }

  /** What differs from `stamps`, which is brought up to date. Null stands for a deleted name. */
  private takeChanges(root: string, stamps: Map<string, string>): [string, MemoryNode | null][] {
    const nodes = new Map(this.walk(this.fs.analyzePath(root).object, ''));
    this.cost += nodes.size * COST_OF_A_LOOK;
    const gone = [...stamps.keys()].filter((name) => !nodes.has(name));
    for (const name of gone) stamps.delete(name);
    const changes = gone.map((name): [string, MemoryNode | null] => [name, null]);
    for (const [name, node] of nodes) {
      if (this.isHalfWritten(nodes.get(`${name}-journal`), node)) continue;
      const wasWritten = this.written.delete(`${root}/${name}`);
      if (isDatabase(nodes.get(SQLITE_HELPER.exec(name)?.[1] ?? ''))) continue;
      const stamp = this.fs.isDir(node.mode) ? '' : `${node.id} ${node.mtime} ${node.usedBytes}`;
      if (wasWritten || stamps.get(name) !== stamp) changes.push([name, node]);
      stamps.set(name, stamp);
    }
    return changes;
  }

  /** SQLite marks its journal just before it changes the database, and clears it on commit. */
  private isHalfWritten(journal: MemoryNode | undefined, node: MemoryNode): boolean {
    return !!journal?.usedBytes && bytesOf(journal)[0] !== 0 && isDatabase(node);
  }

  private *walk(folder: MemoryNode | null, prefix: string): Generator<[string, MemoryNode]> {
    const entries = (folder?.contents ?? {}) as Record<string, MemoryNode>;
    for (const [name, node] of Object.entries(entries)) {
      if (this.fs.isFile(node.mode)) yield [prefix + name, node];
      if (!this.fs.isDir(node.mode) || name === '__pycache__') continue;
      yield [prefix + name, node];
      yield* this.walk(node, `${prefix}${name}/`);
    }
  }
}

/** A database is empty until its first commit. */
function isDatabase(node: MemoryNode | undefined): boolean {
  if (node?.usedBytes === undefined) return false;
  return 'SQLite format 3'.startsWith(String.fromCharCode(...bytesOf(node).subarray(0, 15)));
}
