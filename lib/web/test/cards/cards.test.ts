import { beforeEach, expect, it } from 'vitest';

import '../../src/cards/check';
import '../../src/cards/help';
import '../../src/cards/predict';
import { h } from '../../src/ui/dom';

/** As a static page writes a card. */
function card(name: string, data: unknown) {
  const element = h(name, null, h('script', { type: 'application/json' }, JSON.stringify(data)));
  document.body.append(element);
  const body = element.shadowRoot!.lastElementChild!;
  const button = (text: string) =>
    [...body.querySelectorAll('button')].find((b) => !b.hidden && b.textContent.includes(text));
  return { body, button };
}

const prediction = {
  id: 'one-1',
  question_html: '<p>What next?</p>',
  options: [
    { html: 'Rain', correct: false, explanation_html: 'No clouds.' },
    { html: 'Sun', correct: true, explanation_html: 'Clear sky.' },
  ],
};

beforeEach(() => localStorage.clear());

it('explains every option after the first choice, and remembers that choice', () => {
  const { body, button } = card('looplab-predict', prediction);
  expect(body.textContent).not.toMatch(/No clouds|Clear sky/);
  button('Rain')?.click();
  button('Sun')?.click();
  expect(body.textContent).toMatch(/No clouds.*Clear sky.*Not this time. The answer is: Sun/);
  expect(card('looplab-predict', prediction).body.textContent).toBe(body.textContent);
});

it('gives hints one at a time, and the solution last', () => {
  const hints = [{ html: 'First.' }, { html: 'Second.' }];
  const { body, button } = card('looplab-help', { hints, solution: 'x = "<b>"' });
  const seen = ['Show a hint', 'Show another hint', 'Show the solution'].map((label) => {
    button(label)?.click();
    return ['First.', 'Second.', 'x = "<b>"'].filter((part) => body.textContent.includes(part))
      .length;
  });
  expect(seen).toEqual([1, 2, 3]);
  expect(button('Show')).toBeUndefined();
});

it('offers no solution where the course keeps them back', () => {
  const { body, button } = card('looplab-help', { hints: [{ html: 'Only.' }], solution: null });
  button('Show a hint')?.click();
  expect([body.textContent.includes('Only.'), button('Show')]).toEqual([true, undefined]);
});

it("strips scripts and handlers from an imported notebook's HTML", () => {
  const question_html =
    '<img src=x onerror=go()><a href="javascript:go()" onclick=go()>Q</a><script>go()</script>';
  const { body } = card('looplab-predict', { ...prediction, question_html });
  expect(body.querySelector('.question')?.innerHTML).toBe('<a>Q</a>');
});

it("keeps a check's message as text, with its code marked", () => {
  const message = 'It gave `<b>None</b>` and <i>no</i> more.';
  const { body } = card('looplab-check', { status: 'failed', message, trace: null });
  expect(body.querySelector('.message')?.innerHTML).toBe(
    'It gave <code translate="no">&lt;b&gt;None&lt;/b&gt;</code> and &lt;i&gt;no&lt;/i&gt; more.',
  );
});

it('says so when its data is damaged', () => {
  expect(card('looplab-predict', { options: 3 }).body.textContent).toMatch(/damaged/);
});
