/** `<looplab-help>`: an exercise's hints, one at a time, and then its solution, each on request. */

import { h, type Child } from '../ui/dom';
import { Card, defineCard } from './card';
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
    const button = h('button', { class: 'button small' }, steps[0]?.offer);
    button.onclick = () => {
      const [{ title, body }, next] = steps.slice(shown.childElementCount);
      const step = h(
        'div',
        { class: 'step', tabindex: -1 },
        h('p', { class: 'eyebrow' }, title),
        body(),
      );
      shown.append(step);
      button.hidden = !next;
      button.textContent = next?.offer ?? '';
      // Read out by a screen reader, and a second Enter cannot give away the next step.
      step.focus();
    };
    return steps.length > 0 && [shown, button];
  }

  private drawSolution(source: string): Child {
    const tryIt = this.onTrySolution;
    return [
      h('pre', { tabindex: 0 }, h('code', null, source)),
      h(
        'div',
        { class: 'row' },
        tryIt &&
          h(
            'button',
            { class: 'button small', onclick: () => tryIt(source) },
            'Try it in a new cell',
          ),
        h('span', { class: 'muted' }, 'Your own code stays as it is.'),
      ),
    ];
  }
}

defineCard('looplab-help', HelpCard);
