/** Loads one notebook and keeps it saved: soon after each change, and never over another tab's. */

import { siteUrl } from '../shared/site';
import { TaskQueue } from '../shared/task-queue';
import { putBack } from '../storage/backup';
import { deleteCopy, newCopy, putCopy, replace } from '../storage/copies';
import { notebookFile, readFile, writeFile } from '../storage/files';
import {
  isEdited,
  isNotebook,
  markOriginal,
  withAnswersFrom,
  workIn,
  type Notebook,
} from '../storage/notebooks';
import type { OpenLesson } from '../storage/open-lesson';
import { isOwnNotebook } from '../storage/paths';
import { withReleases } from './releases';

const SAVE_DELAY_MS = 800;

export type SaveState = 'saved' | 'unsaved' | 'conflict' | 'failed';

/** What `load` found, where that is worth telling the learner. */
export type Arrival = 'usual' | 'updated' | 'update-available' | 'was-unreadable';

/** The notebook on screen. */
export interface View {
  read(): Notebook;
  /** Shows `content` in place of what is there. */
  show(content: Notebook): void;
}

/** The course's current version of a notebook, or null if it has none by that name. */
async function fetchServed(path: string): Promise<Notebook | null> {
  const url = siteUrl(`app/files/${path.split('/').map(encodeURIComponent).join('/')}`);
  // Always ask the server, or an instructor's fix would wait for the HTTP cache to expire.
  const response = await fetch(url, { cache: 'no-cache' });
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  const content: unknown = await response.json().catch(() => null);
  if (!isNotebook(content)) throw new Error('What the server sent is not a notebook.');
  return markOriginal(content);
}

const hashOf = (notebook: Notebook): string | undefined => notebook.metadata.looplab?.hash;

export class SavedLesson implements OpenLesson {
  state: SaveState = 'saved';
  /** Why the last save failed. */
  error: unknown;
  onStateChange: () => void = () => undefined;

  private view: View | undefined;
  private served: Notebook | null = null;
  /** The stamp of the stored version that the screen grew from. */
  private lastSeen: string | undefined;
  private savedWork = '';
  /** During a conflict, this tab's version is saved as one earlier copy. */
  private conflictCopyId: string | undefined;
  private timer: number | undefined;
  /** One read or write at a time, so that each sees the stamp that the last one left. */
  private readonly tasks = new TaskQueue();

  constructor(readonly path: string) {}

  /** The notebook to open, or null if neither the browser nor the course has it. */
  async load(
    storageReady: Promise<void> = Promise.resolve(),
  ): Promise<{ content: Notebook; arrival: Arrival } | null> {
    const fetching = isOwnNotebook(this.path) ? Promise.resolve(null) : fetchServed(this.path);
    const reading = storageReady.then(() => readFile(this.path));
    const [served, stored] = await Promise.allSettled([fetching, reading]);
    if (stored.status === 'rejected') this.setState('failed', stored.reason);
    const file = stored.status === 'fulfilled' ? stored.value : undefined;
    const mine = isNotebook(file?.content) ? file.content : undefined;
    this.lastSeen = file?.last_modified;
    // A saved lesson still opens when the network is down.
    this.served = mine && served.status === 'rejected' ? null : await fetching;
    const fresh = this.served;

    if (!fresh) return mine ? { content: mine, arrival: 'usual' } : null;
    if (!file) return { content: fresh, arrival: 'usual' };
    if (mine && hashOf(mine) === hashOf(fresh)) return { content: mine, arrival: 'usual' };
    const current = mine && withReleases(mine, fresh);
    if (current) return { content: current, arrival: 'usual' };
    if (mine && isEdited(mine)) return { content: mine, arrival: 'update-available' };
    try {
      await replace(this.item(fresh), mine ? 'update' : 'unreadable');
      this.lastSeen = (await readFile(this.path))?.last_modified;
    } catch (error) {
      this.setState('failed', error);
      if (!mine) this.lastSeen = undefined; // So that no save lands on the unreadable file.
    }
    return { content: fresh, arrival: mine ? 'updated' : 'was-unreadable' };
  }

