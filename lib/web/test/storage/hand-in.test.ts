import { beforeEach, expect, it } from 'vitest';

import { chooseEndpoint } from '../../src/model/settings';
import { databaseItem, replace } from '../../src/storage/copies';
import { notebookFile } from '../../src/storage/files';
import { handInFileName, makeHandIn } from '../../src/storage/hand-in';
import { changed, course, database, lesson, PATH, printed, sources, wipeBrowser } from './samples';

const save = (source: string, output = '') =>
  replace(
    { path: PATH, ...notebookFile(changed(lesson(), 2, { source, ...printed(output) })) },
    'reset',
  );

beforeEach(wipeBrowser);

it('holds the name and the code, without outputs, databases or earlier copies', async () => {
  await save('first try');
  await save('greet = "héllo"', 'an output');
  await replace(databaseItem('notes', database(1)), 'restore');
  const file = await makeHandIn(course, ' Zoe\u0308\u00a0 李 ');
  expect(file).toMatchObject({ format: 'looplab-hand-in', version: 1, student: 'Zoë 李' });
  expect(file.backup.items.map(({ content }) => sources(content)[2])).toEqual(['greet = "héllo"']);
  expect(JSON.stringify(file)).not.toMatch(/an output|first try/);
});

it('holds no key: stored or only typed, in a cell or in a file', async () => {
  const [stored, tail] = ['made-up-key-for-a-test', 'Ab3dEf6hIj9kLm2nOp5qRs8t'];
  chooseEndpoint(
    { base_url: 'http://127.0.0.1:1/v1', model: 'm', preset: 'custom', key: stored },
    true,
  );
  const typed = `a = "${stored}"\nsk-${tail}\napi_key = "z${tail.toLowerCase()}"`;
  const removed = 'a = "[key removed]"\n[key removed]\napi_key = "[key removed]"';
  await save(typed, typed);
  await replace({ path: '.env', type: 'file', format: 'base64', content: btoa(typed) }, 'restore');
  await replace({ path: 'keys.txt', type: 'file', format: 'text', content: typed }, 'restore');
  const { items } = (await makeHandIn(course, 'Ada')).backup;
  const contents = Object.fromEntries(items.map(({ path, content }) => [path, content]));
  expect(sources(contents[PATH])[2]).toBe(removed);
  expect(contents).toMatchObject({ '.env': btoa(removed), 'keys.txt': removed });
});

it.each([
  ["Seán O'Neil", 'looplab-hand-in-Seán-O-Neil.json'],
  ['अनु शर्मा', 'looplab-hand-in-अनु-शर्मा.json'],
  ['../s_12/3', 'looplab-hand-in-s-12-3.json'],
  ['???', 'looplab-hand-in.json'],
])('names the file after %s', async (student, name) => {
  expect(handInFileName(await makeHandIn(course, student))).toBe(name);
});
