/** Everything that is one click away, in tabs. */

import { h, type Child } from '../ui/dom';
import { codePanel } from './panels/code';
import { messagesPanel } from './panels/messages';
import { notes } from './panels/notes';
import { markCurrentStep, outlinePanel } from './panels/outline';
import { rawPanel } from './panels/raw';
import { statePanel } from './panels/state';
import { tokensPanel } from './panels/tokens';
import { remark, revealMarked, type View } from './panels/view';
import type { Run } from './run';

interface Tab {
  name: string;
  draw: (view: View) => Child;
  /** What the panel depends on. While that stays the same, so do its focus, scroll and selection. */
  inputs: (view: View) => unknown;
}

const thisStep = ({ run, at }: View) => [at, run.steps[at], run.callOf(run.steps[at])];
const OUTLINE: Tab = {
  name: 'All steps',
  draw: outlinePanel,
  inputs: ({ run }) => [run.steps.length, run.steps.at(-1), run.trace.status],
};
const TABS: Tab[] = [
  {
    name: 'This step',
    draw: (view) => [
      notes(view),
      h(
        'div',
        { class: 'columns' },
        messagesPanel(view),
        h('div', null, codePanel(view), statePanel(view)),
      ),
    ],
    inputs: thisStep,
  },
  { name: 'Request', draw: (view) => [notes(view), rawPanel(view)], inputs: thisStep },
  {
    name: 'Tokens',
    draw: tokensPanel,
    inputs: ({ run, at }) => [at, run.steps.length, run.trace.status],
  },
  OUTLINE,
  { name: 'Compare', draw: lazyComparePanel, inputs: ({ run }) => run.trace.status },
];

function lazyComparePanel({ run }: View): Child {
  if (!run.trace.lists.length) return remark('This cell calls no model.');
  const holder = h('div');
  import('./panels/compare').then(
    ({ comparePanel }) => {
      holder.append(comparePanel(run));
      revealMarked(holder);
    },
    () => holder.append(remark('This part of the page did not load. Check your connection.')),
  );
  return holder;
}

export class Details {
  private tab = TABS[0];
  private view: View | undefined;
  private drawn = '';
  private readonly panel = h('div', { class: 'panel', role: 'tabpanel' });
  private readonly buttons = TABS.map((tab) =>
    h('button', { role: 'tab', onclick: () => this.choose(tab) }, tab.name),
  );
  readonly element = h(
    'div',
    { class: 'details', hidden: true },
    h(
      'div',
      { class: 'tabs', role: 'tablist', onkeydown: (event: KeyboardEvent) => this.onKey(event) },
      this.buttons,
    ),
    this.panel,
  );

  constructor(private readonly go: (step: number) => void) {}

  show(run: Run, at: number, expanded: boolean): void {
    this.element.hidden = !expanded;
    this.view = { run, at, go: this.go };
    if (expanded) this.draw(this.view);
  }

  private choose(tab: Tab): void {
    this.tab = tab;
    if (this.view) this.draw(this.view);
  }

  private draw(view: View): void {
    const { tab, panel } = this;
    this.buttons.forEach((button, index) => {
      button.ariaSelected = String(TABS[index] === tab);
      button.tabIndex = TABS[index] === tab ? 0 : -1;
    });
    panel.ariaLabel = tab.name;
    const inputs = JSON.stringify([view.run.trace.id, tab.name, tab.inputs(view)]);
    const foldedAway = tab === OUTLINE && !panel.querySelector(`[data-step="${view.at}"]`);
    if (inputs !== this.drawn || foldedAway) {
      this.drawn = inputs;
      const hadFocus = panel.matches(':focus-within');
      panel.replaceChildren(h('div', null, tab.draw(view)));
      if (hadFocus) this.buttons[TABS.indexOf(tab)].focus({ preventScroll: true });
      revealMarked(panel);
    }
    if (tab === OUTLINE) markCurrentStep(panel, view);
  }

  private onKey(event: KeyboardEvent): void {
    const index = TABS.indexOf(this.tab);
    const moves: Partial<Record<string, number>> = {
      ArrowLeft: index - 1,
      ArrowRight: index + 1,
      Home: 0,
      End: -1,
    };
    const to = moves[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const chosen = (to + TABS.length) % TABS.length;
    this.choose(TABS[chosen]);
    this.buttons[chosen].focus();
  }
}
