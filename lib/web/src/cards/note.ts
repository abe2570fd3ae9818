/** `<looplab-note>`: a few plain words under a cell. With the attribute `live`, its button works. */

import { button, h, type Child } from '../ui/dom';
import { withCode } from '../ui/inline-code';
import { Card } from './card';
import styles from './note.css';

export const NOTE_MIME = 'application/vnd.looplab.note+json';

interface Note {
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
        label && button(label, act, 'button small'),
      ),
    ];
  }
}

customElements.define('looplab-note', NoteCard);
