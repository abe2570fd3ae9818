/** Stores one kernel's databases, without ever writing over a change that it has not seen. */

import { fromBase64, toBase64 } from '../shared/base64';
import { describeStorageError, readAll, writeIf } from '../storage/stores';
import type { DatabaseNews, SaveFailure } from './protocol';

/** Python could not take in the stored version, so what it holds matches nothing. */
const OUT_OF_DATE = Symbol('out of date');
const LONGEST_STEM = 60;

type Seen = Uint8Array | typeof OUT_OF_DATE | undefined;

function same(seen: Seen, stored: Uint8Array | undefined): boolean {
  if (seen === OUT_OF_DATE || seen?.length !== stored?.length) return false;
  for (let index = 0; seen && index < seen.length; index++) {
    if (seen[index] !== stored?.[index]) return false;
  }
  return true;
}

export class DatabaseSync {
  /** For each name, the stored version that Python's copy grew from. */
  private readonly seen = new Map<string, Seen>();
  /** Where a database's commits go after a conflict, until the next cell. */
  private readonly diverted = new Map<string, string>();
  private readonly queued = new Map<string, string>();
  private readonly failures = new Map<string, SaveFailure>();
  private work: Promise<unknown> = Promise.resolve();

  /** What has changed in storage since Python last heard; for a new Python, everything. */
  news(everything: boolean): Promise<DatabaseNews> {
    return this.inTurn(async () => {
      if (everything) this.seen.clear();
      try {
        const stored = await readAll<Uint8Array>('databases');
        const names = new Set([...stored.keys(), ...this.seen.keys()]);
        const changed = [...names].filter((name) => !same(this.seen.get(name), stored.get(name)));
        const entries = changed.map((name) => {
          const bytes = stored.get(name);
          this.seen.set(name, bytes);
          return [name, bytes ? toBase64(bytes) : null] as const;
        });
        this.diverted.clear();
        return { databases: Object.fromEntries(entries), storageProblem: '' };
      } catch (error) {
        return { databases: {}, storageProblem: describeStorageError(error) };
      }
    });
  }

  markOutOfDate(name: string): void {
    this.seen.set(name, OUT_OF_DATE);
  }

  /** Of the commits that arrive while a write is under way, only the latest is written. */
  save(name: string, data: string): void {
    if (!this.queued.has(name)) void this.inTurn(() => this.write(name));
    this.queued.set(name, data);
  }

  /** Waits for every write, and gives each failure once. */
  settle(): Promise<SaveFailure[]> {
    return this.inTurn(() => {
      const failures = [...this.failures.values()];
      this.failures.clear();
      return Promise.resolve(failures);
    });
  }

  private inTurn<T>(job: () => Promise<T>): Promise<T> {
    const result = this.work.then(job);
    this.work = result;
    return result;
  }

  private async write(name: string): Promise<void> {
    const data = this.queued.get(name) ?? '';
    this.queued.delete(name);
    try {
      const bytes = fromBase64(data);
      if (await writeIf('databases', name, bytes, (now) => same(this.seen.get(name), now))) {
        this.seen.set(name, bytes);
        this.failures.delete(name);
      } else {
        this.markOutOfDate(name);
        this.failures.set(name, { name, copy: await this.keepCopy(name, bytes) });
      }
    } catch (error) {
      this.failures.set(name, { name, problem: describeStorageError(error) });
    }
  }

  private async keepCopy(name: string, bytes: Uint8Array): Promise<string> {
    for (let number = 1; ; number++) {
      const copy = `${name.slice(0, LONGEST_STEM)}-conflict-${number}`;
      const ours = this.diverted.get(name) === copy;
      if (await writeIf('databases', copy, bytes, (now) => ours || !now)) {
        this.diverted.set(name, copy);
        return copy;
      }
    }
  }
}