  /** Starts saving. Nothing is stored until a source or an output changes. */
  attach(view: View): void {
    this.view = view;
    this.savedWork = workIn(view.read());
  }

  /** Identifies the course's version, when the one on screen is older. */
  get newerVersion(): string | undefined {
    const [served, shown] = [this.served, this.view?.read()];
    return served && shown && hashOf(served) !== hashOf(shown) ? hashOf(served) : undefined;
  }

  /** Whether closing the tab now would lose something. */
  get atRisk(): boolean {
    return this.view !== undefined && workIn(this.view.read()) !== this.savedWork;
  }

  changed(): void {
    if (this.state === 'saved') this.setState('unsaved');
    // Not put off by further changes, so steady typing is saved too.
    this.timer ??= window.setTimeout(() => void this.flush(), SAVE_DELAY_MS);
  }

  flush(): Promise<Notebook | null> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.tasks.run(() => this.save());
  }

  refresh(): Promise<void> {
    return this.tasks.run(async () => void (await this.showStored()));
  }

  /** Shows what another tab has saved, unless this tab has changes. Says whether it did. */
  catchUp(): Promise<boolean> {
    return this.tasks.run(() => this.showStored(() => this.state === 'saved' && !this.atRisk));
  }

  abandon(): void {
    this.view = undefined;
  }

  async reset(): Promise<void> {
    await putBack([this.item(await this.latest())], 'reset');
  }

  async update(): Promise<void> {
    const fresh = await this.latest();
    if (this.view) await putBack([this.item(withAnswersFrom(this.view.read(), fresh))], 'update');
  }

  /** Ends a conflict. Either way, the other version becomes an earlier copy. */
  async settleConflict(keep: 'mine' | 'theirs'): Promise<void> {
    const mine = await this.flush();
    if (this.state === 'failed') throw this.error;
    if (mine && keep === 'mine') {
      await replace(this.item(mine), 'tab');
      if (this.conflictCopyId) await deleteCopy(this.conflictCopyId);
    }
    await this.refresh();
  }

  private async latest(): Promise<Notebook> {
    this.served = await fetchServed(this.path).catch(() => this.served);
    if (!this.served) throw new Error("The course's own copy of this lesson could not be fetched.");
    return this.served;
  }

  private item(content: Notebook) {
    return { path: this.path, ...notebookFile(content) };
  }

  private async save(): Promise<Notebook | null> {
    if (!this.view) return null;
    const content = this.view.read();
    const work = workIn(content);
    if (work === this.savedWork) {
      if (this.state === 'unsaved') this.setState('saved');
      return this.state === 'saved' ? null : content;
    }
    try {
      const stamp = await writeFile(this.path, notebookFile(content), this.lastSeen);
      if (stamp) {
        this.lastSeen = stamp;
      } else {
        const copy = newCopy(this.item(content), 'tab');
        await putCopy({ ...copy, id: (this.conflictCopyId ??= copy.id) });
      }
      this.savedWork = work;
      this.setState(!stamp ? 'conflict' : this.timer ? 'unsaved' : 'saved');
      return stamp ? null : content;
    } catch (error) {
      this.setState('failed', error);
      return content;
    }
  }

  private async showStored(allowed = () => true): Promise<boolean> {
    const file = await readFile(this.path).catch(() => undefined);
    if (!this.view || !allowed()) return false;
    if (!file || file.last_modified === this.lastSeen || !isNotebook(file.content)) return false;
    const shown = this.view.read();
    const differs =
      workIn(file.content) !== workIn(shown) || hashOf(file.content) !== hashOf(shown);
    if (differs) this.view.show(file.content);
    this.lastSeen = file.last_modified;
    this.savedWork = workIn(this.view.read());
    this.conflictCopyId = undefined;
    this.setState('saved');
    return differs;
  }

  private setState(state: SaveState, error?: unknown): void {
    this.state = state;
    this.error = error;
    this.onStateChange();
  }
}
