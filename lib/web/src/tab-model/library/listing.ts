/** Every model that the learner can use or get: those on offer, and those in the store. */

import type { Device, Offer } from '../protocol';
import { offers } from './offers';
import { storedModels } from './store';

export interface Listed {
  offer: Offer;
  stored: boolean;
  /** When its download was completed, if it was. */
  completed: number | null;
}

/** A stored model stays as it is when the course moves to another revision. */
export async function listModels(device: Device): Promise<Listed[]> {
  const listed = new Map<string, Listed>();
  for (const offer of await offers(device)) {
    listed.set(offer.name, { offer, stored: false, completed: null });
  }
  for (const { offer, completed } of await storedModels()) {
    const current = completed ? offer : (listed.get(offer.name)?.offer ?? offer);
    listed.set(offer.name, { offer: current, stored: true, completed });
  }
  return [...listed.values()];
}
