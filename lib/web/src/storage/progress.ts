/** What the learner has done, kept in localStorage and nowhere else. */

import * as v from 'valibot';

import { asRecord, parseJson } from '../shared/json';
import { storageName, type Lesson } from '../shared/site';
import { getStored, setStored } from '../shared/web-storage';

export const PROGRESS_VERSION = 1;

export interface Progress {
  version: typeof PROGRESS_VERSION;
  /** Exercise name to the time when its check first passed. */
  passed: Record<string, string>;
  /** Prediction id to the index of the chosen option. */
  predictions: Record<string, number>;
  /** Lesson id to the last time that a cell of it ran. */
  started: Record<string, string>;
  /** Lesson id to the time when the learner went on from its end. */
  finished: Record<string, string>;
  /** Exercise name to the code that last passed, for exercises that later lessons build on. */
  solutions?: Record<string, Solution>;
}

export interface Solution {
  code: string;
  /** Why the code could not be kept. */
  problem?: string;
  /** The learner has switched to our version. */
  ours?: boolean;
}

export interface LessonProgress {
  state: 'new' | 'started' | 'done';
  passed: number;
  required: number;
  optionalPassed: number;
  optional: number;
}

const FIELDS = ['passed', 'predictions', 'started', 'finished'] as const;
const CHANGED = 'looplab-progress';

/** Progress that the browser refused to store. It lasts for the page and goes into backups. */
let unstored: Progress | null = null;

const Time = v.string();
const Option = v.pipe(v.number(), v.integer(), v.minValue(0));
const SolutionSchema = v.object({
  code: v.string(),
  problem: v.optional(v.string()),
  ours: v.optional(v.boolean()),
});

/** Progress from which `toProgress` leaves nothing out. */
export const ProgressSchema = v.object({
  passed: v.record(v.string(), Time),
  predictions: v.record(v.string(), Option),
  started: v.record(v.string(), Time),
  finished: v.record(v.string(), Time),
  solutions: v.optional(v.record(v.string(), SolutionSchema)),
});

function entriesOf<T>(value: unknown, schema: v.GenericSchema<T>): Record<string, T> {
  // No prototype, so that an exercise named "constructor" is not passed from the start.
  const kept = Object.create(null) as Record<string, T>;
  for (const [name, entry] of Object.entries(asRecord(value))) {
    if (v.is(schema, entry)) kept[name] = entry;
  }
  return kept;
}

/** Keeps whatever is well formed in a stored or restored value. */
export function toProgress(value: unknown): Progress {
  const fields = asRecord(value);
  return {
    version: PROGRESS_VERSION,
    passed: entriesOf(fields.passed, Time),
    predictions: entriesOf(fields.predictions, Option),
    started: entriesOf(fields.started, Time),
    finished: entriesOf(fields.finished, Time),
    ...(fields.solutions ? { solutions: entriesOf(fields.solutions, SolutionSchema) } : {}),
  };
}

function storedValue(): unknown {
  return parseJson(getStored('progress'));
}

export function readProgress(): Progress {
  return toProgress(unstored ?? storedValue());
}

function change(edit: (progress: Progress) => void): void {
  const progress = readProgress();
  edit(progress);
  // What a newer version of the site wrote is not ours to rewrite.
  const isNewer = Number(asRecord(storedValue()).version) > PROGRESS_VERSION;
  unstored = !isNewer && setStored('progress', JSON.stringify(progress)) ? null : progress;
  window.dispatchEvent(new Event(CHANGED));
}

export function progressIsStored(): boolean {
  return unstored === null;
}

const now = (): string => new Date().toISOString();

export function recordPass(exercise: string): void {
  change(({ passed }) => (passed[exercise] ??= now()));
}

/** A switch to our version lasts until they pass with different code. */
export function recordSolution(exercise: string, solution: Solution): void {
  change((progress) => {
    if (progress.solutions?.[exercise]?.code === solution.code) return;
    progress.solutions = { ...progress.solutions, [exercise]: solution };
  });
}

export function preferOurs(exercise: string, ours: boolean): void {
  change(({ solutions }) => solutions?.[exercise] && (solutions[exercise].ours = ours));
}

export function recordPrediction(id: string, option: number): void {
  change(({ predictions }) => (predictions[id] = option));
}

export function recordStart(lessonId: string): void {
  change(({ started }) => (started[lessonId] = now()));
}

export function recordFinish(lessonId: string): void {
  change(({ finished }) => (finished[lessonId] ??= now()));
}

/** Adds what `other` holds and takes nothing away. */
export function mergeProgress(other: Progress): void {
  change((mine) => {
    for (const field of FIELDS) {
      Object.assign(mine[field], { ...other[field], ...mine[field] });
    }
    if (other.solutions) mine.solutions = { ...other.solutions, ...mine.solutions };
  });
}

/** Calls `listener` after a change in this tab or another. */
export function onProgressChange(listener: () => void, signal?: AbortSignal): void {
  const onStorage = ({ key }: StorageEvent): void => {
    if (key === null || key === storageName('progress')) listener();
  };
  window.addEventListener(CHANGED, listener, { signal });
  window.addEventListener('storage', onStorage, { signal });
}

/** A lesson is done when its required checks have passed; with none, when it was read through. */
export function lessonProgress(lesson: Pick<Lesson, 'id' | 'exercises'>): LessonProgress {
  const progress = readProgress();
  const count = (optional: boolean): [number, number] => {
    const group = lesson.exercises.filter((exercise) => exercise.optional === optional);
    return [group.filter(({ name }) => name in progress.passed).length, group.length];
  };
  const [passed, required] = count(false);
  const [optionalPassed, optional] = count(true);
  const done = required > 0 ? passed === required : lesson.id in progress.finished;
  const started = lesson.id in progress.started || passed + optionalPassed > 0;
  const state = done ? 'done' : started ? 'started' : 'new';
  return { state, passed, required, optionalPassed, optional };
}

/** The first unfinished lesson from the one last worked on; undefined when all are done. */
export function lessonToContinue<L extends Pick<Lesson, 'id' | 'exercises'>>(
  lessons: readonly L[],
): L | undefined {
  const progress = readProgress();
  const times = lessons.map(({ id }) => progress.started[id] ?? progress.finished[id] ?? '');
  const latest = times.indexOf(times.reduce((a, b) => (b > a ? b : a), ''));
  return [...lessons.slice(latest), ...lessons.slice(0, latest)].find(
    (lesson) => lessonProgress(lesson).state !== 'done',
  );
}
