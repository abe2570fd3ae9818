/** `<looplab-help>`: an exercise's hints, one at a time, and then its solution, each on request. */

import { button, h, type Child } from '../ui/dom';
import { Card } from './card';
import { prose } from './prose';

export interface ExerciseHelp {
  name: string;
  optional: boolean;
  hints: { html: string }[];
  /** Null where the course keeps solutions back. */
  solution: string | null;
}

export class HelpCard extends Card<ExerciseHelp> {
  /** Set by a notebook, to offer the solution as a new cell beside the learner's own. */
  onTrySolution?: (source: string) => void;

  protected draw({ hints, solution }: ExerciseHelp): Child {
    const steps = hints.map(({ html }, index) => ({
      offer: index === 0 ? 'Show a hint' : 'Show another hint',
      title: `Hint ${index + 1} of ${hints.length}`,
      body: (): Child => prose(html),
    }));
    if (solution) {
      const body = (): Child => this.drawSolution(solution);
      steps.push({ offer: 'Show the solution', title: 'One solution', body });
    }

    const shown = h('div');
    const showNext = (): void => {
      const [{ title, body }, next] = steps.slice(shown.childElementCount);
      const step = h(
        'div',
        { class: 'step', tabindex: -1 },
        h('p', { class: 'eyebrow' }, title),
        body(),
      );
      shown.append(step);
      more.hidden = !next;
      more.textContent = next?.offer ?? '';
      // Read out by a screen reader, and a second Enter cannot give away the next step.
      step.focus();
    };
    const more = button(steps[0]?.offer, showNext, 'button small');
    return steps.length > 0 && [shown, more];
  }

  private drawSolution(source: string): Child {
    const tryIt = this.onTrySolution;
    return [
      h('pre', { tabindex: 0 }, h('code', null, source)),
      h(
        'div',
        { class: 'row' },
        tryIt && button('Try it in a new cell', () => tryIt(source), 'button small'),
        h('span', { class: 'muted' }, 'Your own code stays as it is.'),
      ),
    ];
  }
}

customElements.define('looplab-help', HelpCard);
