/** Finds API keys in text, by the patterns that Python also reads. */

import { named, prefixed } from '../../../looplab/providers/keys.json';

const KEY_SHAPE = new RegExp(prefixed, 'g');
const NAMED_KEY = new RegExp(named, 'gi');
const HIDDEN = '[key hidden]';
/** Shorter "keys" are placeholders for local servers, such as "ollama", and may be ordinary words. */
export const SHORTEST_KEY = 12;

function changesIn(text: string): number {
  return text.match(/[0-9]+|[A-Z]+/g)?.length ?? 0;
}

function isRandom(text: string): boolean {
  const runs: string[] = text.match(/[A-Za-z0-9]{12,}/g) ?? [];
  return (
    runs.some((run) => new Set(run).size >= 8 && (changesIn(run) >= 4 || /\d/.test(run))) ||
    (new Set(text).size >= 12 && changesIn(text) >= 7)
  );
}

/** Everything in the text that has the shape of an API key. */
export function findKeys(text: string): string[] {
  const random = (shape: RegExp) => [...text.matchAll(shape)].filter(([, tail]) => isRandom(tail));
  return [...random(KEY_SHAPE).map(([key]) => key), ...random(NAMED_KEY).map(([, key]) => key)];
}

export function looksLikeKey(text: string): boolean {
  return findKeys(text).length > 0;
}

/** Whether the text has this key, or something shaped like one. */
export function holdsKey(text: string, key: string): boolean {
  return (key.length >= SHORTEST_KEY && text.includes(key)) || looksLikeKey(text);
}

/** A server's words without its echo of the key: whole, cut short or with its middle masked. */
export function withoutKey(text: string, key: string): string {
  if (key.length < 8) return text;
  const forms = [key, encodeURIComponent(key), key.replaceAll('/', '\\/')];
  return forms
    .reduce((rest, form) => rest.replaceAll(form, HIDDEN), text)
    .replace(/([\w-]+)(?:(?:\*{3,}|\.{3}|…)([\w-]+))?/g, (word, start: string, end?: string) => {
      const masked = end !== undefined && key.startsWith(start) && key.endsWith(end);
      return masked || (start.length >= 16 && key.includes(start)) ? HIDDEN : word;
    });
}
