/** Says whose code "the agent so far" holds, and which of it a failed cell relied on. */

import { diffLines } from 'diff';

import { Card } from '../cards/card';
import { button, h, type Child } from '../ui/dom';
import { withCode } from '../ui/inline-code';
import styles from './so-far-cards.css';
import type { Row, Suspect } from './so-far-listing';

export type Choice = 'yours' | 'ours';

function sentence(row: Row): Child {
  const name = h('code', null, row.name);
  const yours = h('strong', null, 'yours');
  switch (row.state) {
    case 'yours': {
      const same = row.yours === row.ours && ' It is the same as ours.';
      return [name, ' is ', yours, `, from ${row.where}.`, same];
    }
    case 'edited':
      return row.yours
        ? [name, ` here differs from yours, as it last passed in ${row.where}.`]
        : [name, " is marked as a learner's own, and not ours."];
    case 'rewritten': {
      const { nextExercise: next } = row;
      const way = next && ` To use your own, pass \`${next.exercise}\` in ${next.where}.`;
      return [name, ` is ours, as ${row.rewrittenIn} rewrote it.`, way && withCode(way)];
    }
    case 'unknown':
      return [name, ` was edited here or is from an older course, so yours is not swapped in.`];
    case 'ours': {
      const now = row.withheld ? ' is left out, as it is graded. ' : ' is ours. ';
      const why = row.problem && withCode(row.problem);
      const rest = why ? [' cannot be used here, because ', why, '.'] : ' is ready to use.';
      return [name, now, `Yours from ${row.where}`, rest];
    }
  }
}

function difference(ours: string, yours: string): HTMLElement {
  const lines = diffLines(`${ours}\n`, `${yours}\n`).flatMap(({ added, removed, value }) => {
    const [tag, sign] = added ? ['ins', '+'] : removed ? ['del', '-'] : ['span', ' '];
    const texts = value.slice(0, -1).split('\n');
    return texts.map((text) => h(tag, null, `${sign} ${text}\n`));
  });
  return h(
    'div',
    { class: 'difference', hidden: true },
    h('p', { class: 'muted' }, 'Lines with - are only in ours. Lines with + are only in yours.'),
    h('pre', { tabindex: 0 }, lines),
  );
}

export class PiecesCard extends Card<{ rows: Row[]; status: string }> {
  onChoose: (row: Row, choice: Choice) => unknown = () => undefined;

  protected draw({ rows, status }: { rows: Row[]; status: string }): Child {
    const drawn = rows.map((row) => this.drawRow(row));
    const told = status && h('p', { role: 'status' }, h('strong', null, status));
    return [h('style', null, styles), h('div', { class: 'pieces' }, drawn, told)];
  }

  /** Gives the keyboard back to a row's switch, after it has been drawn anew. */
  focusOn(name: string): void {
    const rows = [...(this.shadowRoot?.querySelectorAll<HTMLElement>('.row') ?? [])];
    const row = rows.find(({ dataset }) => dataset.name === name);
    row?.querySelector<HTMLElement>('button:last-of-type')?.focus();
  }

  private drawRow(row: Row): Child {
    const yours = row.inUse ?? row.yours;
    const shown = yours && yours !== row.ours && !row.withheld && difference(row.ours, yours);
    const choose = (label: string, choice: Choice) =>
      button(label, () => this.onChoose(row, choice), 'button small');
    const takeYours = row.state === 'edited' ? 'Use what last passed' : 'Use yours';
    return [
      h(
        'div',
        { class: 'row', role: 'group', 'aria-label': row.name, 'data-name': row.name },
        h('p', null, sentence(row)),
        shown && compareButton(shown),
        row.yours && row.state !== 'yours' && choose(takeYours, 'yours'),
        row.inUse && !row.withheld && choose('Use ours', 'ours'),
      ),
      shown,
    ];
  }
}

function compareButton(part: HTMLElement): HTMLElement {
  const toggle = (): void => {
    part.hidden = !part.hidden;
    control.ariaExpanded = String(!part.hidden);
  };
  const control = button('Compare', toggle, 'button small');
  control.ariaExpanded = 'false';
  return control;
}

export class SuspectsCard extends Card<Suspect[]> {
  onUseOurs: (suspect: Suspect) => unknown = () => undefined;

  protected draw(suspects: Suspect[]): Child {
    const rows = suspects.map((suspect) => {
      const { name, where, through, withheld } = suspect;
      const piece = ['your own ', h('code', null, name), `, from ${where}.`];
      const doubt = ' That may have nothing to do with it.';
      const text = through ? ['The error came through ', piece] : ['This cell uses ', piece, doubt];
      const useOurs = () => this.onUseOurs(suspect);
      return h(
        'div',
        { class: 'row', role: 'group', 'aria-label': name },
        h('p', null, text),
        !withheld && button('Use ours, and run from the top', useOurs, 'button small'),
      );
    });
    return [h('style', null, styles), h('div', { class: 'pieces suspects' }, rows)];
  }
}

customElements.define('looplab-pieces', PiecesCard);
customElements.define('looplab-suspects', SuspectsCard);
