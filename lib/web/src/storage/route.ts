/** The route through the course that the learner chose on the home page. */

import { storageName, type Course, type Lesson } from '../shared/site';

export function chooseRoute(title: string): void {
  try {
    localStorage.setItem(storageName('route'), JSON.stringify({ version: 1, title }));
  } catch {
    // Without storage, Next follows the whole course.
  }
}

export function chosenRoute(): string | undefined {
  try {
    return (JSON.parse(localStorage.getItem(storageName('route')) ?? '') as { title?: string })
      .title;
  } catch {
    return undefined;
  }
}

/** A route's lessons in its order, or all of them if the course has no such route. */
export function lessonsOf({ lessons, routes }: Course, title: string | undefined): Lesson[] {
  const route = routes?.find((each) => each.title === title);
  return route?.lessons.flatMap((id) => lessons.filter((each) => each.id === id)) ?? lessons;
}
