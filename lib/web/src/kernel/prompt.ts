/** `<looplab-prompt>`: a question from Python while it waits, and afterwards the record of it. */

import { Card } from '../cards/card';
import { AS_WRITTEN, button, h, type Child } from '../ui/dom';
import { describeReply, modelForm } from './model-form';
import styles from './prompt.css';
import type { Answer, ApproveRequest, AskRequest, ModelReply, Prompt } from './protocol';
import { answerQuestion, isWaiting, questions } from './questions';

type Send = (answer: Answer) => void;

const EYEBROWS = { ask: 'Your turn', approve: 'Your approval', model: 'You are the model' };

function askForm({ prompt, suggestions }: AskRequest, send: Send): Child {
  const box = h('textarea', { id: 'answer', rows: 1, 'data-first': true, enterkeyhint: 'send' });
  box.onkeydown = (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    // A key still held from running the cell, or from the last answer, is not an answer.
    if (!event.repeat) send(box.value);
  };
  const chip = (text: string) =>
    h('button', { class: 'button small chip', onclick: () => send(text), ...AS_WRITTEN }, text);
  return [
    h('label', { class: 'question', for: 'answer' }, prompt || 'Your message'),
    h(
      'div',
      { class: 'compose' },
      box,
      button('Send', () => send(box.value), 'button primary'),
    ),
    suggestions.length > 0 &&
      h(
        'div',
        { class: 'row', role: 'group', 'aria-labelledby': 'try' },
        h('span', { id: 'try', class: 'muted aside' }, 'Or try:'),
        suggestions.map(chip),
      ),
  ];
}

function approveForm({ question, details }: ApproveRequest, send: Send): Child {
  return [
    // Focus starts on the words, so that a stray Enter allows nothing.
    h('p', { class: 'question', tabindex: -1, 'data-first': true }, question),
    details && h('pre', null, details),
    h(
      'div',
      { class: 'row' },
      button('Allow', () => send(true), 'button primary'),
      button('Refuse', () => send(false)),
    ),
  ];
}

function questionOf(request: Prompt['request']): string {
  if (request.kind === 'model') return 'You, as the model';
  return request.kind === 'ask' ? request.prompt : request.question;
}

function answerOf({ request, state, answer }: Prompt): Child {
  if (state !== 'answered') {
    return h('span', { class: 'muted' }, 'Not answered. Run the cell to start again.');
  }
  if (request.kind === 'model') return describeReply(answer as ModelReply);
  if (request.kind === 'ask') return h('span', AS_WRITTEN, answer as string);
  return answer ? 'Allowed' : 'Refused';
}

function record(prompt: Prompt): Child {
  const { request } = prompt;
  return h(
    'div',
    { class: 'record', 'data-kind': request.kind, tabindex: -1 },
    h('span', { class: 'asked' }, questionOf(request)),
    h('span', { class: 'said' }, answerOf(prompt)),
    request.kind === 'approve' &&
      request.details &&
      h('details', null, h('summary', null, 'Details'), h('pre', null, request.details)),
  );
}

function isTypingElsewhere(): boolean {
  return document.activeElement?.matches('input, textarea, [contenteditable="true"]') ?? false;
}

export class PromptCard extends Card<Prompt> {
  private open = false;

  private readonly redrawIfChanged = (): void => {
    const prompt = this.data;
    // When a question closes, Python's update is on its way. A restart sends none.
    if (prompt && this.open !== this.isOpen(prompt)) this.data = prompt;
  };

  override connectedCallback(): void {
    super.connectedCallback();
    questions.addEventListener('change', this.redrawIfChanged);
    this.redrawIfChanged();
  }

  disconnectedCallback(): void {
    questions.removeEventListener('change', this.redrawIfChanged);
  }

  protected draw(prompt: Prompt): Child {
    const hadFocus = this.matches(':focus-within');
    this.open = this.isOpen(prompt);
    if (this.open || hadFocus) queueMicrotask(() => this.takeFocus());
    return [h('style', null, styles), this.open ? this.form(prompt) : record(prompt)];
  }

  private isOpen({ id, state }: Prompt): boolean {
    return state === 'waiting' && isWaiting(id);
  }

  private form(prompt: Prompt): Child {
    const { id, request } = prompt;
    const send: Send = (answer) => {
      answerQuestion(id, answer);
      this.data = { ...prompt, state: 'answered', answer };
    };
    const stop = (): boolean =>
      this.dispatchEvent(new Event('looplab-stop', { bubbles: true, composed: true }));
    return h(
      'div',
      { class: 'prompt', 'data-kind': request.kind, role: 'group', 'aria-labelledby': 'kind' },
      h('p', { id: 'kind', class: 'eyebrow' }, EYEBROWS[request.kind]),
      request.kind === 'ask' && askForm(request, send),
      request.kind === 'approve' && approveForm(request, send),
      request.kind === 'model' && modelForm(request, send),
      button('Stop', stop, 'button small stop'),
    );
  }

  private takeFocus(): void {
    // Jupyter attaches an output a moment after it has been drawn.
    requestAnimationFrame(() => {
      const lost = document.activeElement === document.body;
      if (this.open ? isTypingElsewhere() : !lost) return;
      const first = this.shadowRoot?.querySelector<HTMLElement>('[data-first], .record');
      first?.focus({ preventScroll: true });
      if (this.open) this.scrollIntoView({ block: 'nearest' });
    });
  }
}

customElements.define('looplab-prompt', PromptCard);
