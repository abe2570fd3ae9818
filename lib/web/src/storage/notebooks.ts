/** Notebooks as plain data: what the learner has changed, and what an update may replace. */

import * as v from 'valibot';

import { isRecord } from '../shared/json';

export interface NotebookCell {
  id?: string;
  cell_type: string;
  source: string | string[];
  metadata: { trusted?: boolean; looplab?: { exercise?: { name: string } } };
  outputs?: unknown[];
}

export interface Notebook {
  nbformat: number;
  nbformat_minor: number;
  cells: NotebookCell[];
  metadata: {
    kernelspec?: unknown;
    looplab?: {
      version?: number;
      id?: string;
      hash?: string;
      /** Maps each cell's id to a fingerprint of its source as the course gave it. */
      original?: Record<string, string>;
      /** Where in the working folder its Python starts. */
      folder?: string;
    };
  };
}

const record = v.custom(isRecord);

const NotebookSchema = v.object({
  nbformat: v.literal(4),
  metadata: record,
  cells: v.array(
    v.object({
      cell_type: v.picklist(['code', 'markdown', 'raw']),
      source: v.union([v.string(), v.array(v.string())]),
      metadata: record,
      outputs: v.optional(v.array(v.object({ output_type: v.unknown() }))),
    }),
  ),
});

export function isNotebook(value: unknown): value is Notebook {
  return v.is(NotebookSchema, value);
}

export function sourceOf(cell: NotebookCell): string {
  return [cell.source].flat().join('');
}

/** FNV-1a with the length. crypto.subtle is missing on plain http, and no secret rests on this. */
function fingerprint(cell: NotebookCell): string {
  const text = sourceOf(cell).trimEnd();
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return `${text.length}-${(hash >>> 0).toString(36)}`;
}

const written = (notebook: Notebook): NotebookCell[] =>
  notebook.cells.filter((cell) => sourceOf(cell).trim());

/** Notes each cell's source, so that a later visit can tell an edit from a mere run. */
export function markOriginal(served: Notebook): Notebook {
  const original = Object.fromEntries(
    written(served).map((cell, index) => [cell.id ?? index, fingerprint(cell)]),
  );
  const looplab = { ...served.metadata.looplab, original };
  return { ...served, metadata: { ...served.metadata, looplab } };
}

/** The cells that the learner changed or added. */
export function editedCells(notebook: Notebook): NotebookCell[] {
  const original = notebook.metadata.looplab?.original ?? {};
  return written(notebook).filter(
    (cell, index) => original[cell.id ?? index] !== fingerprint(cell),
  );
}

/** Whether any source differs from the course's. Outputs and empty cells do not count. */
export function isEdited(notebook: Notebook): boolean {
  const given = Object.keys(notebook.metadata.looplab?.original ?? {}).length;
  return written(notebook).length !== given || editedCells(notebook).length > 0;
}

/** Whether replacing this notebook would lose an edit or an output. */
export function holdsWork(notebook: Notebook): boolean {
  return isEdited(notebook) || notebook.cells.some((cell) => cell.outputs?.length);
}

/** Equal for two notebooks with the same sources and outputs, whatever their metadata. */
export function workIn(notebook: Notebook): string {
  return JSON.stringify(notebook.cells.map((cell) => [sourceOf(cell), cell.outputs ?? []]));
}

/**
 * The new version of a lesson with the learner's answers in it. An exercise whose starter the
 * instructor changed keeps the new starter, since that may be the fix.
 */
export function withAnswersFrom(mine: Notebook, fresh: Notebook): Notebook {
  const original = mine.metadata.looplab?.original ?? {};
  const exerciseOf = (cell: NotebookCell): string | undefined =>
    cell.metadata.looplab?.exercise?.name;
  const cells = fresh.cells.map((cell) => {
    const name = exerciseOf(cell);
    const answer = name ? mine.cells.find((old) => exerciseOf(old) === name) : undefined;
    return answer && original[answer.id ?? ''] === fingerprint(cell)
      ? { ...cell, source: answer.source }
      : cell;
  });
  return { ...fresh, cells };
}

/** Jupyter runs the scripts in a trusted cell's HTML, so a file from outside is never trusted. */
export function untrusted(notebook: Notebook): Notebook {
  const cells = notebook.cells.map((cell) =>
    cell.metadata.trusted ? { ...cell, metadata: { ...cell.metadata, trusted: false } } : cell,
  );
  return { ...notebook, cells };
}
