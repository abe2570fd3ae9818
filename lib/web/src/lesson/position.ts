/** Where a notebook stands in the course. */

import { lessonAt, type Course, type Lesson } from '../shared/site';
import { notebookName } from '../storage/paths';
import { chosenRoute, lessonsOf } from '../storage/route';

export interface Place {
  path: string;
  courseTitle: string;
  title: string;
  /** Undefined for a notebook that the course does not list. */
  lesson?: Lesson;
  previous?: Lesson;
  next?: Lesson;
}

export function placeOf(path: string, course: Course | null): Place {
  const lesson = lessonAt(course, path);
  const courseTitle = course?.title ?? 'Course';
  if (!course || !lesson) return { path, courseTitle, title: notebookName(path) };
  // Off the learner's route, the neighbours are the course's own.
  const route = lessonsOf(course, chosenRoute());
  const order = route.includes(lesson) ? route : course.lessons;
  const index = order.indexOf(lesson);
  const [previous, next] = index < 0 ? [] : [order[index - 1], order[index + 1]];
  return { path, courseTitle, title: lesson.title, lesson, previous, next };
}

/** The number in the lesson's id, which is how prose refers to it. */
export function numberOf({ id }: Lesson): string | undefined {
  return /^0*(\d+[a-z]?)\b/.exec(id)?.[1];
}
