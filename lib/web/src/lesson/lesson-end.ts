/** What follows the last cell: how it went, the next lesson, and the offer of a backup. */

import { siteUrl, type Lesson } from '../shared/site';
import { lessonProgress, onProgressChange, recordFinish } from '../storage/progress';
import { button, h } from '../ui/dom';
import { icon } from './icons';
import { backUp, clear } from './save-notices';

function summary(lesson: Lesson): string {
  const { passed, required } = lessonProgress(lesson);
  if (required === 0) return 'That is the end of this lesson';
  if (passed === required) return 'Lesson complete';
  return required - passed === 1 ? 'One exercise to go' : `${required - passed} exercises to go`;
}

export function lessonEnd(
  lesson: Lesson,
  next: Lesson | undefined,
  life: AbortSignal,
): HTMLElement {
  const heading = h('h2', { id: 'll-end-title' }, summary(lesson));
  onProgressChange(() => (heading.textContent = summary(lesson)), life);
  const href = siteUrl(next?.notebook ?? 'index.html#workbench');
  return h(
    'section',
    { class: 'll-end', 'aria-labelledby': heading.id },
    h(
      'div',
      { class: 'll-row ll-spread' },
      heading,
      h(
        'a',
        { class: 'll-button ll-primary', href, onclick: () => recordFinish(lesson.id) },
        next ? `Next: ${next.title}` : 'Go to your workbench',
        icon('next'),
      ),
    ),
    h(
      'p',
      null,
      'Your work never leaves this browser. On a shared or lab computer, take it with you.',
    ),
    h(
      'div',
      { class: 'll-row' },
      button('Download a backup', backUp, 'll-button'),
      button('Clear my work and key…', clear, 'll-button'),
    ),
  );
}
