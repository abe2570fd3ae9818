import type { Cell } from '@jupyterlab/cells';
import type { NotebookPanel } from '@jupyterlab/notebook';
import { expect, it, vi } from 'vitest';

import { CellActions } from '../../src/jupyter/cell-actions';
import { h } from '../../src/ui/dom';
import { noticeArea } from '../../src/ui/notices';

vi.mock('../../src/jupyter/executor', () => ({}));

const cellOf = (source: string) =>
  ({
    node: h('div'),
    ready: new Promise(() => undefined),
    model: { sharedModel: { getSource: () => source } },
  }) as unknown as Cell;

it.each([0, 1])('brings a removed cell back to place %i', (index) => {
  const widgets = ['first', 'second'].map(cellOf);
  const sharedModel = {
    deleteCell: (at: number) => widgets.splice(at, 1),
    insertCell: (at: number, cell: { source: string }) =>
      widgets.splice(at, 0, cellOf(cell.source)),
  };
  const content = { widgets, model: { sharedModel }, deselectAll: vi.fn() };
  new CellActions({ content } as unknown as NotebookPanel).remove(widgets[index]);
  expect(widgets).toHaveLength(1);
  noticeArea.querySelector('button')?.click();
  expect(widgets.map(({ model }) => model.sharedModel.getSource())).toEqual(['first', 'second']);
});
