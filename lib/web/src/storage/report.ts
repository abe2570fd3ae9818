/** A line under a dialog's buttons that says how the last action went. */

import { counted, messageOf } from '../shared/format';
import { h, type Child } from '../ui/dom';
import type { Added } from './adding';
import { RefusedFile } from './backup-file';
import { addressOf } from './own-notebooks';
import { notebookName } from './paths';
import { describeStorageError, isStorageBlocked, isStorageFull } from './stores';

export function notebookLink(path: string): HTMLElement {
  return h('a', { href: addressOf(path), translate: 'no', dir: 'auto' }, notebookName(path));
}

export function describeAdded(added: Added | undefined): Child {
  if (!added) return '';
  const { notebooks, files } = added;
  const names = files.length > 3 ? [counted(files.length, 'file')] : files;
  const things = [
    ...notebooks.map((path) => ['the notebook ', notebookLink(path)]),
    ...names.map((name) => (files.includes(name) ? h('code', null, name) : name)),
  ];
  const joint = (index: number) => (index === things.length - 1 ? ' and ' : ', ');
  return ['Added ', things.map((thing, n) => [n > 0 && joint(n), thing]), ' to your workbench.'];
}

export function explain(error: unknown): string {
  if (error instanceof RefusedFile) return `${error.message} Nothing was changed.`;
  if (isStorageFull(error)) {
    return `${describeStorageError(error)} Nothing was lost. Free some space and try again.`;
  }
  if (isStorageBlocked(error)) return describeStorageError(error);
  return `That did not work: ${messageOf(error)}`;
}

export class Report {
  readonly node = h('div', { class: 'report', role: 'status' });

  /** Runs `action`, and shows the sentence that it gives, if any, or the reason why it failed. */
  async on(action: () => Child | Promise<Child | void>): Promise<void> {
    this.node.replaceChildren();
    try {
      const sentence = await action();
      if (sentence) this.node.replaceChildren(h('p', null, sentence));
    } catch (error) {
      this.node.replaceChildren(h('p', { class: 'problem' }, explain(error)));
    }
    this.node.scrollIntoView({ block: 'nearest' });
  }
}
