/** Asks before downloading a model that a cell has called for. */

import { wholeMegabytes } from '../../shared/format';
import { showDialog } from '../../ui/dialog';
import { button, h } from '../../ui/dom';
import { currentDevice } from '../device';
import { sizeOf } from '../library/offers';
import type { Offer } from '../protocol';
import { origin, speed, whatHappens } from './facts';
import styles from './panel.css';
import { Transfer } from './transfer';

const open = new Map<string, Promise<void>>();

/** Resolves when the dialog closes, with or without the model. Requests share one dialog. */
export function askToDownload(offer: Offer, signal: AbortSignal): Promise<void> {
  const asking = open.get(offer.name) ?? ask(offer, signal).finally(() => open.delete(offer.name));
  open.set(offer.name, asking);
  return asking;
}

async function ask(offer: Offer, signal: AbortSignal): Promise<void> {
  const device = offer.kind === 'chat' ? await currentDevice() : 'cpu';
  const transfer = new Transfer();
  const closed = new AbortController();
  const close = () => dialog.close();
  const agree = async () => {
    buttons.hidden = true;
    if (await transfer.download(offer, closed.signal)) close();
    buttons.hidden = false;
  };
  const label = `Download ${wholeMegabytes(sizeOf(offer))}`;
  const buttons = h(
    'div',
    { class: 'row end' },
    h('button', { class: 'button', autofocus: true, onclick: close }, 'Not now'),
    button(label, agree, 'button primary'),
  );
  signal.throwIfAborted();
  const dialog = showDialog(
    `Download ${offer.title}?`,
    h('style', null, styles),
    h('p', null, 'This cell needs a model that runs in this tab. ', offer.about),
    h('p', null, origin(offer), ' ', whatHappens(device)),
    offer.kind === 'chat' && h('p', null, speed(offer, device)),
    transfer.element,
    buttons,
  );
  signal.addEventListener('abort', close);
  await new Promise((resolve) => dialog.addEventListener('close', resolve));
  closed.abort();
}
