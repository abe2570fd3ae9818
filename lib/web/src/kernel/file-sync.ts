/** Stores one kernel's files, without ever writing over a change that it has not seen. */

import { base64Size, fromBase64, toBase64 } from '../shared/base64';
import {
  MAX_FILES_BYTES,
  type Content,
  type MirroredStore,
  type SaveFiles,
} from '../shared/file-changes';
import { TaskQueue } from '../shared/task-queue';
import type { StoredFile } from '../storage/files';
import { notebookPaths, withSuffix } from '../storage/paths';
import {
  describeStorageError,
  inTransaction,
  onStoreChange,
  readAll,
  readOne,
  type Records,
} from '../storage/stores';
import * as folder from '../storage/working-folder';
import type { SaveFailure } from './protocol';

/** How one store keeps what Python sees as files. */
interface Layout {
  readAll(): Promise<Iterable<[string, unknown]>>;
  /** Gives a test for the names that are not Python's to use. */
  reserved(): Promise<(name: string) => boolean>;
  contentOf(record: unknown): Content;
  recordOf(name: string, content: NonNullable<Content>): unknown;
  copyName(name: string, suffix: string): string;
  limit: number;
}

const LONGEST_STEM = 60;

const LAYOUTS: Record<MirroredStore, Layout> = {
  files: {
    readAll: async () => (await folder.readWorkingFolder()).map((file) => [file.path, file]),
    reserved: notebookPaths,
    contentOf: (record) => folder.contentOf(record as StoredFile | undefined),
    recordOf: folder.recordOf,
    copyName: withSuffix,
    limit: MAX_FILES_BYTES,
  },
  databases: {
    readAll: () => readAll('databases'),
    reserved: () => Promise.resolve(() => false),
    contentOf: (record) => (record ? toBase64(record as Uint8Array) : null),
    recordOf: (_, content) => fromBase64(content as string),
    copyName: (name, suffix) => name.slice(0, LONGEST_STEM) + suffix,
    limit: Infinity,
  },
};

/** Python does not hold the stored version, so what it holds matches nothing. */
const OUT_OF_DATE = Symbol('out of date');

type Changes = Map<string, Content>;

const sizeOf = (content: unknown): number =>
  typeof content === 'string' ? base64Size(content) : 0;

export class FileSync {
  /** For each name, the stored version that Python's copy grew from. */
  private readonly seen = new Map<string, Content | typeof OUT_OF_DATE>();
  /** Names that someone has written since Python last heard. Undefined: it has heard nothing. */
  private stale: Set<string> | undefined;
  /** Where a file's changes go after a conflict, until the next cell. */
  private readonly diverted = new Map<string, string>();
  private queued: Changes = new Map();
  /** Changes that could not be stored, which are tried again after each cell. */
  private readonly unsaved: Changes = new Map();
  private readonly failures = new Map<string, SaveFailure>();
  private readonly tasks = new TaskQueue();
  private readonly layout: Layout;
  readonly dispose: () => void;

  constructor(private readonly store: MirroredStore) {
    this.layout = LAYOUTS[store];
    this.dispose = onStoreChange(store, (names) => names.forEach((name) => this.stale?.add(name)));
  }

  /** What has changed in storage since Python last heard; for a new Python, everything. */
  news(everything: boolean): Promise<Changes> {
    return this.tasks.run(async () => {
      if (everything) {
        this.stale = undefined;
        this.unsaved.clear();
        this.seen.clear();
      }
      this.diverted.clear();
      const changes: Changes = new Map();
      for (const [name, record] of await this.readStale()) {
        const content = this.layout.contentOf(record);
        if (content === (this.seen.get(name) ?? null)) continue;
        this.seen.set(name, content);
        this.unsaved.delete(name);
        changes.set(name, content);
      }
      return changes;
    });
  }

  markOutOfDate(name: string): void {
    this.seen.set(name, OUT_OF_DATE);
    this.stale?.add(name);
  }

  /** Of the versions that arrive while a write is under way, only the latest is written. */
  save({ changes, tooLarge }: Pick<SaveFiles, 'changes' | 'tooLarge'>): void {
    for (const name of tooLarge) {
      this.queued.delete(name);
      this.unsaved.delete(name);
    }
    // What went along with a file that is too large may be its old name.
    const kept = changes.filter(([, content]) => content !== null || tooLarge.length === 0);
    for (const [name, content] of kept) this.queued.set(name, content);
    void this.tasks.run(async () => {
      const batch = this.queued;
      this.queued = new Map();
      const refused = tooLarge.map((name) => ({ name, problem: folder.OVER_THE_LIMIT }));
      this.report([...(await this.write(batch)), ...refused]);
    });
  }

