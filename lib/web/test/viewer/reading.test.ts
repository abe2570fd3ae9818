import { describe, expect, it } from 'vitest';

import { h } from '../../src/ui/dom';
import { curlCommand } from '../../src/viewer/curl';
import { indented } from '../../src/viewer/json';
import { readMessage } from '../../src/viewer/message';
import { fileText, showValue } from '../../src/viewer/panels/values';
import { Run } from '../../src/viewer/run';
import { DAMAGED, readTrace } from '../../src/viewer/validate';
import { sample } from './sample';

describe('readTrace', () => {
  it('accepts fields that it does not know', () => {
    const trace = { ...sample(), later: true };
    expect(readTrace(trace)).toBe(trace);
  });

  it('names a newer version', () => {
    expect(readTrace({ version: 2 })).toContain('newer version');
  });

  it.each([
    ['no object', 'text'],
    ['no steps', { ...sample(), steps: null }],
    ['a missing text', sample({ url: 99 })],
    ['a call based on itself', sample({ base: 0 })],
    ['a list inside itself', { ...sample(), lists: [{ label: 'a', parent: 0 }] }],
    ['a missing source', { ...sample(), steps: [{ type: 'note', text: '', at: [[0, 1]] }] }],
  ])('refuses %s', (_, value) => {
    expect(readTrace(value)).toBe(DAMAGED);
  });
});

describe('indented', () => {
  it('keeps key order, numbers and the inside of strings', () => {
    expect(
      indented('{"b": 1.0, "2":[ ], "s":"a, {\\"b\\": [1]}","n":[12345678901234567890]}'),
    ).toBe(
      '{\n  "b": 1.0,\n  "2": [ ],\n  "s": "a, {\\"b\\": [1]}",\n  "n": [\n    12345678901234567890\n  ]\n}',
    );
  });

  it('leaves other text alone', () => {
    expect(indented('data: {"a":1}\n\n')).toBe('data: {"a":1}\n\n');
  });
});

describe('curlCommand', () => {
  it('sends the in-tab model’s requests to `looplab model`', () => {
    expect(curlCommand(new Run(sample()), 0).split(' \\\n  ')).toEqual([
      "curl 'http://127.0.0.1:8001/v1/chat/completions'",
      '-H "authorization: Bearer $LLM_API_KEY"',
      `--data-raw '{"messages":[{"role":"user","content":"Hi"}]}'`,
    ]);
  });

  it('lets the shell expand nothing but the key, and curl read no file or option', () => {
    const headers = JSON.stringify({ authorization: '$(id) $LLM_API_KEY', '@notes': 'x' });
    const command = curlCommand(new Run(sample({ url: 3, headers: 4 }, ['-o[1]', headers])), 0);
    expect(command).toContain("curl --url '-o[1]' \\\n  --globoff");
    expect(command).toContain("-H 'authorization: $(id) $LLM_API_KEY'");
    expect(command).not.toContain('@notes');
  });
});

describe('readMessage', () => {
  it.each([
    ['{"role":"developer","content":[{"type":"text","text":"Hi"}]}', 'program', 'Hi'],
    ['{"type":"function_call_output","call_id":"c","output":"12"}', 'tool', '12'],
    ['{"role":"constructor","content":{"a":1}}', 'program', '{"a":1}'],
    ['"Hi"', 'program', '"Hi"'],
  ])('reads %s', (json, author, text) => {
    expect(readMessage(json)).toMatchObject({ author, text });
  });
});

describe('showValue', () => {
  const shown = (value: unknown) => h('div', null, showValue(JSON.stringify(value)));
  const cells = (value: unknown) =>
    [...shown(value).querySelectorAll('th, td')].map((cell) => cell.textContent);

  it('draws rows as a table, also from the JSON text of a tool result', () => {
    expect(cells([{ tea: 'mint' }, { tins: null }])).toEqual([
      'tea',
      'tins',
      'mint',
      '',
      '',
      'None',
    ]);
    expect(cells('[[1, 0.30000000000000004]]')).toEqual(['1', '0.30000000000000004']);
  });

  it('never changes a number', () => {
    expect(shown('{"total": 24.0}').textContent).toContain('24.0');
    expect(shown('[{"id": 12345678901234567891}]').textContent).toContain('12345678901234567891');
  });

  it('shows a file as text', () => {
    expect(shown({ 'a.py': 'x = 1\ny = "2"' }).textContent).toBe('a.pyx = 1\ny = "2"');
  });
});

describe('fileText', () => {
  const marks = { SPAN: '', INS: '+', DEL: '-' } as Record<string, string>;
  const lines = (letters: string) => [...letters].join('\n');

  it.each([
    ['abc', 'axc', 'a-b+xc'],
    ['abc', 'ac', 'a-bc'],
    ['ac', 'abc', 'a+bc'],
    ['aba', 'xba', '-a+xba'],
  ])('marks the change from %s to %s', (before, after, expected) => {
    const shown = [...fileText(lines(after), lines(before)).querySelectorAll('.line')];
    expect(shown.map((line) => marks[line.tagName] + line.textContent.trim()).join('')).toBe(
      expected,
    );
  });
});

it("reads the blocks of Anthropic's format", () => {
  const read = (role: string, ...content: object[]) =>
    readMessage(JSON.stringify({ role, content }));
  const use = { type: 'tool_use', id: 'a', name: 'add', input: { n: 1 } };
  expect(read('assistant', { type: 'text', text: 'Wait.' }, use)).toMatchObject({
    text: 'Wait.',
    calls: [{ id: 'a', written: 'add({"n":1})' }],
  });
  const results = ['a', 'b'].map((id) => ({ type: 'tool_result', tool_use_id: id, content: id }));
  expect(read('user', ...results)).toMatchObject({
    author: 'tool',
    text: 'a\nb',
    answers: ['a', 'b'],
  });
});
