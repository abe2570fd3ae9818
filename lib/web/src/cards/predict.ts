/** `<looplab-predict>`: a question to answer before running a cell. */

import { readProgress, recordPrediction } from '../storage/progress';
import { AS_WRITTEN, h } from '../ui/dom';
import { Card } from './card';
import { prose } from './prose';

export interface Prediction {
  id: string;
  question_html: string;
  options: { html: string; correct: boolean; explanation_html: string }[];
}

export class PredictCard extends Card<Prediction> {
  protected draw({ id, question_html, options }: Prediction): HTMLElement {
    const verdict = h('p', { class: 'verdict', role: 'status' }, 'Choose one, then see why.');
    let answered = false;

    const reveal = (chosen: number): void => {
      answered = true;
      rows.forEach(({ row, button, letter }, index) => {
        const { correct, explanation_html } = options[index];
        // Not `disabled`, which would throw the keyboard's focus out of the card.
        button.setAttribute('aria-disabled', 'true');
        button.setAttribute('aria-pressed', String(index === chosen));
        if (correct || index === chosen) {
          row.classList.add(correct ? 'right' : 'wrong');
          letter.textContent = correct ? '✓' : '✕';
        }
        row.append(h('div', { class: 'why' }, prose(explanation_html)));
      });
      const right = options.find(({ correct }) => correct);
      const answer = h('span', null, prose(right?.html ?? ''));
      verdict.replaceChildren(
        ...(options[chosen].correct
          ? ['You predicted it. Now see it happen.']
          : ['Not this time. The answer is: ', answer]),
      );
    };

    const rows = options.map(({ html }, index) => {
      const choose = (): void => {
        if (answered) return;
        reveal(index);
        recordPrediction(id, index);
      };
      const letter = h(
        'span',
        { class: 'letter', 'aria-hidden': 'true', ...AS_WRITTEN },
        String.fromCharCode(65 + index),
      );
      const button = h('button', { onclick: choose }, letter, h('span', null, prose(html)));
      return { row: h('div', { class: 'option' }, button), button, letter };
    });

    const earlier = readProgress().predictions[id];
    if (earlier in options) reveal(earlier);
    return h(
      'div',
      { class: 'predict', role: 'group', 'aria-labelledby': 'question' },
      h('p', { class: 'eyebrow' }, 'Predict'),
      h('div', { class: 'question', id: 'question' }, prose(question_html)),
      rows.map(({ row }) => row),
      verdict,
    );
  }
}

customElements.define('looplab-predict', PredictCard);
