/** The route through the course that the learner chose on the home page. */

import { asRecord, parseJson } from '../shared/json';
import type { Course, Lesson } from '../shared/site';
import { getStored, setStored } from '../shared/web-storage';

/** Without storage, Next follows the whole course. */
export function chooseRoute(title: string): void {
  setStored('route', JSON.stringify({ version: 1, title }));
}

export function chosenRoute(): string | undefined {
  return asRecord(parseJson(getStored('route'))).title as string | undefined;
}

/** A route's lessons in its order, or all of them if the course has no such route. */
export function lessonsOf({ lessons, routes }: Course, title: string | undefined): Lesson[] {
  const route = routes?.find((each) => each.title === title);
  return route?.lessons.flatMap((id) => lessons.filter((each) => each.id === id)) ?? lessons;
}
