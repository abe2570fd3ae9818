/** Puts the parts of a lesson's page together around Jupyter's notebook. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { NotebookPanel } from '@jupyterlab/notebook';

import { Header } from '../lesson/header';
import { lessonEnd } from '../lesson/lesson-end';
import type { MenuItem } from '../lesson/menu';
import type { Place } from '../lesson/position';
import { resetLesson, takeUpdate, watchSaving } from '../lesson/save-notices';
import type { SavedLesson } from '../lesson/saved-lesson';
import { siteUrl } from '../shared/site';
import { notebookFile } from '../storage/files';
import { isOwnNotebook, nounFor } from '../storage/paths';
import { recordStart } from '../storage/progress';
import { openHandIn, openMyWork } from '../storage/work-element';
import { hideNotice, noticeArea, showNotice } from '../ui/notices';
import { CellActions } from './cell-actions';
import { dressCells } from './cells';
import { queue } from './executor';
import { Python } from './kernel-status';
import { appendAfterCells } from './panels';
import { keepSaved } from './saving';
import { addCommand, bindKeys } from './shortcuts';
import { workbenchItems } from './workbench-menu';

const INTERRUPT = 'notebook:interrupt-kernel';

export class LessonPage {
  private readonly actions: CellActions;
  private readonly python: Python;

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly panel: NotebookPanel,
    private readonly saved: SavedLesson,
    private readonly place: Place,
    /** Aborts when another notebook takes this one's place. */
    private readonly life: AbortSignal,
  ) {
    this.actions = new CellActions(panel);
    this.python = new Python(panel.sessionContext, place.lesson, life);
    keepSaved(panel, saved, this.stop, life);
    this.addCommands();
    this.addHeader();
    if (place.lesson) appendAfterCells(panel, lessonEnd(place.lesson, place.next, life));
    this.followRuns();
    const { actions, python, stop } = this;
    bindKeys(app, actions, life);
    dressCells(panel.content, { actions, python, stop, life });
  }

  private readonly stop = (): void => {
    const running = this.python.state === 'busy';
    queue.stop();
    if (running) void this.app.commands.execute(INTERRUPT);
  };

  private readonly restart = (): Promise<void> => {
    showNotice({
      id: 'restarted',
      tone: 'info',
      title: 'Python was restarted.',
      text: 'Your code is still here, but its variables are gone. Run the cells again from the top.',
    });
    return this.python.restart();
  };

  private addCommands(): void {
    const { app, life, panel } = this;
    addCommand(app, 'looplab:restart', this.restart, life);
    addCommand(app, 'docmanager:save', async () => void (await this.saved.flush()), life);
    // Lumino lets go of a connection when its second argument is disposed.
    app.commands.commandExecuted.connect((_, { id }) => id === INTERRUPT && queue.stop(), panel);
    document.addEventListener('looplab-stop', () => queue.stop(), { signal: life });
  }

  private addHeader(): void {
    const { actions, python, saved, life } = this;
    const controls = {
      run: () => actions.runAndAdvance(),
      runAll: () => actions.runAll(),
      stop: this.stop,
      restart: this.restart,
      skip: () => actions.move(0),
      menu: () => this.menuItems(),
    };
    const header = new Header(this.place, controls, life);
    const drawPython = (): void => header.showPython(python.state, queue.busy);
    python.onChange(drawPython);
    drawPython();
    watchSaving(saved, () => header.showSaving(saved.state), life);
    document.body.prepend(header.node, noticeArea);
    life.addEventListener('abort', () => header.node.remove());
  }

  private menuItems(): MenuItem[][] {
    const { saved, place } = this;
    const item = (label: string, run: () => unknown): MenuItem => ({ label, run });
    const read = (page: string) => saved.flush().then(() => location.assign(siteUrl(page)));
    const { lesson } = place;
    const reset = async () => (await resetLesson(saved)) && this.python.restart();
    return [
      [
        item('Add a cell', () => this.actions.add()),
        item('Restart Python', this.restart),
        item(`Download this ${nounFor(saved.path)}`, () => this.download()),
        item('Take it home…', () => this.app.commands.execute('looplab:take-home')),
        item('Hand in…', openHandIn),
      ],
      workbenchItems(this.panel),
      [
        ...(saved.newerVersion ? [item('Get the new version', () => takeUpdate(saved))] : []),
        ...(isOwnNotebook(saved.path) ? [] : [item('Reset this lesson…', reset)]),
        item('Earlier copies…', () => openMyWork(saved.path)),
        item('My work: back up, restore, clear…', () => openMyWork()),
      ],
      [
        ...(lesson ? [item('Read without Python', () => read(lesson.page))] : []),
        item('Make available offline…', () => read('index.html#offline')),
        item('Glossary', () => window.open(siteUrl('glossary.html'), '_blank', 'noopener')),
      ],
    ];
  }

  private async download(): Promise<void> {
    const { downloadItem } = await import('../storage/download');
    downloadItem({ path: this.saved.path, ...notebookFile(this.panel.context.model.toJSON()) });
  }

  private followRuns(): void {
    const { lesson } = this.place;
    let wasBusy = false;
    queue.onChange(() => {
      if (queue.busy && !wasBusy) hideNotice('restarted');
      if (wasBusy && !queue.busy && lesson) recordStart(lesson.id);
      wasBusy = queue.busy;
    }, this.life);
  }
}
