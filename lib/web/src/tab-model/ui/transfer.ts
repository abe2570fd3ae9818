/** A download on show: its progress, speed and time left, with Cancel, and what went wrong. */

import { wholeMegabytes } from '../../shared/format';
import { button, h } from '../../ui/dom';
import { download, type DownloadError } from '../library/download';
import { sizeOf } from '../library/offers';
import { deleteModel } from '../library/store';
import type { Offer } from '../protocol';
import { duration } from './facts';

const REDRAW_MS = 200;

export class Transfer {
  readonly element = h('div', { class: 'transfer' });
  readonly #bar = h('progress', { 'aria-label': 'Progress' });
  readonly #words = h('p');

  /** Shows a bar with Cancel until `work` ends. Its signal is also aborted by `closed`. */
  async during<T>(closed: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    const cancel = () => controller.abort();
    if (closed.aborted) cancel();
    closed.addEventListener('abort', cancel);
    const stop = button('Cancel', cancel, 'button small');
    this.show('Starting…');
    this.element.replaceChildren(h('div', { class: 'moving' }, this.#bar, stop, this.#words));
    this.element.scrollIntoView({ block: 'nearest' });
    stop.focus();
    try {
      return await work(controller.signal);
    } finally {
      this.clear();
    }
  }

  show(words: string, share?: number): void {
    this.#words.textContent = words;
    if (share === undefined) this.#bar.removeAttribute('value');
    else this.#bar.value = share;
  }

  /** True if the model is now stored. Cancel discards what arrived; a closed dialog keeps it. */
  async download(offer: Offer, closed: AbortSignal, disk?: Record<string, Blob>): Promise<boolean> {
    const [total, started] = [sizeOf(offer), performance.now()];
    let drawn = started;
    const onProgress = (done: number, kept: number) => {
      if (performance.now() - drawn < REDRAW_MS) return;
      drawn = performance.now();
      const speed = (1000 * (done - kept)) / (drawn - started);
      const pace = `${(speed / 1e6).toFixed(1)} MB a second, ${duration((total - done) / speed)} left`;
      this.show(`${wholeMegabytes(done)} of ${wholeMegabytes(total)}, ${pace}`, done / total);
    };
    let used = closed;
    try {
      await this.during(closed, (signal) =>
        download(offer, { signal: (used = signal), onProgress }, disk),
      );
      return true;
    } catch (error) {
      if (!used.aborted) this.fail((error as DownloadError).title, (error as Error).message);
      else if (disk || !closed.aborted) await deleteModel(offer.name);
      return false;
    }
  }

  fail(title: string, advice: string): void {
    const words = [h('strong', null, title), h('p', null, advice)];
    this.element.replaceChildren(h('div', { class: 'failure', role: 'alert' }, words));
    this.element.scrollIntoView({ block: 'nearest' });
  }

  clear(): void {
    this.element.replaceChildren();
  }
}
