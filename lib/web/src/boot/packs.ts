/**
 * Python's files reach the browser in packs. A start-up pack is unpacked at once. It also lists
 * the files of the deferred packs, which exist from the start but are downloaded when first read.
 */

import { unzipSync } from 'fflate';
import { ZSTDDecoder } from 'zstddec';

import { wantsToSaveData } from '../shared/device';
import { messageOf } from '../shared/format';

export type Pack = Record<string, Uint8Array>;

/** For each deferred pack, the size of each of its files. */
type DeferredIndex = Record<string, Record<string, number>>;

/** The part of Emscripten's file system that is used here. */
export interface FileSystem {
  mkdirTree(path: string): void;
  lookupPath(path: string, options: object): { node: unknown };
  ErrnoError: new (errno: number) => Error;
}

interface FolderNode {
  node_ops: { mknod(parent: FolderNode, name: string, mode: number, device: number): FileNode };
}

interface FileNode {
  contents: Uint8Array;
  usedBytes: number;
}

const INDEX = 'deferred.json';
const REGULAR_FILE = 0o100666;
const NETWORK_IS_DOWN = 38;

const ZSTD_MAGIC = '40,181,47,253';

const zstd = new ZSTDDecoder();

/** A start-up pack is a zip without compression, in one Zstandard frame. */
function unpack(bytes: Uint8Array): Pack {
  // The decoder reports no errors, and would take a filter's page for a pack.
  if (bytes.subarray(0, 4).join() !== ZSTD_MAGIC) throw new Error('what arrived is not a pack');
  return unzipSync(zstd.decode(bytes));
}

export async function fetchPack(url: string): Promise<Pack> {
  try {
    const [response] = await Promise.all([fetch(url), zstd.init()]);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return unpack(new Uint8Array(await response.arrayBuffer()));
  } catch (cause) {
    const reason = messageOf(cause);
    throw new Error(`Python could not start, because ${url} did not load: ${reason}`, { cause });
  }
}

/** Downloads a pack of the same form in the middle of an import. */
export function fetchPackNow(url: string): Pack {
  return unpack(fetchNow(url));
}

export function installPack(fs: FileSystem, root: string, pack: Pack, deferred: DeferredPacks) {
  const create = fileMaker(fs, root);
  const { [INDEX]: index, ...files } = pack;
  for (const [name, bytes] of Object.entries(files)) create(name, bytes.length).contents = bytes;
  if (!index) return;
  const packs = JSON.parse(new TextDecoder().decode(index)) as DeferredIndex;
  for (const [packName, sizes] of Object.entries(packs)) {
    deferred.add(packName);
    for (const [name, size] of Object.entries(sizes)) {
      fillOnFirstUse(create(name, size), () => {
        try {
          return deferred.read(packName, name);
        } catch (error) {
          console.error(`Could not download ${packName}, which holds ${name}.`, error);
          // Anything but the file system's own error would end Python for good.
          throw new fs.ErrnoError(NETWORK_IS_DOWN);
        }
      });
    }
  }
}

/** There are thousands of files, so each folder's path is followed once, not once a file. */
function fileMaker(fs: FileSystem, root: string): (name: string, size: number) => FileNode {
  const folders = new Map<string, FolderNode>();
  return (name, size) => {
    const split = name.lastIndexOf('/') + 1;
    const path = `${root}/${name.slice(0, split)}`;
    let folder = folders.get(path);
    if (!folder) {
      fs.mkdirTree(path);
      folder = fs.lookupPath(path, {}).node as FolderNode;
      folders.set(path, folder);
    }
    const node = folder.node_ops.mknod(folder, name.slice(split), REGULAR_FILE, 0);
    node.usedBytes = size;
    return node;
  };
}

function fillOnFirstUse(node: FileNode, load: () => Uint8Array): void {
  const set = (value: Uint8Array) => {
    Object.defineProperty(node, 'contents', { value, writable: true });
    return value;
  };
  Object.defineProperty(node, 'contents', { configurable: true, get: () => set(load()), set });
}

/** The deferred packs, which are ordinary zips and stay compressed in memory. */
export class DeferredPacks {
  private readonly packs = new Map<string, Uint8Array | null>();

  constructor(private readonly urlOf: (name: string) => string) {}

  add(packName: string): void {
    this.packs.set(packName, null);
  }

  read(packName: string, name: string): Uint8Array {
    const pack = this.packs.get(packName) ?? fetchNow(this.urlOf(packName));
    const file = unzipSync(pack, { filter: (entry) => entry.name === name })[name];
    // Kept only now, so that a proxy's error page is never mistaken for the pack.
    this.packs.set(packName, pack);
    return file;
  }

  /** Fetches what is left, so that an open notebook keeps working if the network goes. */
  async fetchAll(): Promise<void> {
    if (wantsToSaveData()) return;
    for (const [packName, bytes] of this.packs) {
      if (bytes) continue;
      try {
        const response = await fetch(this.urlOf(packName), { priority: 'low' });
        const pack = new Uint8Array(await response.arrayBuffer());
        unzipSync(pack, { filter: () => false });
        this.packs.set(packName, pack);
      } catch {
        // The pack is asked for again when one of its files is read.
      }
    }
  }
}

// Python's read() and import cannot wait for a promise. A worker may make a blocking request.
function fetchNow(url: string): Uint8Array {
  const request = new XMLHttpRequest();
  request.open('GET', url, false);
  request.responseType = 'arraybuffer';
  request.send();
  if (request.status !== 200) throw new Error(`The server answered ${request.status}.`);
  return new Uint8Array(request.response as ArrayBuffer);
}
