/** Finds the code of a pass that progress has no code for, as the first release kept none. */

import { asRecord } from '../shared/json';
import { listCopies } from './copies';
import { readFile } from './files';
import { isNotebook, sourceOf, type NotebookCell } from './notebooks';
import { lessonPath } from './paths';

function showsPass(cell: NotebookCell, exercise: string): boolean {
  return (cell.outputs ?? []).some((output) => {
    const check = asRecord(asRecord(asRecord(output).data)['application/vnd.looplab.check+json']);
    return check.status === 'passed' && check.exercise === exercise;
  });
}

/** The code cells of the newest saved lesson that shows the pass, ending with the one that does. */
export async function savedPass(lesson: string, exercise: string): Promise<string[] | undefined> {
  const path = lessonPath(lesson);
  const copies = (await listCopies()).filter((copy) => copy.path === path);
  for (const file of [await readFile(path), ...copies]) {
    if (!isNotebook(file?.content)) continue;
    const cells = file.content.cells.filter(({ cell_type }) => cell_type === 'code');
    // "Try our solution" adds a cell, so the exercise's own cell is more likely to be theirs.
    const passing = cells.filter((cell) => showsPass(cell, exercise));
    const passed = passing.find(({ metadata }) => metadata.looplab?.exercise) ?? passing.at(-1);
    if (!passed) continue;
    const end = cells.indexOf(passed) + 1;
    // A cell further down may supply a helper, but does not override one above.
    return [...cells.slice(end), ...cells.slice(0, end)].map(sourceOf);
  }
  return undefined;
}