  /** Waits for every write, and gives each failure once. */
  settle(): Promise<SaveFailure[]> {
    return this.tasks.run(async () => {
      const retried = await this.write(new Map(this.unsaved));
      this.report(retried.filter((failure) => 'copy' in failure));
      const failures = [...this.failures.values()];
      this.failures.clear();
      return failures;
    });
  }

  private report(failures: SaveFailure[]): void {
    for (const failure of failures) this.failures.set(failure.name, failure);
  }

  /** Storage that cannot be read has no news. The first write says what is wrong with it. */
  private async readStale(): Promise<Iterable<[string, unknown]>> {
    const { stale } = this;
    this.stale = new Set();
    try {
      if (!stale) return await this.layout.readAll();
      const isReserved = await this.layout.reserved();
      const names = [...stale].filter((name) => !isReserved(name)).sort();
      const records = await Promise.all(names.map((name) => readOne(this.store, name)));
      return names.map((name, index) => [name, records[index]]);
    } catch {
      this.stale = stale && new Set([...stale, ...this.stale]);
      return [];
    }
  }

  /** In one transaction, so that a rename, or a database and its log, is stored whole or not. */
  private async write(batch: Changes): Promise<SaveFailure[]> {
    if (batch.size === 0) return [];
    for (const [name, content] of batch) this.unsaved.set(name, content);
    const [admitted, refusals] = this.admit(batch, await this.layout.reserved());
    try {
      const conflicts = await inTransaction(this.store, (records) => this.put(records, admitted));
      for (const [name, content] of admitted) {
        this.unsaved.delete(name);
        this.failures.delete(name);
        if (conflicts.has(name)) this.markOutOfDate(name);
        else this.seen.set(name, content);
      }
      const copied = [...conflicts].flatMap(([name, copy]) => (copy ? { name, copy } : []));
      return [...refusals, ...copied];
    } catch (error) {
      const problem = describeStorageError(error);
      return [...batch.keys()].map((name) => ({ name, problem }));
    }
  }

  /** Sorts out what may not be stored. */
  private admit(batch: Changes, isReserved: (name: string) => boolean): [Changes, SaveFailure[]] {
    const growth = ([name, content]: [string, Content]): number =>
      sizeOf(content) - sizeOf(this.seen.get(name));
    let used = [...this.seen.values()].reduce((sum, content) => sum + sizeOf(content), 0);
    const admitted: Changes = new Map();
    const refusals: SaveFailure[] = [];
    for (const change of [...batch].sort((a, b) => growth(a) - growth(b))) {
      const [name, content] = change;
      if (isReserved(name)) {
        this.unsaved.delete(name);
        if (content !== null) refusals.push({ name, problem: 'A notebook has this name.' });
      } else if (growth(change) > 0 && used + growth(change) > this.layout.limit) {
        refusals.push({ name, problem: folder.OVER_THE_LIMIT });
      } else {
        used += growth(change);
        admitted.set(name, content);
      }
    }
    // A refused file may be a renamed one, whose old name is then its only stored copy.
    const isSafe = ([, content]: [string, Content]) => content !== null || refusals.length === 0;
    return [new Map([...admitted].filter(isSafe)), refusals];
  }

  /** Gives the names that had changed meanwhile, each with the name of its copy, if any. */
  private async put(records: Records, changes: Changes): Promise<Map<string, string | null>> {
    const conflicts = new Map<string, string | null>();
    for (const [name, content] of changes) {
      const stored = this.layout.contentOf(await records.get(name));
      if (stored === content) continue;
      if (stored !== null && stored !== this.seen.get(name)) {
        const isFile = typeof content === 'string';
        conflicts.set(name, isFile ? await this.keepCopy(records, name, content) : null);
      } else if (content === null) {
        await records.delete(name);
      } else {
        await records.put(name, this.layout.recordOf(name, content));
      }
    }
    return conflicts;
  }

  private async keepCopy(records: Records, name: string, content: string): Promise<string> {
    for (let number = 1; ; number++) {
      const copy = this.layout.copyName(name, `-conflict-${number}`);
      if (this.diverted.get(name) !== copy && (await records.get(copy))) continue;
      await records.put(copy, this.layout.recordOf(copy, content));
      this.diverted.set(name, copy);
      return copy;
    }
  }
}
