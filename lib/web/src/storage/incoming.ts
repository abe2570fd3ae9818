/** Reads what the learner dropped or chose, and sorts it into notebooks and files. Stores nothing. */

import { unzipSync, type UnzipFileInfo } from 'fflate';

import { MAX_FILES_BYTES, MAX_FILES_MEGABYTES } from '../shared/file-changes';
import { megabytes } from '../shared/format';
import { asRecord } from '../shared/json';
import { BACKUP_FORMAT, parseJsonFile, RefusedFile } from './backup-file';
import { isNotebook, type Notebook } from './notebooks';
import { usableName } from './own-notebooks';
import { notebookName } from './paths';

export const MAX_FILES = 1000;

/** `path` includes the name of a folder that was dropped whole. */
export interface Dropped {
  path: string;
  blob: Blob;
}

/** Things that came together: the files of one zip, or all the others. */
export interface Parcel {
  /** A zip's name, for the folder that its files go to. */
  name?: string;
  notebooks: Map<string, Notebook>;
  files: Map<string, Uint8Array>;
}

const CLUTTER =
  /(^|\/)(\.DS_Store|Thumbs\.db|__MACOSX|__pycache__|\.ipynb_checkpoints|\.git)(\/|$)/;
/** Some browsers add `.json` or `.txt` to a notebook that they download. */
const NOTEBOOK = /\.ipynb(\.json|\.txt)?$/i;
const ZIP = /\.zip$/i;

export const isClutter = (path: string): boolean => CLUTTER.test(path);

/** A path that stays inside its folder, with accents as a keyboard types them. */
function tidyPath(path: string): string {
  const parts = path
    .normalize()
    .replace(/\p{Cc}/gu, '')
    .split(/[/\\]/);
  return parts.filter((part) => !['', '.', '..'].includes(part)).join('/');
}

/** Counts each thing before it is read, so that too much is refused at once. */
class Allowance {
  private bytes = 0;
  private count = 0;

  take(sizes: number[]): void {
    this.bytes += sizes.reduce((sum, size) => sum + size, 0);
    this.count += sizes.length;
    if (this.count > MAX_FILES) {
      throw new RefusedFile(`That is over ${MAX_FILES} files, the limit.`);
    }
    if (this.bytes > MAX_FILES_BYTES) {
      throw new RefusedFile(
        `That is ${megabytes(this.bytes)}, and your files may take ${MAX_FILES_MEGABYTES} MB in all.`,
      );
    }
  }
}

const isWanted = ({ name }: UnzipFileInfo): boolean => !/[/\\]$/.test(name) && !isClutter(name);

function unzip(path: string, bytes: Uint8Array, filter: (entry: UnzipFileInfo) => boolean) {
  try {
    return unzipSync(bytes, { filter });
  } catch {
    throw new RefusedFile(`${path} cannot be unpacked. It may be cut short, or have a password.`);
  }
}

/** What a zip holds, if a notebook is among it. Any other zip is a file like the rest. */
function sharedEntries(path: string, bytes: Uint8Array): UnzipFileInfo[] | undefined {
  if (!ZIP.test(path)) return undefined;
  const entries: UnzipFileInfo[] = [];
  unzip(path, bytes, (entry) => (isWanted(entry) && entries.push(entry), false));
  return entries.some(({ name }) => NOTEBOOK.test(name)) ? entries : undefined;
}

export async function holdsNotebook({ path, blob }: Dropped): Promise<boolean> {
  if (!ZIP.test(path) || blob.size > MAX_FILES_BYTES) return false;
  return sharedEntries(path, new Uint8Array(await blob.arrayBuffer())) !== undefined;
}

function toNotebook(path: string, bytes: Uint8Array): Notebook {
  const value = parseJsonFile(bytes, path, 'Save or download the notebook again.');
  if (isNotebook(value)) return value;
  const { nbformat } = asRecord(value);
  throw new RefusedFile(
    typeof nbformat === 'number' && nbformat !== 4
      ? `${path} is in notebook format ${nbformat}, and only format 4 opens here.`
      : `${path} is JSON, but not a whole notebook.`,
  );
}

function toParcel(contents: [string, Uint8Array][], name?: string): Parcel {
  const parcel: Parcel = { name, notebooks: new Map(), files: new Map() };
  const seen = new Set<string>();
  for (const [given, bytes] of contents) {
    const path = tidyPath(given);
    if (!path) throw new RefusedFile('One of these files has no usable name.');
    if (seen.has(path)) throw new RefusedFile(`Two of these files are called ${path}.`);
    seen.add(path);
    if (!NOTEBOOK.test(path)) parcel.files.set(path, bytes);
    else parcel.notebooks.set(path.replace(NOTEBOOK, '.ipynb'), toNotebook(path, bytes));
  }
  return parcel;
}

export async function readIncoming(dropped: readonly Dropped[]): Promise<Parcel[]> {
  const wanted = dropped.filter(({ path }) => !isClutter(path));
  if (wanted.length === 0) throw new RefusedFile('There are no files in that.');
  new Allowance().take(wanted.map(({ blob }) => blob.size));
  const unpacked = new Allowance();
  const loose: [string, Uint8Array][] = [];
  const parcels: Parcel[] = [];
  for (const { path, blob } of wanted) {
    if (path.startsWith(BACKUP_FORMAT) && path.endsWith('.json')) {
      throw new RefusedFile(`${path} is named like a backup. To restore one, open My work.`);
    }
    const bytes = new Uint8Array(await blob.arrayBuffer());
    const entries = sharedEntries(path, bytes);
    unpacked.take(entries?.map(({ originalSize }) => originalSize) ?? [bytes.length]);
    if (entries) {
      const name = usableName(notebookName(path).replace(ZIP, '')).replace(/^\.+/, '-');
      parcels.push(toParcel(Object.entries(unzip(path, bytes, isWanted)), name));
    } else {
      loose.push([path, bytes]);
    }
  }
  return [toParcel(loose), ...parcels];
}
