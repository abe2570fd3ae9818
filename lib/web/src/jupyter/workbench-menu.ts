/** The workbench's part of a notebook's menu. */

import type { NotebookPanel } from '@jupyterlab/notebook';

import type { MenuItem } from '../lesson/menu';
import { urlOf } from '../lesson/position';

export function workbenchItems(panel: NotebookPanel): MenuItem[] {
  const run = () => window.open(urlOf('index.html#workbench'), '_blank', 'noopener');
  return panel.isDisposed ? [] : [{ label: 'My workbench', run }];
}
