/** A line under a dialog's buttons that says how the last action went. */

import { h } from '../ui/dom';
import { RefusedFile } from './backup-file';
import { describeStorageError, isStorageBlocked, isStorageFull } from './stores';

function explain(error: unknown): string {
  if (error instanceof RefusedFile) return `${error.message} Nothing was changed.`;
  if (isStorageFull(error)) {
    return `${describeStorageError(error)} Nothing was lost. Free some space and try again.`;
  }
  if (isStorageBlocked(error)) return describeStorageError(error);
  return `That did not work: ${error instanceof Error ? error.message : String(error)}`;
}

export class Report {
  readonly node = h('div', { class: 'report', role: 'status' });

  /** Runs `action`, and shows the sentence that it gives or the reason why it failed. */
  async on(action: () => Promise<string>): Promise<void> {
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
