/** Shows a picture, or the start of a text file. */

import { toBase64 } from '../shared/base64';
import { decode } from '../storage/backup-file';
import { showDialog } from '../ui/dialog';
import { h, type Child } from '../ui/dom';

const LONGEST_TEXT = 20_000;
const PICTURE = /\.(png|jpe?g|gif|webp)$/i;

function contentsOf(path: string, bytes: Uint8Array): Child {
  const kind = PICTURE.exec(path)?.[1];
  if (kind) return h('img', { src: `data:image/${kind};base64,${toBase64(bytes)}`, alt: path });
  const text = decode(bytes);
  if (text === '') return h('p', null, 'This file is empty.');
  if (text === undefined || text.includes('\0')) {
    return h('p', null, 'This is not a picture, or text in UTF-8. Download it to see it.');
  }
  return [
    h('pre', { tabindex: 0 }, text.slice(0, LONGEST_TEXT)),
    text.length > LONGEST_TEXT && h('p', { class: 'muted' }, 'Download it to see the rest.'),
  ];
}

export function showPreview(path: string, bytes: Uint8Array): void {
  showDialog(path, h('div', { class: 'preview' }, contentsOf(path, bytes)));
}
