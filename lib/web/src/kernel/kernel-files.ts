/** All that a kernel has as files: the learner's own, the lesson's, and the databases. */

import { toBase64 } from '../shared/base64';
import type { MirroredStore, SaveFiles } from '../shared/file-changes';
import { asRecord, asText } from '../shared/json';
import { fetchFromSite, lessonWithId, loadCourse, type DataFile } from '../shared/site';
import { joined } from '../storage/paths';
import { FileSync } from './file-sync';
import type { FileNews, SaveFailures } from './protocol';

/** What a notebook needs of its working folder. */
export interface FolderSetup {
  lesson: string;
  /** Where in the learner's files its Python starts. Empty for the top. */
  folder: string;
  /** The course's files, each there unless the learner has one of that name. */
  given: readonly DataFile[];
}

/** `details` is the notebook's `looplab` metadata. A copy of a lesson gets its files too. */
export async function folderSetup(details: unknown): Promise<FolderSetup> {
  const [lesson, folder] = [asText(asRecord(details).id), asText(asRecord(details).folder)];
  const files = lessonWithId(await loadCourse().catch(() => null), lesson)?.files ?? [];
  const given = files.map((file) => ({ ...file, name: joined(folder, file.name) }));
  return { lesson, folder, given };
}

export async function fetchDataFile({ url, hash }: DataFile): Promise<Uint8Array> {
  const response = await fetchFromSite(`${url}?v=${hash}`);
  return new Uint8Array(await response.arrayBuffer());
}

export class KernelFiles {
  private readonly stores = { files: new FileSync('files'), databases: new FileSync('databases') };
  /** The given files that Python lacks. One that did not arrive is asked for at each cell. */
  private wanted = new Set<string>();

  constructor(private readonly setup: () => Promise<FolderSetup>) {}

  /** `first` is for a new Python, which has nothing. */
  async news(first: boolean): Promise<FileNews> {
    const [{ given, ...place }, files, databases] = await Promise.all([
      this.setup(),
      this.stores.files.news(first),
      this.stores.databases.news(first),
    ]);
    if (first) this.wanted = new Set(given.map(({ name }) => name));
    for (const [name, content] of files) {
      if (content !== null) this.wanted.delete(name);
      else if (given.some((file) => file.name === name)) this.wanted.add(name);
    }
    const fetching = given.filter(({ name }) => this.wanted.has(name));
    await Promise.allSettled(
      fetching.map(async (file) => {
        files.set(file.name, toBase64(await fetchDataFile(file)));
        this.wanted.delete(file.name);
      }),
    );
    return { ...place, files: [...files], databases: [...databases], missing: [...this.wanted] };
  }

  save(message: SaveFiles): void {
    if (message.store === 'files') for (const [name] of message.changes) this.wanted.delete(name);
    this.stores[message.store].save(message);
  }

  markOutOfDate(store: MirroredStore, name: string): void {
    this.stores[store].markOutOfDate(name);
  }

  async settle(): Promise<SaveFailures> {
    const { files, databases } = this.stores;
    return { files: await files.settle(), databases: await databases.settle() };
  }

  dispose(): void {
    for (const sync of Object.values(this.stores)) sync.dispose();
  }
}
