import { afterEach, expect, test, vi } from 'vitest';

import { NoteCard } from '../../src/cards/note';
import { PromptCard } from '../../src/kernel/prompt';
import type { Answer, Prompt } from '../../src/kernel/protocol';
import { closeQuestion, openQuestion } from '../../src/kernel/questions';

const MARKUP = '<img src=x onerror=alert(1)>';
const call = { name: MARKUP, arguments: { [MARKUP]: MARKUP } };
const REQUESTS: Prompt['request'][] = [
  { kind: 'ask', prompt: MARKUP, suggestions: [MARKUP] },
  { kind: 'approve', question: MARKUP, details: MARKUP },
  {
    kind: 'model',
    messages: [{ role: 'user', text: MARKUP, calls: [call], result_of: MARKUP }],
    tools: [{ name: MARKUP, description: MARKUP, parameters: { properties: { [MARKUP]: {} } } }],
    suggestions: [{ label: MARKUP, reply: { text: MARKUP, calls: [call] } }],
  },
];

Element.prototype.scrollIntoView = () => undefined;

function show(request: Prompt['request']): ShadowRoot {
  const card = document.body.appendChild(new PromptCard());
  card.data = { version: 1, id: 'q', request, state: 'waiting' };
  return card.shadowRoot!;
}

afterEach(() => {
  closeQuestion('q');
  document.body.replaceChildren();
});

test.each(REQUESTS)('a $kind card can be answered only while Python waits for it', (request) => {
  const card = show(request);
  expect(card.querySelector('button')).toBeNull();
  openQuestion('q', () => undefined);
  expect(card.querySelector('button')).not.toBeNull();
  expect(card.querySelector('img')).toBeNull();
  expect(card.querySelector('.prompt')!.textContent).toContain(MARKUP);
  closeQuestion('q');
  expect(card.querySelector('button')).toBeNull();
  expect(card.querySelector('.record')!.textContent).toContain('Not answered');
});

test('another question opening does not wipe what is being typed', () => {
  const answers: Answer[] = [];
  openQuestion('q', (answer) => answers.push(answer));
  const card = show(REQUESTS[0]);
  card.querySelector('textarea')!.value = 'half a thought';
  openQuestion('other', () => undefined);
  card.querySelector<HTMLElement>('.primary')!.click();
  expect(answers).toEqual(['half a thought']);
  expect(card.querySelector('.said')!.textContent).toBe('half a thought');
});

test('a note keeps its text as text, and has no button on a static page', () => {
  const note = new NoteCard();
  note.data = {
    version: 1,
    title: MARKUP,
    text: `\`${MARKUP}\``,
    tone: 'warn',
    action: 'run-above',
  };
  expect(note.shadowRoot!.querySelector('code')!.textContent).toBe(MARKUP);
  expect(note.shadowRoot!.querySelector('img, button')).toBeNull();
});

test("a live note's button reaches the page", () => {
  const heard = vi.fn();
  document.addEventListener('looplab-open-model', heard);
  const note = document.body.appendChild(new NoteCard());
  note.setAttribute('live', '');
  note.data = { version: 1, title: 'No key', text: '', tone: 'bad', action: 'open-model' };
  note.shadowRoot!.querySelector('button')!.click();
  expect(heard).toHaveBeenCalledOnce();
});
