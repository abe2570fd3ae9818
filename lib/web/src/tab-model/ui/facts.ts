/** What a learner is told about a model before agreeing to download it. */

import { counted, wholeMegabytes } from '../../shared/format';
import { type Child, h } from '../../ui/dom';
import { expectedSpeed } from '../device';
import { sizeOf, sourceOf } from '../library/offers';
import type { Device, Offer } from '../protocol';

const RUNTIME_MEGABYTES = { cpu: 16, gpu: 30 };

export function duration(seconds: number): string {
  const [count, unit] = seconds < 90 ? [seconds, 'second'] : [seconds / 60, 'minute'];
  return `about ${counted(Math.max(Math.round(count), 1), unit)}`;
}

export function origin(offer: Offer): Child {
  const { name, page } = sourceOf(offer);
  return [
    `${wholeMegabytes(sizeOf(offer))} from `,
    page ? h('a', { href: page, target: '_blank', rel: 'noreferrer' }, name) : name,
    `. Licence: ${offer.license ?? 'not stated'}.`,
  ];
}

export function speed(offer: Offer, device: Device): string {
  const { tokensPerSecond, turnSeconds } = expectedSpeed(offer);
  const tokens = Number(tokensPerSecond.toPrecision(tokensPerSecond < 10 ? 1 : 2));
  const where = device === 'gpu' ? 'Without the graphics card, expect' : 'On this computer, expect';
  return `${where} ${duration(turnSeconds)} for a turn with tools, and roughly ${tokens} tokens a second.`;
}

export function whatHappens(device: Device): string {
  return (
    'It is downloaded once and kept in this browser, and what you send it stays on this ' +
    `computer. The program that runs it, up to ${RUNTIME_MEGABYTES[device]} MB, comes from this site.`
  );
}
