/** What an instructor releases during a term reaches a saved lesson without disturbing it. */

import { editedCells, sourceOf, type Notebook, type NotebookCell } from '../storage/notebooks';

/** A link to a lesson that is not published yet is built as plain text. */
const withoutLinks = (cell: NotebookCell): string =>
  sourceOf(cell).replace(/\[([^[\]]*)\]\([^)]*\)/g, '$1');

/**
 * The saved lesson with the course's current hints, solutions and links, if nothing else has
 * changed. Null if the course's text or code has: that is a new version, for the learner to accept.
 */
export function withReleases(mine: Notebook, fresh: Notebook): Notebook | null {
  const [before, now] = [mine, fresh].map(({ metadata }) => metadata.looplab?.original ?? {});
  const saved = new Map(mine.cells.map((cell) => [cell.id, cell]));
  const edited = new Set(editedCells(mine).map(({ id }) => id));
  const isSame = (cell: NotebookCell): boolean => {
    const [id, old] = [cell.id ?? '', saved.get(cell.id)];
    if (id in before && before[id] === now[id]) return true;
    if (!old || edited.has(id) || cell.cell_type !== 'markdown') return false;
    return withoutLinks(old) === withoutLinks(cell);
  };
  const sameOrder = Object.keys(before).join() === Object.keys(now).join();
  if (!sameOrder || !fresh.cells.every(isSame)) return null;

  const current = new Map(fresh.cells.map((cell) => [cell.id, cell]));
  const cells = mine.cells.map((cell) => {
    const released = current.get(cell.id);
    if (!released) return cell;
    if (cell.cell_type === 'markdown') return edited.has(cell.id) ? cell : released;
    const { looplab } = released.metadata;
    if (!looplab) return cell;
    return {
      ...cell,
      metadata: { ...cell.metadata, looplab: { ...cell.metadata.looplab, ...looplab } },
    };
  });
  const looplab = { ...mine.metadata.looplab, ...fresh.metadata.looplab };
  return { ...mine, cells, metadata: { ...mine.metadata, looplab } };
}
