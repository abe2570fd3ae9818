/** From logits to a choice of token. */

import type { Sampling } from '../protocol';

export class Sampler {
  readonly #counts = new Map<number, number>();
  #state: number;

  constructor(private readonly settings: Sampling) {
    this.#state = settings.seed | 0;
  }

  /**
   * Scores whose highest is a fair draw (the Gumbel-max trick). So is the highest of any subset,
   * which lets a grammar strike tokens out afterwards.
   */
  scores(logits: Float32Array): Float32Array {
    const { temperature, top_p, frequency_penalty, presence_penalty, logit_bias } = this.settings;
    const scores = logits.slice();
    for (const [id, bias] of Object.entries(logit_bias)) scores[Number(id)] += bias;
    for (const [id, count] of this.#counts) {
      scores[id] -= presence_penalty + count * frequency_penalty;
    }
    if (temperature === 0) return scores;
    const top = scores[highest(scores)];
    for (let id = 0; id < scores.length; id++) scores[id] = (scores[id] - top) / temperature;
    const least = top_p < 1 ? nucleusEdge(scores, top_p) : HOPELESS;
    for (let id = 0; id < scores.length; id++) {
      // Tokens outside the nucleus stay in order, for when a grammar allows none inside it.
      scores[id] += scores[id] < least ? -1000 : -Math.log(-Math.log(this.#random()));
    }
    return scores;
  }

  chose(id: number): void {
    this.#counts.set(id, (this.#counts.get(id) ?? 0) + 1);
  }

  /** Mulberry32, strictly between 0 and 1. */
  #random(): number {
    let bits = (this.#state = (this.#state + 0x6d2b79f5) | 0);
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return (((bits ^ (bits >>> 14)) >>> 0) + 0.5) / 2 ** 32;
  }
}

/** A token this far below the best in log probability is drawn once in 500 million times. */
const HOPELESS = -20;

function nucleusEdge(scores: Float32Array, share: number): number {
  const likely = scores.filter((score) => score >= HOPELESS).sort();
  let left = share * likely.reduce((sum, score) => sum + Math.exp(score), 0);
  return likely.findLast((score) => (left -= Math.exp(score)) <= 0) ?? HOPELESS;
}

export function highest(scores: Float32Array): number {
  let best = 0;
  for (let id = 1; id < scores.length; id++) if (scores[id] > scores[best]) best = id;
  return best;
}

/** Token ids from the highest score down. The first few cost no sorting. */
export function* ranked(scores: Float32Array, keep: (id: number) => boolean = () => true) {
  const left = scores.slice();
  for (let taken = 0; taken < Math.min(24, left.length); taken++) {
    const id = highest(left);
    left[id] = -Infinity;
    if (keep(id)) yield id;
  }
  const ids = [...left.keys()].filter((id) => left[id] > -Infinity && keep(id));
  yield* ids.sort((a, b) => left[b] - left[a]);
}

/** What to subtract from a logit to get a log probability. */
export function logSumExp(logits: Float32Array): number {
  const top = logits[highest(logits)];
  let sum = 0;
  for (const logit of logits) sum += Math.exp(logit - top);
  return top + Math.log(sum);
}
