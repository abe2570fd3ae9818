/** Whether models run on the graphics card, and how fast the processor would be. */

import { asRecord, parseJson } from '../shared/json';
import { getStored, setStored } from '../shared/web-storage';
import { sizeOf } from './library/offers';
import type { Device, Offer } from './protocol';

interface Gpu {
  requestAdapter(): Promise<{ info?: { isFallbackAdapter?: boolean } } | null>;
}

const SETTING = 'tab-device';
let chosen: Device | undefined;
let adapter: ReturnType<Gpu['requestAdapter']> | undefined;

export function findAdapter() {
  const { gpu } = navigator as { gpu?: Gpu };
  return (adapter ??= gpu?.requestAdapter().catch(() => null) ?? Promise.resolve(null));
}

/** A graphics card that the browser imitates in software is used only if the learner asks. */
export async function currentDevice(): Promise<Device> {
  const found = await findAdapter();
  if (!found) return 'cpu';
  const stored = asRecord(parseJson(getStored(SETTING))).device as Device | undefined;
  return chosen ?? stored ?? (found.info?.isFallbackAdapter ? 'cpu' : 'gpu');
}

export function chooseDevice(device: Device, remember: boolean): void {
  chosen = device;
  if (remember) setStored(SETTING, JSON.stringify({ version: 1, device }));
}

/** Half of the reported cores are often second threads of the same core. */
export function threads(): number {
  const cores = navigator.hardwareConcurrency;
  return crossOriginIsolated ? Math.min(Math.max(Math.min(cores, 2), cores >> 1), 4) : 1;
}

// Weights that the engine gets through for each step of `stepsPerSecond`. The benchmark prints both.
const READING_PER_STEP = 20;
const WRITING_PER_STEP = 4;
/** An agent's turn: instructions, a few tools and a question in, and one call out. */
const TURN = { read: 300, written: 30 };

/** A guess for the processor, made before anything is downloaded. */
export function expectedSpeed(offer: Offer): { tokensPerSecond: number; turnSeconds: number } {
  const halves = offer.files.some(({ path }) => path.endsWith('.safetensors'));
  const weights = sizeOf(offer) / (halves ? 2 : 1);
  const steps = (measured ??= stepsPerSecond()) * Math.sqrt(threads());
  const tokensPerSecond = (steps * WRITING_PER_STEP) / weights;
  const reading = (TURN.read * weights) / (steps * READING_PER_STEP);
  return { tokensPerSecond, turnSeconds: reading + TURN.written / tokensPerSecond };
}

let measured: number | undefined;

/** Multiplies and adds bytes. Rounds are short, so that the best one runs uninterrupted. */
export function stepsPerSecond(): number {
  const bytes = new Int8Array(1 << 20).fill(3);
  let best = Infinity;
  for (let round = 0; round < 48; round++) {
    const started = performance.now();
    bytes[0] = dot(bytes);
    best = Math.min(best, Math.max(performance.now() - started, 0.2));
  }
  return (bytes.length / best) * 1000;
}

function dot(bytes: Int8Array): number {
  let sum = 0;
  for (let i = 0; i < bytes.length; i++) sum = (sum + bytes[i] * bytes[i ^ 1]) | 0;
  return sum;
}
