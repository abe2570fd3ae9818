/** `<looplab-offline>`: makes the offline copy, says how it stands, and removes it. */

import { wholeMegabytes } from '../shared/format';
import { loadCourse, siteRoot } from '../shared/site';
import controls from '../ui/controls.css';
import { button, h, type Child } from '../ui/dom';
import { offlineName, servesOffline, type Download } from './protocol';
import * as worker from './registration';

const STYLES = `p { margin: 0 0 0.75rem } progress { width: 14rem; accent-color: var(--ll-good) }`;

const SWITCH_MS = 2000;

class OfflineCopy extends HTMLElement {
  private readonly status = h('p', { role: 'status' });
  private readonly bar = h('progress', { 'aria-label': 'Downloaded' });
  private readonly actions = h('div', { class: 'row' });
  private problem = '';
  private cancelled = false;

  connectedCallback(): void {
    const shadow = this.attachShadow({ mode: 'open' });
    shadow.append(h('style', null, controls, STYLES), this.status, this.actions);
    if (!('serviceWorker' in navigator)) {
      const cause = isSecureContext ? 'This browser allows none here' : 'Plain http allows none';
      return this.show('unavailable', `An offline copy needs a service worker. ${cause}.`);
    }
    new BroadcastChannel(offlineName(siteRoot())).onmessage = ({
      data,
    }: MessageEvent<Download>) => {
      Object.assign(this.bar, { max: data.total, value: data.done });
      if (data.problem) this.problem = data.problem;
      if (data.problem || this.dataset.state !== 'downloading') void this.draw();
    };
    addEventListener('online', () => void this.lookForUpdate());
    void this.draw().then(() => this.lookForUpdate());
  }

  private async lookForUpdate(): Promise<void> {
    const registration = await worker.registration();
    if (!servesOffline(registration?.active)) return;
    this.problem = '';
    // With no network there is nothing to find.
    await registration.update().catch(() => undefined);
    await this.draw();
  }

  private async draw(): Promise<void> {
    const { active, installing, waiting } = (await worker.registration()) ?? {};
    for (const each of [active, installing, waiting]) {
      if (each) each.onstatechange = () => this.follow(each);
    }
    const kept = servesOffline(active);
    const remove = this.button('Remove the offline copy', () => worker.removeOfflineCopy());
    if (servesOffline(installing) || (!kept && servesOffline(waiting))) {
      const text = kept ? 'Downloading a new version of the course…' : 'Downloading the course…';
      const cancel = !kept && this.button('Cancel', () => this.cancel(installing));
      this.show('downloading', text, this.bar, cancel);
    } else if (kept && waiting) {
      const open = this.button('Open the new version', () => this.switchVersion());
      const text = 'A new version of the course has arrived. Your work is kept.';
      this.show('waiting', `${text} ${this.problem}`, open, remove);
    } else if (kept) {
      const behind = this.problem && ` A new version did not arrive whole. ${this.problem}`;
      this.show('kept', `The course is available offline in this browser.${behind}`, remove);
    } else if (this.problem) {
      const text = `The offline copy is not complete. ${this.problem}`;
      const again = this.button('Try again', () => this.start());
      this.show('failed', text, again, remove);
    } else {
      const bytes = (await loadCourse().catch(() => null))?.offline_bytes;
      const size = bytes ? ` It takes ${wholeMegabytes(bytes)} of storage.` : '';
      const text = `Keep every lesson in this browser, to read and run with no network.${size}`;
      const start = this.button('Make available offline', () => this.start());
      this.show('none', text, start);
    }
  }

  private follow(changed: ServiceWorker): void {
    const brokeOff = changed.state === 'redundant' && this.dataset.state === 'downloading';
    if (brokeOff && servesOffline(changed) && !this.cancelled) {
      this.problem ||= 'The browser ended the download. What has arrived is kept.';
    }
    void this.draw();
  }

  private async start(): Promise<void> {
    this.cancelled = false;
    // Asks the browser not to clear the copy when its disk runs low.
    void navigator.storage?.persist?.();
    await worker.startOfflineCopy();
  }

  private async cancel(installing: ServiceWorker | null | undefined): Promise<void> {
    if (installing?.state !== 'installing') return;
    this.cancelled = true;
    worker.tell(installing, 'cancel');
    await new Promise((resolve) => installing.addEventListener('statechange', resolve));
    await worker.removeOfflineCopy();
  }

  private async switchVersion(): Promise<void> {
    await worker.switchToWaitingVersion();
    await new Promise((resolve) => setTimeout(resolve, SWITCH_MS));
    this.problem = 'It has not opened yet. Close any other tabs of the course, and reload.';
  }

  private button(label: string, action: () => Promise<unknown>): HTMLElement {
    const onclick = async (): Promise<void> => {
      this.problem = '';
      await action().catch((error: Error) => (this.problem = error.message));
      await this.draw();
    };
    return button(label, onclick);
  }

  private show(state: string, text: string, ...actions: Child[]): void {
    if (this.status.textContent === text) return;
    const hadFocus = this.shadowRoot?.activeElement;
    this.dataset.state = state;
    this.status.textContent = text;
    this.actions.replaceChildren(...h('div', null, actions).children);
    if (hadFocus) this.actions.querySelector('button')?.focus();
  }
}

customElements.define('looplab-offline', OfflineCopy);
