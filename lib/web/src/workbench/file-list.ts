/** The working folder and the databases: add, view, download and delete. */

import { fetchDataFile, type FolderSetup } from '../kernel/kernel-files';
import { MAX_FILES_MEGABYTES } from '../shared/file-changes';
import { counted, fileSize } from '../shared/format';
import { TaskQueue } from '../shared/task-queue';
import { readFile, sizeOf } from '../storage/files';
import { baseName, notebookPaths } from '../storage/paths';
import { describeAdded, explain, Report } from '../storage/report';
import { inTransaction, onStoreChange, readAll, readOne } from '../storage/stores';
import { bytesOf, deleteFromFolder, readWorkingFolder } from '../storage/working-folder';
import { chooseAction, confirmAction } from '../ui/dialog';
import { button, h } from '../ui/dom';
import { download, filePicker } from '../ui/files';
import type { DroppedItem } from './drop';
import { showPreview } from './preview';
import { redraw, row } from './rows';

export type Scope = Pick<FolderSetup, 'folder' | 'given'>;

const REDRAW_DELAY_MS = 200;
/** A cell can write more files than a page can show. */
const MOST_ROWS = 200;
const BY_NAME = new Intl.Collator(undefined, { numeric: true });

const sum = (sizes: Iterable<number>): number => [...sizes].reduce((a, b) => a + b, 0);

function askAboutClash(paths: string[]) {
  const names = paths.length > 3 ? counted(paths.length, 'file') : paths.join(', ');
  return chooseAction(
    `You already have ${names}`,
    'What you are adding is different. If you keep both, the new one gets a number in its name.',
    { replace: 'Replace', 'keep-both': 'Keep both' },
  );
}

export class FileList {
  private readonly list = h('div', { class: 'entries' });
  private readonly usage = h('span', { class: 'facts' });
  private readonly report = new Report();
  private readonly picker = filePicker({ multiple: true }, (files) => this.add(files));
  private readonly addButton = button('Add files', () => this.picker.click());
  private readonly opened = new Set<string>();
  /** Each file's size by its path, so that one change does not read every file again. */
  private readonly sizes = new Map<string, number>();
  private stale: Set<string> | undefined;
  private timer: number | undefined;
  private readonly drawing = new TaskQueue();
  readonly node = h(
    'div',
    { class: 'listing' },
    h(
      'p',
      { class: 'muted' },
      'Drop files, folders or notebooks on this page. A cell reads a file by its name, as in ',
      h('code', null, 'open("costs.csv")'),
      ', and what cells write appears here.',
    ),
    h('div', { class: 'row' }, this.addButton, this.picker, this.usage),
    this.report.node,
    this.list,
  );

  constructor(
    private readonly scope: Scope,
    signal?: AbortSignal,
  ) {
    if (scope.folder) {
      const folder = h('code', null, this.prefix);
      const where = ['This notebook works in a folder of its own, ', folder, '.'];
      this.list.before(h('p', { class: 'muted' }, where));
    }
    const stops = [
      onStoreChange('files', (paths) => this.drawSoon(paths)),
      onStoreChange('databases', () => this.drawSoon([])),
    ];
    signal?.addEventListener('abort', () => stops.forEach((stop) => stop()));
    void this.refresh();
  }

  refresh(): Promise<void> {
    this.stale = undefined;
    return this.draw();
  }

  add(items: readonly DroppedItem[]): Promise<void> {
    return this.report.on(async () => {
      const [{ addToWorkbench }, { droppedFiles }] = await Promise.all([
        import('../storage/adding'),
        import('./dropped-files'),
      ]);
      const destination = { folder: this.scope.folder, ask: askAboutClash };
      const added = await addToWorkbench(await droppedFiles(items), destination);
      await this.draw();
      const files = added?.files.map((path) => path.replace(this.prefix, '')) ?? [];
      return describeAdded(added && { ...added, files });
    });
  }

  private get prefix(): string {
    return this.scope.folder && `${this.scope.folder}/`;
  }

  private drawSoon(paths: string[]): void {
    for (const path of paths) this.stale?.add(path);
    this.timer ??= window.setTimeout(() => {
      this.timer = undefined;
      void this.draw();
    }, REDRAW_DELAY_MS);
  }

  private draw(): Promise<void> {
    return this.drawing.run(async () => {
      try {
        const [databases] = await Promise.all([readAll<Uint8Array>('databases'), this.measure()]);
        // A notebook with a folder of its own has its databases in there.
        if (this.scope.folder) databases.clear();
        const rows = [...databases].map(([name, { length }]) => this.databaseRow(name, length));
        redraw(this.list, [...this.fileRows(), ...rows], this.addButton);
        const used = fileSize(sum(this.sizes.values()));
        this.usage.textContent = `${used} of ${MAX_FILES_MEGABYTES} MB used`;
      } catch (error) {
        this.stale = undefined;
        this.usage.textContent = explain(error);
      }
    });
  }

