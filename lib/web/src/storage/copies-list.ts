/** The "Earlier copies" part of the dialog: look at a copy, go back to it, download or delete it. */

import { dateAndTime } from '../shared/format';
import { lessonAt, loadCourse, type Course } from '../shared/site';
import { confirmAction } from '../ui/dialog';
import { button, h } from '../ui/dom';
import { putBack } from './backup';
import { COPY_REASONS, deleteCopy, listCopies, type Copy } from './copies';
import { downloadItem } from './download';
import { editedCells, isNotebook, sourceOf } from './notebooks';
import { Report } from './report';

function titleOf({ type, path }: Copy, course: Course | null): string {
  if (type === 'database') return `Database "${path}"`;
  return lessonAt(course, path)?.title ?? path;
}

function editsIn({ content }: Copy): HTMLElement | null {
  const cells = isNotebook(content) ? editedCells(content) : [];
  if (cells.length === 0) return null;
  return h(
    'details',
    null,
    h('summary', null, 'What you wrote in it'),
    cells.map((cell) => h('pre', { tabindex: 0 }, sourceOf(cell))),
  );
}

export class CopiesList {
  private readonly list = h('div');
  private readonly report = new Report();
  readonly heading = h('h3', { tabindex: -1 }, 'Earlier copies');
  readonly node = h('section', null, this.heading, this.list, this.report.node);

  /** Copies of the file `first` are listed before the others. */
  constructor(private readonly first?: string) {}

  async draw(): Promise<void> {
    const [copies, course] = await Promise.all([
      listCopies().catch((): Copy[] => []),
      loadCourse().catch(() => null),
    ]);
    copies.sort((a, b) => Number(b.path === this.first) - Number(a.path === this.first));
    const rows = copies.map((copy) => this.row(copy, titleOf(copy, course)));
    const why = 'Whatever a reset, an update or a restore replaces is kept here.';
    this.list.replaceChildren(
      h('p', { class: 'muted' }, why, copies.length === 0 && ' There is nothing yet.'),
      rows.length > 0 ? h('ul', null, rows) : '',
    );
  }

  private row(copy: Copy, title: string): HTMLElement {
    const small = (label: string, run: () => unknown) => button(label, run, 'button small');
    return h(
      'li',
      null,
      h('strong', null, title),
      h('p', { class: 'muted' }, `${COPY_REASONS[copy.reason]}, ${dateAndTime(copy.saved)}`),
      editsIn(copy),
      h(
        'div',
        { class: 'row' },
        copy.reason !== 'unreadable' && small('Go back to this', () => this.goBack(copy, title)),
        small('Download', () => downloadItem(copy)),
        small('Delete', () => this.remove(copy, title)),
      ),
    );
  }

  private goBack(copy: Copy, title: string): Promise<void> {
    return this.act(async () => {
      const [result] = await putBack([copy], 'swap');
      const kept = result === 'copied' ? ' The version that it replaced is now in this list.' : '';
      return `${title} is back as it was.${kept}`;
    });
  }

  private async remove(copy: Copy, title: string): Promise<void> {
    const text = `This earlier copy of ${title} will be gone for good.`;
    if (!(await confirmAction('Delete this copy?', text, 'Delete the copy'))) return;
    await this.act(async () => {
      await deleteCopy(copy.id);
      return 'The copy was deleted.';
    });
  }

  private act(action: () => Promise<string>): Promise<void> {
    return this.report.on(async () => {
      const sentence = await action();
      await this.draw();
      this.heading.focus(); // The pressed button has been drawn anew.
      return sentence;
    });
  }
}
