/** Reading a backup file. Everything is checked before anything is restored. */

import type { Course } from '../shared/site';
import { fromBase64 } from '../shared/base64';
import { COPY_REASONS, type Copy, type Item } from './copies';
import { notebookFile } from './files';
import { isRecord, parseJson } from '../shared/json';
import { isNotebook, untrusted, type Notebook } from './notebooks';
import { isWholeProgress, PROGRESS_VERSION, toProgress, type Progress } from './progress';

export const BACKUP_FORMAT = 'looplab-backup';
export const BACKUP_VERSION = 1;
export const MAX_BACKUP_MEGABYTES = 200;

export interface Backup {
  format: typeof BACKUP_FORMAT;
  version: typeof BACKUP_VERSION;
  created: string;
  course: { title: string; lessons: string[] };
  progress: Progress;
  items: Item[];
  copies: Copy[];
}

export type Restorable = Pick<Backup, 'progress' | 'items' | 'copies'>;

/** Its message is for the learner. */
export class RefusedFile extends Error {}

type CourseOutline = Pick<Course, 'title'> & { lessons: readonly { id: string }[] };

const CHOOSE = 'Choose the file that "Download a backup" gave you: its name ends in .json.';

const damaged = (what: string): RefusedFile =>
  new RefusedFile(`This backup is damaged: ${what}. Try another copy of it.`);

export async function readBackup(file: Blob, course: CourseOutline): Promise<Restorable> {
  if (file.size > MAX_BACKUP_MEGABYTES * 1e6) {
    throw new RefusedFile(`This file is over ${MAX_BACKUP_MEGABYTES} MB, the limit. ${CHOOSE}`);
  }
  const text = decode(new Uint8Array(await file.arrayBuffer())).trim();
  if (!text) throw new RefusedFile(`This file is empty. ${CHOOSE}`);
  const value = parseJson(text);
  if (value === undefined && text.includes(`"${BACKUP_FORMAT}"`)) {
    throw damaged('it was cut short or changed, and is no longer valid JSON');
  }
  if (isNotebook(value)) return fromNotebook(value, course);
  if (!isRecord(value) || value.format !== BACKUP_FORMAT) {
    throw new RefusedFile(`This file is not a backup of this course. ${CHOOSE}`);
  }
  checkVersion(value, BACKUP_VERSION);
  checkCourse(value.course, course);
  const { progress, items, copies } = value;
  if (!isRecord(progress) || !isRecord(progress.passed)) throw damaged('its progress is missing');
  checkVersion(progress, PROGRESS_VERSION);
  if (!isWholeProgress(progress)) throw damaged('part of its progress cannot be read');
  if (!Array.isArray(items) || !Array.isArray(copies)) throw damaged('its notebooks are missing');
  return { progress: toProgress(progress), items: items.map(toItem), copies: copies.map(toCopy) };
}

/** UTF-8, or UTF-16 as Notepad and PowerShell save it. */
function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if (first === 0x50 && second === 0x4b) {
    throw new RefusedFile('This is a zip file. Unpack it, then choose the .json file inside.');
  }
  const littleEndian = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const bigEndian = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  const encoding = littleEndian ? 'utf-16le' : bigEndian ? 'utf-16be' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const lossy = new TextDecoder(encoding).decode(bytes);
    if (!lossy.includes(`"${BACKUP_FORMAT}"`)) {
      throw new RefusedFile(`This file is not a backup of this course. ${CHOOSE}`);
    }
    throw damaged('it was cut short, or saved again in an encoding other than UTF-8');
  }
}

function checkVersion({ version }: Record<string, unknown>, known: number): void {
  if (version === known) return;
  if (typeof version !== 'number' || version < known) throw damaged('its version is not valid');
  throw new RefusedFile(
    `This backup was made by a newer version of the course (format ${version}; this site reads ` +
      `format ${known}). Restore it on the site where you made it.`,
  );
}

/** A course may be renamed, or have its lessons changed, and still take its own backups. */
function checkCourse(theirs: unknown, ours: CourseOutline): void {
  if (!isRecord(theirs) || typeof theirs.title !== 'string' || !Array.isArray(theirs.lessons)) {
    throw damaged('it does not say which course it is from');
  }
  const { title, lessons } = theirs;
  if (title !== ours.title && !ours.lessons.some(({ id }) => lessons.includes(id))) {
    throw new RefusedFile(
      `This backup is from another course, "${title.slice(0, 80)}". Restore it on that site.`,
    );
  }
}

/** One lesson, as "Download this lesson" saves it. */
function fromNotebook(notebook: Notebook, course: CourseOutline): Restorable {
  const lesson = course.lessons.find(({ id }) => id === notebook.metadata.looplab?.id);
  if (!lesson) throw new RefusedFile(`This notebook is not a lesson of this course. ${CHOOSE}`);
  const item = { path: `${lesson.id}.ipynb`, ...notebookFile(untrusted(notebook)) };
  return { progress: toProgress({}), items: [item], copies: [] };
}

function toItem(value: unknown): Item {
  if (!isRecord(value) || typeof value.path !== 'string' || !value.path) {
    throw damaged('one of its files has no name');
  }
  const { path, type, format, content } = value;
  if (type === 'notebook' && isNotebook(content)) {
    return { path, ...notebookFile(untrusted(content)) };
  }
  if (type === 'directory') return { path, type, format: 'json', content: null };
  if (type === 'database' && isDatabase(content)) return { path, type, format: 'base64', content };
  // A file under a notebook's name would be opened as one, so it gets the same care.
  if (type === 'file' && format === 'json' && content !== undefined) {
    return { path, type, format, content: isNotebook(content) ? untrusted(content) : content };
  }
  if (type === 'file' && typeof content === 'string') {
    if (format === 'text' || (format === 'base64' && bytesOf(content))) {
      return { path, type, format, content };
    }
  }
  throw damaged(`"${path.slice(0, 80)}" cannot be read`);
}

function toCopy(value: unknown): Copy {
  const item = toItem(value);
  const { id, reason, saved } = value as Record<string, unknown>;
  const isDate = typeof saved === 'string' && !Number.isNaN(Date.parse(saved));
  if (typeof id !== 'string' || !isDate || !Object.keys(COPY_REASONS).includes(String(reason))) {
    throw damaged(`an earlier copy of "${item.path.slice(0, 80)}" cannot be read`);
  }
  return { ...item, version: 1, id, saved, reason: reason as Copy['reason'] };
}

function bytesOf(content: unknown): Uint8Array | null {
  try {
    return typeof content === 'string' ? fromBase64(content) : null;
  } catch {
    return null;
  }
}

/** Empty, or an SQLite header and as many pages as it promises. */
function isDatabase(content: unknown): boolean {
  const bytes = bytesOf(content);
  if (!bytes || bytes.length < 100) return bytes?.length === 0;
  if (String.fromCharCode(...bytes.subarray(0, 16)) !== 'SQLite format 3\0') return false;
  const header = new DataView(bytes.buffer);
  const pageSize = header.getUint16(16) === 1 ? 65536 : header.getUint16(16);
  return bytes.length % pageSize === 0 && bytes.length >= pageSize * header.getUint32(28);
}