  private async measure(): Promise<void> {
    const { stale } = this;
    this.stale = new Set();
    const isNotebookPath = await notebookPaths();
    const paths = [...(stale ?? this.sizes.keys())].filter((path) => !isNotebookPath(path));
    const files = stale ? await Promise.all(paths.map(readFile)) : await readWorkingFolder();
    for (const path of paths) this.sizes.delete(path);
    for (const file of files) {
      if (file && file.type !== 'directory') this.sizes.set(file.path, sizeOf(file));
    }
  }

  private fileRows(): HTMLElement[] {
    const given = this.scope.given.filter(({ name }) => !this.sizes.has(name));
    const givenRows = given.map((file) => {
      const name = file.name.slice(this.prefix.length);
      const actions = this.readers(name, () => fetchDataFile(file));
      return row(name, name, 'from the course', actions);
    });
    return [...this.rowsIn(this.prefix), ...givenRows];
  }

  private pathsIn(prefix: string): string[] {
    return [...this.sizes.keys()].filter((path) => path.startsWith(prefix));
  }

  private rowsIn(prefix: string): HTMLElement[] {
    const steps = this.pathsIn(prefix).map((path) => path.slice(prefix.length).split(/(?<=\/)/)[0]);
    const names = [...new Set(steps)].sort(BY_NAME.compare);
    const rows = names
      .slice(0, MOST_ROWS)
      .map((name) =>
        name.endsWith('/') ? this.folderRow(prefix, name) : this.fileRow(prefix, name),
      );
    const more = names.length - rows.length;
    return more > 0 ? [...rows, h('p', { class: 'entry muted' }, `And ${more} more.`)] : rows;
  }

  private readers(name: string, read: () => Promise<Uint8Array>) {
    const withBytes = (use: (bytes: Uint8Array) => void) => () =>
      this.report.on(async () => use(await read()));
    return {
      View: withBytes((bytes) => showPreview(name, bytes)),
      Download: withBytes((bytes) => download(baseName(name), bytes)),
    };
  }

  private fileRow(prefix: string, name: string): HTMLElement {
    const path = prefix + name;
    const shown = path.slice(this.prefix.length);
    const read = async () => bytesOf(await stillThere(readFile(path)));
    return row(shown, name, fileSize(this.sizes.get(path)!), {
      ...this.readers(shown, read),
      Delete: () => this.remove(shown, () => deleteFromFolder(path)),
    });
  }

  private folderRow(prefix: string, name: string): HTMLElement {
    const [path, paths] = [(prefix + name).slice(0, -1), this.pathsIn(prefix + name)];
    const isOpen = this.opened.has(path);
    const toggle = h('button', { class: 'folder', 'aria-expanded': String(isOpen) }, name);
    toggle.onclick = () => {
      if (!this.opened.delete(path)) this.opened.add(path);
      void this.draw();
    };
    const zip = async (): Promise<void> => {
      const { filesIn, zipOf } = await import('../storage/sharing');
      download(`${baseName(path)}.zip`, zipOf(await filesIn(path)));
    };
    const files = counted(paths.length, 'file');
    const size = fileSize(sum(paths.map((each) => this.sizes.get(each)!)));
    return h(
      'div',
      null,
      row(name, toggle, `${files}, ${size}`, {
        Download: () => this.report.on(zip),
        Delete: () => this.remove(`${name} and its ${files}`, () => deleteFromFolder(path)),
      }),
      isOpen && h('div', { class: 'inside' }, this.rowsIn(prefix + name)),
    );
  }

  private databaseRow(name: string, size: number): HTMLElement {
    const read = () => stillThere(readOne<Uint8Array>('databases', name));
    const title = `open_db("${name}")`;
    return row(title, title, fileSize(size), {
      Download: this.readers(`${name}.sqlite`, read).Download,
      Delete: () => this.remove(title, () => inTransaction('databases', (all) => all.delete(name))),
    });
  }

  private async remove(what: string, action: () => Promise<unknown>): Promise<void> {
    const text = 'Only a backup or a download that you made can bring it back.';
    if (!(await confirmAction(`Delete ${what}?`, text, 'Delete'))) return;
    await this.report.on(async () => {
      await action();
      await this.draw();
      return `Deleted ${what}.`;
    });
  }
}

async function stillThere<T>(reading: Promise<T | undefined>): Promise<T> {
  const found = await reading;
  if (!found) throw new Error('It has been deleted meanwhile.');
  return found;
}
