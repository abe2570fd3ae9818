/** Stores dropped notebooks and files: all of them or none, and over nothing unasked. */

import { toBase64 } from '../shared/base64';
import { FOLDER, MAX_FILES_BYTES, MAX_FILES_MEGABYTES } from '../shared/file-changes';
import { megabytes } from '../shared/format';
import { RefusedFile } from './backup-file';
import { totalSize, type StoredFile } from './files';
import { MAX_FILES, readIncoming, type Dropped, type Parcel } from './incoming';
import type { Notebook } from './notebooks';
import { adopted, putBeside, requireRoomFor } from './own-notebooks';
import { foldersAbove, freeName, joined, notebookName, parentOf, withSuffix } from './paths';
import { askToPersist, inTransaction } from './stores';
import { contentOf, readWorkingFolder, recordOf } from './working-folder';

export type OnClash = 'replace' | 'keep-both';

/** The paths that things were stored under. */
export interface Added {
  notebooks: string[];
  files: string[];
}

interface Destination {
  /** Where loose files go. Empty for the top of the working folder. */
  folder?: string;
  /** Asked about files whose names are taken by different ones. Undefined cancels. */
  ask?: (paths: string[]) => Promise<OnClash | undefined>;
}

/** The working folder as it would be after the adding. */
class Plan {
  readonly writes = new Map<string, StoredFile>();
  readonly notebooks: [title: string, content: Notebook][] = [];
  readonly files: string[] = [];
  readonly clashes: string[] = [];
  private readonly after: Map<string, StoredFile>;

  constructor(
    private readonly before: StoredFile[],
    private readonly onClash: OnClash | undefined,
  ) {
    this.after = new Map(before.map((file) => [file.path, file]));
  }

  add({ name, files, notebooks }: Parcel, destination: string): void {
    const folder = name === undefined ? destination : files.size ? this.freeFolder(name) : '';
    for (const [path, bytes] of files) this.addFile(joined(folder, path), toBase64(bytes));
    for (const [path, notebook] of notebooks) {
      const start = files.size && parentOf(path) ? joined(folder, parentOf(path)) : folder;
      this.notebooks.push([notebookName(path), adopted(notebook, start)]);
    }
  }

  checkLimits(): void {
    const isFile = ({ type }: StoredFile) => type !== 'directory';
    const [now, then] = [this.before, [...this.after.values()]].map((all) => all.filter(isFile));
    const [sizeNow, sizeThen] = [totalSize(now), totalSize(then)];
    if (sizeThen > Math.max(MAX_FILES_BYTES, sizeNow)) {
      throw new RefusedFile(
        `Your files take ${megabytes(sizeNow)}, and would then take ${megabytes(sizeThen)}. ` +
          `The limit is ${MAX_FILES_MEGABYTES} MB, so delete some first.`,
      );
    }
    if (then.length > Math.max(MAX_FILES, now.length)) {
      throw new RefusedFile(`You would have ${then.length} files, and the limit is ${MAX_FILES}.`);
    }
  }

  private addFile(wanted: string, content: string): void {
    const current = this.after.get(wanted);
    if (current?.type === 'directory') throw new RefusedFile(`You have a folder called ${wanted}.`);
    const clashes = current !== undefined && contentOf(current) !== content;
    if (clashes) this.clashes.push(wanted);
    const path = clashes && this.onClash !== 'replace' ? this.freeFile(wanted) : wanted;
    for (const folder of foldersAbove(path)) {
      const type = this.after.get(folder)?.type;
      if (!type) this.put(recordOf(folder, FOLDER));
      else if (type !== 'directory') throw new RefusedFile(`You have a file called ${folder}.`);
    }
    this.put(recordOf(path, content));
    this.files.push(path);
  }

  private put(file: StoredFile): void {
    this.after.set(file.path, file);
    this.writes.set(file.path, file);
  }

  private freeFile(path: string): string {
    for (let number = 2; ; number++) {
      const numbered = withSuffix(path, `-${number}`);
      if (!this.after.has(numbered)) return numbered;
    }
  }

  private freeFolder(name: string): string {
    return freeName(name, new Set([...this.after.keys()].map((path) => path.split('/')[0])));
  }
}

/** Gives undefined if the learner cancelled. */
export async function addToWorkbench(
  dropped: readonly Dropped[],
  { folder = '', ask }: Destination = {},
): Promise<Added | undefined> {
  const parcels = await readIncoming(dropped);
  const planFor = async (onClash?: OnClash): Promise<Plan> => {
    const plan = new Plan(await readWorkingFolder(), onClash);
    for (const parcel of parcels) plan.add(parcel, folder);
    return plan;
  };
  let plan = await planFor();
  if (plan.clashes.length > 0 && ask) {
    const choice = await ask(plan.clashes);
    if (!choice) return undefined;
    plan = await planFor(choice);
  }
  plan.checkLimits();
  await requireRoomFor(plan.notebooks.map(([, content]) => content));
  const notebooks = await inTransaction('files', async (records) => {
    for (const [path, file] of plan.writes) await records.put(path, file);
    const paths: string[] = [];
    for (const [title, content] of plan.notebooks) {
      paths.push(await putBeside(records, title, content));
    }
    return paths;
  });
  void askToPersist();
  return { notebooks, files: plan.files };
}
