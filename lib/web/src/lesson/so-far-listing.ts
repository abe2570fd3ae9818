/** so-far.json: the pieces of "the agent so far" that a learner's own code can stand in for. */

import { fetchFromSite } from '../shared/site';
import type { NotebookCell } from '../storage/notebooks';
import { readProgress } from '../storage/progress';

/** One name that a kept solution defines. */
export interface Piece {
  exercise: string;
  name: string;
  /** The lesson's id, and what prose calls it. */
  lesson: string;
  where: string;
  /** As later lessons have it. For a `withheld` solution, that is only a gap. */
  ours: string;
  withheld: boolean;
  /** The names that the course had kept by then, each given function with its texts' digests. */
  shared: Record<string, number[]>;
  /** The versions that later lessons put in its place. */
  rewritten: { digest: number; where: string }[];
}

interface Listing {
  version: 1;
  pieces: Piece[];
  /** The agent after each lesson that adds to it, and the exercises that are part of it. */
  starts: { source: string; exercises: string[] }[];
}

/** How a piece stands in one cell. `edited` is marked as theirs, but is not what last passed. */
export interface Row extends Pick<Piece, 'exercise' | 'name' | 'where' | 'ours' | 'withheld'> {
  state: 'yours' | 'ours' | 'edited' | 'rewritten' | 'unknown';
  /** What last passed, fitted to this notebook; or the `problem` with it. */
  yours?: string;
  problem?: string;
  /** The learner's code that the cell holds. */
  inUse?: string;
  rewrittenIn?: string;
  /** The exercise whose answer could stand in for a rewritten piece. */
  nextExercise?: Pick<Piece, 'exercise' | 'where'>;
}

/** A learner's piece that a failed cell relies on. `through`: the traceback passes through it. */
export interface Suspect extends Pick<Piece, 'exercise' | 'name' | 'where' | 'withheld'> {
  through: boolean;
}

export async function loadListing(): Promise<Listing> {
  const response = await fetchFromSite('so-far.json', { cache: 'no-cache' });
  return (await response.json()) as Listing;
}

/**
 * The cells that start a notebook from "my agent so far": its fullest form that still has a place
 * for the latest piece that they passed. Their code goes in when the notebook is opened.
 */
export async function agentSoFar(): Promise<NotebookCell[]> {
  const { pieces, starts } = await loadListing();
  const { passed } = readProgress();
  const theirs = pieces
    .filter(({ exercise }) => exercise in passed)
    .map(({ exercise }) => starts.findLast(({ exercises }) => exercises.includes(exercise)));
  const start = theirs.findLast(Boolean) ?? starts.at(-1);
  if (!start) return [];
  const metadata = {
    trusted: true,
    tags: ['so-far'],
    jupyter: { source_hidden: true },
    looplab: { fresh: true },
  };
  const cell = { cell_type: 'code', source: start.source, outputs: [], execution_count: null };
  return [{ ...cell, metadata: metadata as NotebookCell['metadata'] }];
}
