/** The plugins that turn JupyterLite's notebook page into a lesson. */

import type { JupyterFrontEnd, JupyterFrontEndPlugin } from '@jupyterlab/application';
import { IDocumentManager } from '@jupyterlab/docmanager';
import {
  INotebookCellExecutor,
  INotebookTracker,
  INotebookWidgetFactory,
  type NotebookPanel,
  type NotebookWidgetFactory,
} from '@jupyterlab/notebook';
import { IUrlResolverFactory } from '@jupyterlab/rendermime';
import { IDefaultDrive } from '@jupyterlab/services';
import type { BrowserStorageDrive } from '@jupyterlite/services';

import { h } from '../../ui/dom';
import { loadCourse } from '../../shared/site';
import { executor } from '../executor';
import { LessonPage } from '../lesson-page';
import { OPEN_IN_THIS_TAB, storageOpened } from '../private-api';
import { contentProvider } from '../saving';
import { showMissing } from '../../lesson/not-found';
import { placeOf } from '../../lesson/position';
import { tellArrival } from '../../lesson/save-notices';
import { SavedLesson } from '../../lesson/saved-lesson';
import styles from '../../lesson/styles/index.css';

const PROVIDER = 'looplab';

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

async function openLesson(
  app: JupyterFrontEnd,
  documents: IDocumentManager,
  factory: NotebookWidgetFactory,
  drive: BrowserStorageDrive,
): Promise<void> {
  const path = new URLSearchParams(location.search).get('path') ?? '';
  const saved = new SavedLesson(path);
  const [course, loaded] = await Promise.all([
    loadCourse().catch(() => null),
    path ? saved.load(storageOpened(drive)) : null,
    app.started,
  ]);
  if (!loaded) {
    const text = `This course has no lesson "${path}". It may have been renamed or left out.`;
    return showMissing('No such lesson', path ? text : 'This address does not name a lesson.');
  }
  drive.contentProviderRegistry?.register(PROVIDER, contentProvider(saved, loaded.content));
  factory.contentProviderId = PROVIDER;
  const panel = documents.open(path, factory.name, undefined, OPEN_IN_THIS_TAB) as NotebookPanel;
  panel.toolbar.hide();
  await panel.context.ready;

  const place = placeOf(path, course);
  document.title = `${place.title} · ${place.courseTitle}`;
  new LessonPage(app, panel, saved, place);
  tellArrival(saved, loaded.arrival);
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
    void openLesson(app, documents, factory, drive)
      .catch((error: unknown) => {
        console.error(error);
        const reason = error instanceof Error ? error.message.replace(/\.?$/, '.') : '';
        showMissing(
          'This lesson did not load',
          `${reason} Check the network, then reload the page.`,
        );
      })
      .finally(() => document.getElementById('looplab-loading')?.remove());
  },
};

export default [cellExecutor, plainLinks, lesson];
