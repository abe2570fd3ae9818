/**
 * Goes from one notebook to another inside the running page, which spares starting Jupyter again.
 * Each keeps its own address. Whenever that is in doubt, the browser loads the page as usual.
 */

import { isLatestBuild } from '../shared/site';
import { TaskQueue } from '../shared/task-queue';

export interface Stage {
  /** The notebook on screen. */
  path(): string;
  /** False if work on screen could not be saved. */
  save(): Promise<boolean>;
  /** Fetches a notebook, and gives the function that shows it. Null if there is none. */
  prepare(path: string): Promise<(() => Promise<void>) | null>;
  close(): Promise<void>;
  goToHeading(hash: string): void;
}

const folderOf = ({ origin, pathname }: URL | Location): string =>
  origin + pathname.replace(/index\.html$/, '');

/** The notebook that an address names. Empty if it is not one of this page's. */
export function notebookAt(address: string): string {
  const url = new URL(address);
  return (folderOf(url) === folderOf(location) && url.searchParams.get('path')) || '';
}

export class Navigation {
  private readonly steps = new TaskQueue();

  constructor(private readonly stage: Stage) {
    addEventListener('popstate', () =>
      this.inTurn(async () => {
        if (!(await this.enter(location.href))) location.reload();
      }),
    );
  }

  go(address: string): void {
    this.inTurn(async () => {
      const record = (): void => history.pushState(null, '', address);
      if (!(await this.enter(address, record))) location.assign(address);
    });
  }

  /** False if it takes a page load, which asks before it loses unsaved work. */
  private async enter(address: string, record?: () => void): Promise<boolean> {
    const { stage } = this;
    const path = notebookAt(address);
    if (path === stage.path()) {
      stage.goToHeading(new URL(address).hash);
      return true;
    }
    const [saved, show, latest] = await Promise.all([
      stage.save(),
      path ? stage.prepare(path).catch(() => null) : null,
      path && isLatestBuild(),
    ]);
    if (!saved || !show || !latest) return false;
    record?.();
    // Not part of `show`: closing keeps errors whose stacks would chain each notebook to the next.
    await stage.close();
    await show();
    return true;
  }

  private inTurn(step: () => Promise<void>): void {
    this.steps.run(step).catch((error: unknown) => {
      console.error(error);
      location.reload();
    });
  }
}
