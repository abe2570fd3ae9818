/** The plugins that turn JupyterLite's notebook page into a lesson. */

import type { JupyterFrontEnd, JupyterFrontEndPlugin } from '@jupyterlab/application';
import { IDocumentManager } from '@jupyterlab/docmanager';
import {
  INotebookCellExecutor,
  INotebookTracker,
  INotebookWidgetFactory,
  type NotebookWidgetFactory,
} from '@jupyterlab/notebook';
import { IUrlResolverFactory } from '@jupyterlab/rendermime';
import { IDefaultDrive } from '@jupyterlab/services';
import type { BrowserStorageDrive } from '@jupyterlite/services';

import { handleLinks } from '../../lesson/links';
import { Navigation, notebookAt } from '../../lesson/navigation';
import { showLoadFailure, showNoSuchNotebook } from '../../lesson/not-found';
import styles from '../../lesson/styles/index.css';
import { h } from '../../ui/dom';
import { executor } from '../executor';
import { LessonStage } from '../lesson-stage';

const cellExecutor: JupyterFrontEndPlugin<INotebookCellExecutor> = {
  id: 'looplab:cell-executor',
  description: 'Runs cells in turn, once Python has started.',
  provides: INotebookCellExecutor,
  activate: () => executor,
};

const plainLinks: JupyterFrontEndPlugin<IUrlResolverFactory> = {
  id: 'looplab:plain-links',
  description: 'Leaves links as they are written, since they lead to pages and not to files.',
  provides: IUrlResolverFactory,
  activate: () => ({
    createResolver: ({ path }) => ({
      path,
      isLocal: () => false,
      resolveUrl: (url) => Promise.resolve(url),
      getDownloadUrl: (url) => Promise.resolve(url),
    }),
  }),
};

async function openFirstLesson(app: JupyterFrontEnd, stage: LessonStage): Promise<void> {
  const path = notebookAt(location.href);
  const show = path && (await stage.prepare(path));
  if (!show) return showNoSuchNotebook(path);
  await show();
  const navigation = new Navigation(stage);
  handleLinks((address) => navigation.go(address));
  // Jupyter lays itself out in pixels, and the header and notices change the room that it has.
  new ResizeObserver(() => app.shell.update()).observe(app.shell.node);
}

const lesson: JupyterFrontEndPlugin<void> = {
  id: 'looplab:lesson',
  description: 'Opens the lesson that the address names, and keeps it saved.',
  autoStart: true,
  requires: [IDocumentManager, INotebookWidgetFactory, IDefaultDrive, INotebookTracker],
  activate(
    app,
    documents: IDocumentManager,
    factory: NotebookWidgetFactory,
    drive: BrowserStorageDrive,
  ) {
    document.head.append(h('style', null, styles));
    void openFirstLesson(app, new LessonStage(app, documents, factory, drive))
      .catch((error: unknown) => {
        console.error(error);
        showLoadFailure(notebookAt(location.href), error);
      })
      .finally(() => document.getElementById('looplab-loading')?.remove());
  },
};

export default [cellExecutor, plainLinks, lesson];
