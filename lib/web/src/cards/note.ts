/** `<looplab-note>`: a few plain words under a cell. With the attribute `live`, its button works. */

import { Card, defineCard } from './card';
import { withCode } from '../ui/inline-code';
import { h, type Child } from '../ui/dom';
import styles from './note.css';

export const NOTE_MIME = 'application/vnd.looplab.note+json';

export interface Note {
  version: 1;
  title: string;
  text: string;
  tone: 'info' | 'good' | 'warn' | 'bad';
  action?: string;
}

const BUTTONS = new Map([
  ['run-above', 'Run the cells above'],
  ['open-model', 'Open the model settings'],
]);

export class NoteCard extends Card<Note> {
  protected draw({ title, text, tone, action }: Note): Child {
    const label = action && this.hasAttribute('live') && BUTTONS.get(action);
    const act = (): boolean =>
      this.dispatchEvent(new Event(`looplab-${action}`, { bubbles: true }));
    return [
      h('style', null, styles),
      h(
        'div',
        { class: 'note', 'data-tone': tone, role: 'note' },
        h('strong', null, title),
        h('p', { class: 'message' }, withCode(text)),
        label && h('button', { class: 'button small', onclick: act }, label),
      ),
    ];
  }
}

defineCard('looplab-note', NoteCard);
