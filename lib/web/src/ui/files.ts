/** Files to and from the learner's disk. */

import { h } from './dom';

export function download(
  name: string,
  content: BlobPart | Uint8Array,
  type = 'application/octet-stream',
): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart], { type }));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A hidden input, whose `click()` opens the browser's file chooser. */
export function filePicker(
  options: { accept?: string; multiple?: boolean },
  onPick: (files: File[]) => Promise<void>,
): HTMLInputElement {
  const input = h('input', { type: 'file', hidden: true, ...options });
  input.onchange = async () => {
    if (input.files?.length) await onPick([...input.files]);
    input.value = ''; // Or choosing the same file again would do nothing.
  };
  return input;
}
