/** The "Hand in" dialog: a name in, one file out. */

import { lessonAt, loadCourse, type Course } from '../shared/site';
import { showDialog } from '../ui/dialog';
import { h } from '../ui/dom';
import { download } from '../ui/files';
import { handInFileName, makeHandIn, type HandIn } from './hand-in';
import { isEdited, isNotebook } from './notebooks';
import { notebookName } from './paths';
import { Report } from './report';

const NOTHING_YET =
  'This browser holds no lesson that you have changed, so no file was made. If you worked on ' +
  'another computer, hand in from there, or restore a backup under My work.';

function changedLessons({ backup }: HandIn, course: Course): string[] {
  const changed = backup.items.filter(({ content }) => isNotebook(content) && isEdited(content));
  return changed.map(({ path }) => lessonAt(course, path)?.title ?? notebookName(path));
}

async function handIn(student: string): Promise<string> {
  const course = await loadCourse();
  const file = await makeHandIn(course, student);
  const lessons = changedLessons(file, course).map((title) => `“${title}”`);
  if (lessons.length === 0) throw new Error(NOTHING_YET);
  const name = handInFileName(file);
  download(name, JSON.stringify(file), 'application/json');
  return (
    `Now upload ${name} where your instructor asked: nothing has been sent yet. ` +
    `It holds your work on ${new Intl.ListFormat('en').format(lessons)}.`
  );
}

export function showHandInDialog(): void {
  const report = new Report();
  const student = h('input', {
    id: 'student',
    type: 'text',
    dir: 'auto',
    required: true,
    autofocus: true,
    // A shared computer must not offer the last student's name.
    autocomplete: 'off',
    maxlength: 100,
  });
  const form = h(
    'form',
    null,
    h('label', { for: student.id }, 'Your name or student number'),
    h('div', { class: 'row' }, student, h('button', { class: 'button primary' }, 'Make my file')),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    student.value = student.value.trim();
    if (form.reportValidity()) void report.on(() => handIn(student.value));
  };
  showDialog(
    'Hand in',
    h(
      'p',
      null,
      'This makes one file of all your notebooks and workbench files, for you to upload. It holds no key.',
    ),
    h(
      'p',
      { class: 'muted' },
      'Marking runs each notebook from the top, so anything that an answer needs must be in ' +
        'its cell or above it.',
    ),
    form,
    report.node,
  );
}
