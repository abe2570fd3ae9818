/** Puts the parts of a lesson's page together around Jupyter's notebook. */

import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { NotebookPanel } from '@jupyterlab/notebook';

import { notebookFile } from '../storage/files';
import { recordStart } from '../storage/progress';
import { openHandIn, openMyWork } from '../storage/work-element';
import { isOwnNotebook } from '../storage/working-folder';
import { Header } from '../lesson/header';
import { lessonEnd } from '../lesson/lesson-end';
import { handleLinks } from '../lesson/links';
import type { MenuItem } from '../lesson/menu';
import { hideNotice, noticeArea, showNotice } from '../ui/notices';
import { urlOf, type Place } from '../lesson/position';
import { resetLesson, takeUpdate, watchSaving } from '../lesson/save-notices';
import type { SavedLesson } from '../lesson/saved-lesson';
import { CellActions } from './cell-actions';
import { dressCells } from './cells';
import { queue } from './executor';
import { bindKeys } from './shortcuts';
import { Python } from './kernel-status';
import { keepSaved } from './saving';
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
  ) {
    this.actions = new CellActions(panel);
    this.python = new Python(panel.sessionContext, place.lesson);
    keepSaved(panel, saved, this.stop);
    this.addCommands();
    this.addHeader();
    this.addEnd();
    this.followRuns();
    bindKeys(app, this.actions);
    dressCells(panel.content, { actions: this.actions, python: this.python, stop: this.stop });
    handleLinks(
      () => saved.flush(),
      (hash) => panel.setFragment(hash),
    );
    if (location.hash) panel.setFragment(location.hash);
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
    const { commands } = this.app;
    commands.addCommand('looplab:restart', { execute: this.restart });
    commands.addCommand('docmanager:save', {
      execute: async () => void (await this.saved.flush()),
    });
    commands.commandExecuted.connect((_, { id }) => id === INTERRUPT && queue.stop());
    document.addEventListener('looplab-stop', () => queue.stop());
  }

  private addHeader(): void {
    const { actions, python, saved } = this;
    const header = new Header(this.place, {
      run: () => actions.runAndAdvance(),
      runAll: () => actions.runAll(),
      stop: this.stop,
      restart: this.restart,
      skip: () => actions.move(0),
      menu: () => this.menuItems(),
    });
    const drawPython = (): void => header.showPython(python.state, queue.busy);
    python.onChange(drawPython);
    drawPython();
    watchSaving(saved, () => header.showSaving(saved.state));
    document.body.prepend(header.node, noticeArea);
  }

  private menuItems(): MenuItem[][] {
    const { saved, place } = this;
    const item = (label: string, run: () => unknown): MenuItem => ({ label, run });
    const read = (page: string) => saved.flush().then(() => location.assign(urlOf(page)));
    const { lesson } = place;
    const isOwn = isOwnNotebook(saved.path);
    const reset = async () => (await resetLesson(saved)) && this.python.restart();
    return [
      [
        item('Add a cell', () => this.actions.add()),
        item('Restart Python', this.restart),
        item(`Download this ${isOwn ? 'notebook' : 'lesson'}`, () => this.download()),
        item('Hand in…', openHandIn),
      ],
      workbenchItems(this.panel),
      [
        ...(saved.newerVersion ? [item('Get the new version', () => takeUpdate(saved))] : []),
        ...(isOwn ? [] : [item('Reset this lesson…', reset)]),
        item('Earlier copies…', () => openMyWork({ copiesOf: saved.path })),
        item('My work: back up, restore, clear…', () => openMyWork()),
      ],
      [
        ...(lesson ? [item('Read without Python', () => read(lesson.page))] : []),
        item('Glossary', () => window.open(urlOf('glossary.html'), '_blank', 'noopener')),
      ],
    ];
  }

  private async download(): Promise<void> {
    const { downloadItem } = await import('../storage/download');
    downloadItem({ path: this.saved.path, ...notebookFile(this.panel.context.model.toJSON()) });
  }

  private addEnd(): void {
    const { lesson, next } = this.place;
    if (!lesson) return;
    const end = lessonEnd(lesson, next);
    // Jupyter pulls any focus outside its cells back to one of them.
    for (const type of ['focusin', 'mousedown', 'keydown']) {
      end.addEventListener(type, (event) => event.stopPropagation());
    }
    this.panel.content.outerNode.append(end);
  }

  private followRuns(): void {
    const { lesson } = this.place;
    let wasBusy = false;
    queue.onChange(() => {
      if (queue.busy && !wasBusy) hideNotice('restarted');
      if (wasBusy && !queue.busy && lesson) recordStart(lesson.id);
      wasBusy = queue.busy;
    });
  }
}
