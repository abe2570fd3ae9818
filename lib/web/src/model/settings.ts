/**
 * The model in use, and its key. The choice lasts on the device. The key is stored apart, with the
 * address that it was entered for, and lasts for the tab unless the learner asks for more.
 */

import * as v from 'valibot';

import { asRecord, parseJson } from '../shared/json';
import { loadCourse, storageName } from '../shared/site';
import { getStored, setStored, type Area } from '../shared/web-storage';
import { authorityOf, presetAt } from './presets';

export interface Endpoint {
  base_url: string;
  model: string;
  preset: string;
  /** '' when there is none. */
  key: string;
}

interface SavedKey {
  base_url: string;
  key: string;
  remembered: boolean;
}

const ChoiceSchema = v.object({ base_url: v.string(), model: v.string(), preset: v.string() });
const KeySchema = v.object({ base_url: v.string(), key: v.string() });

type Choice = v.InferOutput<typeof ChoiceSchema>;
type Stored = Record<string, unknown>;

const VERSION = 1;
const listeners = new Set<(endpoint: Endpoint | null) => void>();
/** What the browser refused to store. It lasts until the page is left. */
const unstored = new Map<string, Stored>();
let courseDefault: Choice | null = null;
let inCode: string | null = null;
let announced: string | undefined;
let started: Promise<void> | undefined;
let otherTabs: BroadcastChannel | undefined;

function read(area: Area, part: string): Stored | null {
  const value = unstored.get(`${area}:${part}`) ?? asRecord(parseJson(getStored(part, area)));
  return value.version === VERSION ? value : null;
}

function write(area: Area, part: string, value: Stored | null): void {
  unstored.delete(`${area}:${part}`);
  const versioned = value && { version: VERSION, ...value };
  const stored = setStored(part, versioned && JSON.stringify(versioned), area);
  if (versioned && !stored) unstored.set(`${area}:${part}`, versioned);
}

/** The choice alone: any other field, such as a key, is dropped. */
function asChoice(stored: unknown): Choice | null {
  const { success, output } = v.safeParse(ChoiceSchema, stored);
  return success ? output : null;
}

function choice(): Choice | null {
  const stored = read('localStorage', 'settings')?.endpoint;
  return stored === null ? null : (asChoice(stored) ?? courseDefault);
}

/** The last real endpoint chosen, so that going back to it from the practice model is one click. */
export function lastRealEndpoint(): Choice | null {
  const stored = read('localStorage', 'settings');
  return asChoice(stored?.endpoint ?? stored?.previous);
}

/** This tab's key, then the remembered one. Both exist if another tab has remembered one since. */
export function savedKeys(): SavedKey[] {
  return (['sessionStorage', 'localStorage'] as const).flatMap((area) => {
    const { success, output } = v.safeParse(KeySchema, read(area, 'key'));
    return success ? { ...output, remembered: area === 'localStorage' } : [];
  });
}

/** The stored key for this address, or for any address when none is given. */
export function savedKey(address?: string): SavedKey | null {
  return savedKeys().find(({ base_url }) => address === undefined || address === base_url) ?? null;
}

/** The endpoint in use; null is the practice model. Final once `endpointReady()` has resolved. */
export function currentEndpoint(): Endpoint | null {
  const chosen = choice();
  return chosen && { ...chosen, key: savedKey(chosen.base_url)?.key ?? '' };
}

/** The endpoint that the course's author set, if any. */
export function defaultEndpoint(): Choice | null {
  return courseDefault;
}

/** Resolves once the course's default model is known. It never rejects. */
export function endpointReady(): Promise<void> {
  started ??= start();
  return started;
}

async function start(): Promise<void> {
  announced = snapshot();
  addEventListener('storage', announce);
  // A page restored by the Back button has missed what happened meanwhile.
  addEventListener('pageshow', announce);
  otherTabs = new BroadcastChannel(storageName('forget-key'));
  otherTabs.onmessage = dropKey;
  const preferred = (await loadCourse().catch(() => null))?.default_model;
  if (!preferred) return;
  const base_url = preferred.base_url.replace(/\/+$/, '');
  courseDefault = { base_url, model: preferred.model, preset: presetAt(authorityOf(base_url)).id };
  announce();
}

/** Calls `listener` after each change, made here or in another tab. Returns a way to stop. */
export function onEndpointChange(listener: (endpoint: Endpoint | null) => void): () => void {
  listeners.add(listener);
  void endpointReady();
  return () => listeners.delete(listener);
}

function snapshot(): string {
  return JSON.stringify(currentEndpoint());
}

function announce(): void {
  if (announced === snapshot()) return;
  announced = snapshot();
  inCode = null;
  for (const listener of [...listeners]) listener(currentEndpoint());
}

/**
 * Makes this the endpoint in use. A key for another address stays until a new one replaces it, so
 * a spell with the practice model does not lose it. Returns false if the browser would not store.
 */
export function chooseEndpoint(endpoint: Endpoint | null, remember = false): boolean {
  if (endpoint?.key) {
    const entry = { base_url: endpoint.base_url, key: endpoint.key };
    write('localStorage', 'key', remember ? entry : null);
    write('sessionStorage', 'key', remember ? null : entry);
  }
  const previous = endpoint ? undefined : lastRealEndpoint();
  write('localStorage', 'settings', { endpoint: asChoice(endpoint), previous });
  // Choosing the same again is still news: it overrules `looplab.connect`.
  announced = undefined;
  announce();
  return unstored.size === 0;
}

function dropKey(): void {
  write('sessionStorage', 'key', null);
  write('localStorage', 'key', null);
  announce();
}

/** Removes the key from this device and from every open tab of the course. */
export function forgetKey(): void {
  void endpointReady();
  dropKey();
  otherTabs?.postMessage('forget');
}

/** The model that this notebook's code chose with `looplab.connect`, until the next change. */
export function connectedInCode(): string | null {
  return inCode;
}

export function setConnectedInCode(model: string | null): void {
  inCode = model;
  document.dispatchEvent(new Event('looplab-connected'));
}
