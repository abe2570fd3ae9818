/** Marks the home page with what the learner has done, and aims its button at what comes next. */

import { loadCourse, siteUrl, type Course, type Lesson } from '../shared/site';
import {
  lessonProgress,
  lessonToContinue,
  onProgressChange,
  type LessonProgress,
} from '../storage/progress';
import { chooseRoute, chosenRoute, lessonsOf } from '../storage/route';

export async function followProgress(): Promise<void> {
  const course = await loadCourse();
  const show = (): void => {
    showProgress(course);
    showRoutes(course);
  };
  show();
  onProgressChange(show);
  // The Back button can bring the page back from memory, just as it was left.
  addEventListener('pageshow', show);
}

function showRoutes(course: Course): void {
  for (const card of document.querySelectorAll<HTMLElement>('[data-route]')) {
    const title = card.dataset.route ?? '';
    const lessons = lessonsOf(course, title);
    const done = lessons.filter((lesson) => lessonProgress(lesson).state === 'done').length;
    const isChosen = title === chosenRoute();
    card.ariaCurrent = String(isChosen);
    card.querySelector('[data-tally]')?.replaceChildren(done ? ` · ${done} done` : '');
    const button = card.querySelector<HTMLAnchorElement>('.button');
    if (!button) continue;
    button.textContent = isChosen ? 'Go on with your route' : 'Take this route';
    button.href = siteUrl((lessonToContinue(lessons) ?? lessons[0]).notebook);
    button.onclick = button.onauxclick = () => chooseRoute(title);
  }
}

function showProgress(course: Course): void {
  const { lessons } = course;
  const begun = lessons.some((lesson) => lessonProgress(lesson).state !== 'new');
  const onRoute = lessonToContinue(lessonsOf(course, chosenRoute()));
  const next = begun ? (onRoute ?? lessonToContinue(lessons)) : undefined;
  for (const row of document.querySelectorAll<HTMLElement>('[data-lesson]')) {
    const lesson = lessons.find(({ id }) => id === row.dataset.lesson);
    if (lesson) markRow(row, lessonProgress(lesson), lesson === next);
  }
  for (const part of document.querySelectorAll('.part')) {
    const done = part.querySelectorAll('[data-state="done"]').length;
    part.querySelector('[data-tally]')?.replaceChildren(done ? ` · ${done} done` : '');
  }
  aimButton(lessons, begun, next);
}

function markRow(row: HTMLElement, progress: LessonProgress, isNext: boolean): void {
  row.dataset.state = progress.state;
  if (isNext) row.setAttribute('aria-current', 'step');
  else row.removeAttribute('aria-current');
  row.querySelector('[data-progress]')?.replaceChildren(describe(progress, isNext));
}

function describe(progress: LessonProgress, isNext: boolean): string {
  const { state, passed, required, optionalPassed } = progress;
  if (state === 'done') return optionalPassed ? `✓ Done, +${optionalPassed} optional` : '✓ Done';
  if (state === 'started') return passed ? `${passed} of ${required} passed` : 'Started';
  return isNext ? 'Up next' : '';
}

function aimButton(lessons: Lesson[], begun: boolean, next: Lesson | undefined): void {
  const button = document.querySelector<HTMLAnchorElement>('#continue');
  const tally = document.querySelector<HTMLElement>('#overall');
  if (!button || !tally) return;
  const again = next ? `Continue: ${next.title}` : 'Go through it again';
  button.textContent = begun ? again : 'Start the course';
  button.href = siteUrl((next ?? lessons[0]).notebook);

  const done = lessons.filter((lesson) => lessonProgress(lesson).state === 'done').length;
  tally.hidden = !begun;
  tally.querySelector('progress')?.setAttribute('value', String(done));
  tally.querySelector('span')?.replaceChildren(`${done} of ${lessons.length} done`);
}
