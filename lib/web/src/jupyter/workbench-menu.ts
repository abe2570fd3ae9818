/** The workbench's part of a notebook's menu. Each item loads its code when it is first chosen. */

import type { NotebookPanel } from '@jupyterlab/notebook';

import { folderSetup } from '../kernel/kernel-files';
import type { MenuItem } from '../lesson/menu';
import { placeOf } from '../lesson/position';
import { messageOf } from '../shared/format';
import { loadCourse } from '../shared/site';
import type { Notebook } from '../storage/notebooks';
import { showNotice } from '../ui/notices';
import type { DroppedItem } from '../workbench/drop';

export const scopeOf = ({ context }: NotebookPanel) =>
  folderSetup(context.model.getMetadata('looplab'));

export function tellFailure(error: unknown): void {
  showNotice({ id: 'failed', tone: 'bad', title: 'That did not work.', text: messageOf(error) });
}

export async function showFiles(panel: NotebookPanel, dropped?: DroppedItem[]): Promise<void> {
  const { showFilesDialog } = await import('../workbench/notebook-files');
  await showFilesDialog(await scopeOf(panel), dropped);
}

async function share({ context }: NotebookPanel): Promise<void> {
  const { showShareDialog } = await import('../workbench/share-dialog');
  const { title } = placeOf(context.path, await loadCourse());
  await showShareDialog(title, context.model.toJSON() as unknown as Notebook);
}

export function workbenchItems(panel: NotebookPanel): MenuItem[] {
  return [
    { label: 'Files…', run: () => showFiles(panel).catch(tellFailure) },
    { label: 'Share…', run: () => share(panel).catch(tellFailure) },
  ];
}
