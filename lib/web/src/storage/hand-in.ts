/** The file that a student uploads for marking: a backup of their code, under their name. */

import type { Course } from '../shared/site';
import { makeBackup } from './backup';
import type { Backup } from './backup-file';
import type { Item } from './copies';
import { isNotebook } from './notebooks';
import { withoutKeys, withTextChanged } from './without-keys';

const HAND_IN_FORMAT = 'looplab-hand-in';
const HAND_IN_VERSION = 1;

export interface HandIn {
  format: typeof HAND_IN_FORMAT;
  version: typeof HAND_IN_VERSION;
  student: string;
  backup: Backup;
}

/** Marking runs the code again, so outputs, databases and earlier copies stay behind. */
export async function makeHandIn(course: Course, student: string): Promise<HandIn> {
  const backup = await makeBackup(course);
  const items = backup.items.filter(({ type }) => type !== 'database').map(handedIn);
  return {
    format: HAND_IN_FORMAT,
    version: HAND_IN_VERSION,
    student: withoutKeys(student.normalize().trim().replace(/\s+/g, ' ')),
    backup: { ...backup, items, copies: [] },
  };
}

/** A name that any file system and learning platform takes, in any script. */
export function handInFileName({ student }: HandIn): string {
  const words = student.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return `${[HAND_IN_FORMAT, ...words].join('-').slice(0, 70)}.json`;
}

function handedIn(item: Item): Item {
  const { format, content } = item;
  // Binary files too: here a damaged file is better than a key in another person's hands.
  if (format === 'base64' && typeof content === 'string') {
    return { ...item, content: btoa(withoutKeys(atob(content))) };
  }
  return withTextChanged({ ...item, content: withoutOutputs(content) }, withoutKeys);
}

function withoutOutputs(content: unknown): unknown {
  if (!isNotebook(content)) return content;
  const cells = content.cells.map((cell) =>
    cell.outputs ? { ...cell, outputs: [], execution_count: null } : cell,
  );
  return { ...content, cells };
}
