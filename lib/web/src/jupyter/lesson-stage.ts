/** Opens notebooks in Jupyter's shell, one at a time, each with a Python of its own. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { IDocumentManager } from '@jupyterlab/docmanager';
import type { NotebookPanel, NotebookWidgetFactory } from '@jupyterlab/notebook';
import type { BrowserStorageDrive } from '@jupyterlite/services';

import { whenActivated } from '../boot/prerender';
import type { Stage } from '../lesson/navigation';
import { placeOf } from '../lesson/position';
import { tellArrival } from '../lesson/save-notices';
import { SavedLesson } from '../lesson/saved-lesson';
import { isLatestBuild, loadCourse } from '../shared/site';
import { hideAllNotices } from '../ui/notices';
import { LessonPage } from './lesson-page';
import { OPEN_IN_THIS_TAB, storageOpened } from './private-api';
import { contentProvider } from './saving';

const PROVIDER = 'looplab';

/** A prerendered page may have waited for hours. */
async function catchUp(saved: SavedLesson): Promise<void> {
  await saved.catchUp();
  if (!(await isLatestBuild())) location.reload();
}

export class LessonStage implements Stage {
  private open: { panel: NotebookPanel; saved: SavedLesson; life: AbortController } | undefined;

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly documents: IDocumentManager,
    private readonly factory: NotebookWidgetFactory,
    private readonly drive: BrowserStorageDrive,
  ) {
    factory.contentProviderId = PROVIDER;
  }

  path(): string {
    return this.open?.saved.path ?? '';
  }

  async save(): Promise<boolean> {
    await this.open?.saved.flush();
    return this.open?.saved.state !== 'failed';
  }

  goToHeading(hash: string): void {
    if (hash) this.open?.panel.setFragment(hash);
  }

  async prepare(path: string): Promise<(() => Promise<void>) | null> {
    const saved = new SavedLesson(path);
    const [course, loaded] = await Promise.all([
      loadCourse().catch(() => null),
      saved.load(storageOpened(this.drive)),
      this.app.started,
    ]);
    if (!loaded) return null;
    return async () => {
      const { panel, life } = await this.openPanel(saved, contentProvider(saved, loaded.content));
      // Until then, the page before may still change the route, the model or the saved work.
      const wasPrerendered = await whenActivated();
      const place = placeOf(path, course);
      document.title = `${place.title} · ${place.courseTitle}`;
      new LessonPage(this.app, panel, saved, place, life.signal);
      this.goToHeading(location.hash);
      tellArrival(saved, loaded.arrival);
      if (wasPrerendered) void catchUp(saved);
    };
  }

  private async openPanel(saved: SavedLesson, provider: ReturnType<typeof contentProvider>) {
    const { documents, factory, drive } = this;
    const life = new AbortController();
    const registered = drive.contentProviderRegistry?.register(PROVIDER, provider);
    life.signal.addEventListener('abort', () => registered?.dispose());
    const opened = documents.open(saved.path, factory.name, undefined, OPEN_IN_THIS_TAB);
    const panel = opened as NotebookPanel;
    panel.toolbar.hide();
    this.open = { panel, saved, life };
    await panel.context.ready;
    return this.open;
  }

  async close(): Promise<void> {
    if (!this.open) return;
    const { panel, saved, life } = this.open;
    // Python goes first, so that no output comes after the last save.
    await panel.sessionContext.shutdown();
    await saved.flush();
    saved.abandon();
    life.abort();
    panel.dispose();
    hideAllNotices();
  }
}
