/** Asks for a notebook's name, until one is accepted or the learner cancels. */

import { LONGEST_NAME } from '../storage/own-notebooks';
import { Report } from '../storage/report';
import { showDialog } from '../ui/dialog';
import { h, type Child } from '../ui/dom';

interface NameQuestion {
  title: string;
  name: string;
  action: string;
  /** More of the form, under the name. */
  fields?: Child;
  /** What it throws is shown, and the dialog stays open. */
  accept(name: string, form: FormData): Promise<unknown>;
}

export function askForName(question: NameQuestion): void {
  const report = new Report();
  const name = h('input', {
    id: 'name',
    type: 'text',
    dir: 'auto',
    value: question.name,
    autofocus: true,
    autocomplete: 'off',
    maxlength: LONGEST_NAME,
  });
  const form = h(
    'form',
    null,
    h('label', { for: name.id }, 'Name'),
    h('div', { class: 'row' }, name),
    question.fields,
    h('div', { class: 'row end' }, h('button', { class: 'button primary' }, question.action)),
  );
  const dialog = showDialog(question.title, form, report.node);
  name.select();
  let busy = false;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    await report.on(async () => {
      await question.accept(name.value, new FormData(form));
      dialog.close();
    });
    busy = false;
  };
}
