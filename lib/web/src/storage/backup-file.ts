/** Reading a backup file. Everything is checked before anything is restored. */

import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import * as v from 'valibot';

import { fromBase64 } from '../shared/base64';
import { asRecord, parseJson } from '../shared/json';
import { lessonWithId, type Course } from '../shared/site';
import { COPY_REASONS, type Copy, type CopyReason, type Item } from './copies';
import { notebookFile } from './files';
import { isNotebook, untrusted, type Notebook } from './notebooks';
import { lessonPath } from './paths';
import { PROGRESS_VERSION, ProgressSchema, toProgress, type Progress } from './progress';

export const BACKUP_FORMAT = 'looplab-backup';
export const BACKUP_VERSION = 1;
export const MAX_BACKUP_MEGABYTES = 200;
/** Far more than any notebook needs, and less than IndexedDB and JSON.stringify can take. */
export const MAX_NESTING = 500;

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

const CHOOSE = 'Choose the file that "Download a backup" gave you: its name ends in .json.';

const damaged = (what: string): RefusedFile =>
  new RefusedFile(`This backup is damaged: ${what}. Try another copy of it.`);

const CourseSchema = v.object({ title: v.string(), lessons: v.array(v.unknown()) });

/** A field whose value the item's type settles, whatever the file says. */
const always = <const T extends string>(value: T) => v.fallback(v.literal(value), value);

const ItemSchema = v.union([
  v.object({ type: v.literal('notebook'), format: always('json'), content: v.custom(isNotebook) }),
  v.object({
    type: v.literal('directory'),
    format: always('json'),
    content: v.fallback(v.null(), null),
  }),
  v.object({
    type: v.literal('database'),
    format: always('base64'),
    content: v.custom(isDatabase),
  }),
  v.object({ type: v.literal('file'), format: v.literal('json'), content: v.unknown() }),
  v.object({ type: v.literal('file'), format: v.literal('text'), content: v.string() }),
  v.object({
    type: v.literal('file'),
    format: v.literal('base64'),
    content: v.custom((text) => !!bytesOf(text)),
  }),
]);

const CopySchema = v.object({
  id: v.string(),
  saved: v.pipe(
    v.string(),
    v.check((time) => !Number.isNaN(Date.parse(time))),
  ),
  reason: v.picklist(Object.keys(COPY_REASONS) as CopyReason[]),
});

/** The value as the schema reads it. Otherwise the backup is refused, for this reason. */
function parse<T>(schema: v.GenericSchema<unknown, T>, value: unknown, reason: string): T {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (!result.success) throw damaged(reason);
  return result.output;
}

export function toRestorable(value: unknown, course: Course): Restorable {
  if (isNotebook(value)) return fromNotebook(value, course);
  const backup = asRecord(value);
  if (backup.format !== BACKUP_FORMAT) {
    throw new RefusedFile(`This file is not a backup of this course. ${CHOOSE}`);
  }
  checkVersion(backup, BACKUP_VERSION);
  checkCourse(backup.course, course);
  if (!backup.progress) throw damaged('its progress is missing');
  checkVersion(asRecord(backup.progress), PROGRESS_VERSION);
  parse(ProgressSchema, backup.progress, 'part of its progress cannot be read');
  const list = (value: unknown) => parse(v.array(v.unknown()), value, 'its notebooks are missing');
  return {
    progress: toProgress(backup.progress),
    items: list(backup.items).map(toItem),
    copies: list(backup.copies).map(toCopy),
  };
}

export async function readJson(file: Blob): Promise<unknown> {
  if (file.size > MAX_BACKUP_MEGABYTES * 1e6) {
    throw new RefusedFile(`This file is over ${MAX_BACKUP_MEGABYTES} MB, the limit. ${CHOOSE}`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes[0] === 0x50 && bytes[1] === 0x4b) {
    throw new RefusedFile('This is a zip file. Unpack it, then choose the .json file inside.');
  }
  return parseJsonFile(bytes, 'This file', CHOOSE);
}

/** A refusal starts with `subject` and ends with `advice`. */
export function parseJsonFile(bytes: Uint8Array, subject: string, advice: string): unknown {
  const refused = (reason: string) => new RefusedFile(`${subject} ${reason}. ${advice}`);
  const text = decode(bytes)?.trim();
  if (text === undefined) throw refused('is cut short, or is not text in UTF-8 or UTF-16');
  if (!text) throw refused('is empty');
  const value = parseJson(text);
  if (value === undefined) {
    throw text.includes(`"${BACKUP_FORMAT}"`)
      ? damaged('it was cut short or changed, and is no longer valid JSON')
      : refused('cannot be read as JSON');
  }
  if (isNestedTooDeeply(value)) {
    throw refused(`has lists or objects nested over ${MAX_NESTING} deep, the limit`);
  }
  return value;
}

export function decode(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Goes level by level, as recursion would overflow on the very files that it looks for. */
function isNestedTooDeeply(value: unknown): boolean {
  const isNested = (each: unknown): each is Record<string, unknown> =>
    typeof each === 'object' && each !== null;
  let level = [value].filter(isNested);
  for (let depth = 0; depth < MAX_NESTING; depth++) {
    level = level.flatMap((each) => Object.values(each).filter(isNested));
  }
  return level.length > 0;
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
function checkCourse(theirs: unknown, ours: Course): void {
  const { title, lessons } = parse(CourseSchema, theirs, 'it does not say which course it is from');
  if (title !== ours.title && !ours.lessons.some(({ id }) => lessons.includes(id))) {
    throw new RefusedFile(
      `This backup is from another course, "${title.slice(0, 80)}". Restore it on that site.`,
    );
  }
}

/** One lesson, as "Download this lesson" saves it. */
function fromNotebook(notebook: Notebook, course: Course): Restorable {
  const lesson = lessonWithId(course, notebook.metadata.looplab?.id);
  if (!lesson) throw new RefusedFile(`This notebook is not a lesson of this course. ${CHOOSE}`);
  const item = { path: lessonPath(lesson.id), ...notebookFile(untrusted(notebook)) };
  return { progress: toProgress({}), items: [item], copies: [] };
}

function toItem(value: unknown): Item {
  const path = parse(
    v.pipe(v.string(), v.nonEmpty()),
    asRecord(value).path,
    'one of its files has no name',
  );
  const { content, ...item } = parse(ItemSchema, value, `"${path.slice(0, 80)}" cannot be read`);
  // A plain file under a notebook's name would be opened as one, so it gets the same care.
  return { ...item, path, content: isNotebook(content) ? untrusted(content) : content };
}

function toCopy(value: unknown): Copy {
  const item = toItem(value);
  const reason = `an earlier copy of "${item.path.slice(0, 80)}" cannot be read`;
  return { ...item, version: 1, ...parse(CopySchema, value, reason) };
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
  const header = new DataView(bytes.buffer, bytes.byteOffset);
  const pageSize = header.getUint16(16) === 1 ? 65536 : header.getUint16(16);
  return bytes.length % pageSize === 0 && bytes.length >= pageSize * header.getUint32(28);
}
