/** Where a notebook stands in the course. */

import { siteRoot, type Course, type Lesson } from '../shared/site';

export interface Place {
  courseTitle: string;
  title: string;
  /** Undefined for a notebook that the course does not list. */
  lesson?: Lesson;
  previous?: Lesson;
  next?: Lesson;
}

export function placeOf(path: string, course: Course | null): Place {
  const lessons = course?.lessons ?? [];
  const index = lessons.findIndex(({ id }) => `${id}.ipynb` === path);
  const courseTitle = course?.title ?? 'Course';
  if (index < 0) return { courseTitle, title: path.replace(/\.ipynb$/, '') };
  const [previous, lesson, next] = [-1, 0, 1].map((step) => lessons[index + step]);
  return { courseTitle, title: lesson.title, lesson, previous, next };
}

/** The number in the lesson's id, which is how prose refers to it. */
export function numberOf({ id }: Lesson): string | undefined {
  return /^0*(\d+[a-z]?)\b/.exec(id)?.[1];
}

export function urlOf(path: string): string {
  return new URL(path, siteRoot()).href;
}
