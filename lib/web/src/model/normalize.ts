/**
 * Mending an address, key or model name as people paste it. looplab/providers/pasted.py has the
 * same rules for `connect`; one table of cases tests both.
 */

import problems from '../../../looplab/providers/problems.json';
import { looksLikeKey } from './keys';
import { authorityOf, pathOf, type Preset, presetAt, PRESETS } from './presets';

const LIMITS = { address: 2000, key: 8000, "model's name": 300 };
const INVISIBLE = /[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]/g;
const WRAPPING = ' \t\r\n\u00a0\u202f\u3000"\'`“”‘’„«»<>,;';
const LABEL =
  /^(?:(?:export |set |\$env:)?[\w -]{0,40}(?:key|token|url|base|model|authorization)["']?\s*(?:=(?!=|$)|:\s)|authorization:|bearer(?:\s|$))/i;
const ADDRESS =
  /^(\[[0-9a-f:]+\]|[a-z0-9_-]+(?:\.[a-z0-9_-]+)*)(?::([0-9]+))?(\/[\w.~%@:+=/-]*)?$/i;
const ROUTE = /(\/(chat|completions?|responses|models|messages))+$/i;
const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/;
const NEARBY = /^([^.]+|.+\.local|(10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+)$/;

type Details = Record<string, string | number | undefined>;

/** Puts details where the wording has `{name}`. */
export function fill(wording: string, details: Details): string {
  return wording.replace(/\{([a-z_]+)\}/g, (_, name: string) => String(details[name] ?? ''));
}

/** A value that cannot be mended. The message names the problem and never quotes the value. */
export class InvalidSetting extends Error {
  constructor(
    readonly kind: keyof typeof problems.pasted,
    details: Details = {},
  ) {
    super(fill(problems.pasted[kind], details));
  }
}

function strip(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && WRAPPING.includes(text[start])) start++;
  while (start < end && WRAPPING.includes(text[end - 1])) end--;
  return text.slice(start, end);
}

function unwrap(pasted: string, what: keyof typeof LIMITS): string {
  const limit = LIMITS[what];
  if (pasted.length > limit) throw new InvalidSetting('too_long', { what, limit });
  let text = strip(pasted.replace(INVISIBLE, ''));
  while (LABEL.test(text)) text = strip(text.replace(LABEL, ''));
  return text;
}

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/** The base URL that was meant: with a scheme and a path, and no route or slash on the end. */
export function normalizeUrl(pasted: string): string {
  const text = unwrap(pasted, 'address').split('#')[0].replace(/\.+$/, '');
  if (!text) throw new InvalidSetting('url_missing');
  if (looksLikeKey(text)) throw new InvalidSetting('url_is_key');
  const { host, port, path, ...given } = split(text);
  const site = PRESETS.find((preset) => preset.sites?.includes(host.replace(/^www\./, '')));
  if (site) throw new InvalidSetting('url_site', { provider: site.name, base_url: site.base_url });
  let scheme = given.scheme;
  if (presetAt(host).where === 'hosted' && !port) {
    scheme = 'https';
  } else if (!scheme) {
    const nearby = isLoopback(host) || NEARBY.test(host);
    scheme = port === 80 || (nearby && port !== 443) ? 'http' : 'https';
  }
  const authority = [0, scheme === 'https' ? 443 : 80].includes(port) ? host : `${host}:${port}`;
  return `${scheme}://${authority}${normalizePath(path, presetAt(authority))}`;
}

function split(text: string): { scheme: string; host: string; port: number; path: string } {
  const [start, scheme = '', otherScheme] =
    /^(?:(https?)(?::\/*|\/\/)|([a-z][a-z0-9+.-]*):\/\/|\/\/)/i.exec(text) ?? [''];
  const rest = text.slice(start.length);
  if (otherScheme) throw new InvalidSetting('url_scheme');
  if (rest.split('/')[0].includes('@')) throw new InvalidSetting('url_login');
  if (rest.includes('?')) throw new InvalidSetting('url_query');
  const parts = ADDRESS.exec(rest);
  if (!parts || rest.includes('..')) throw new InvalidSetting('url_invalid');
  const [host, port] = [parts[1].toLowerCase(), Number(parts[2] ?? 0)];
  if (parts[2] && !(port > 0 && port < 65536)) throw new InvalidSetting('url_port');
  if (/^\d+$/.test(host) || !(scheme || port || host.includes('.') || isLoopback(host))) {
    throw new InvalidSetting('url_invalid');
  }
  return {
    scheme: scheme.toLowerCase(),
    // Servers print 0.0.0.0 when they start, but browsers refuse to call it.
    host: host === '0.0.0.0' ? 'localhost' : host,
    port,
    path: parts[3] ?? '',
  };
}

function normalizePath(pasted: string, preset: Preset): string {
  const path = pasted
    .replace(/\/+/g, '/')
    .replace(/\/$/, '')
    .replace(ROUTE, '')
    .replace(/(\/v1)+$/i, '/v1');
  const usual = pathOf(preset.base_url) || '/v1';
  const native = preset.where === 'local' && /^\/api(\/generate|\/tags)?$/.test(path);
  return native || path === '/v1' || `${usual}/`.startsWith(`${path}/`) ? usual : path;
}

/** The key alone, or '' for none. With a mended address, also checks that the two fit. */
export function normalizeKey(pasted: string, baseUrl = ''): string {
  const key = unwrap(pasted, 'key').replace(/[ \t]*[\r\n][ \t\r\n]*/g, '');
  if (/\*\*\*|\.\.\.|[…•]/.test(key)) throw new InvalidSetting('key_masked');
  if (/^https?:\/\//i.test(key)) throw new InvalidSetting('key_is_url');
  if (/\s/.test(key)) throw new InvalidSetting('key_spaces');
  const odd = key.search(/[^!-~]/);
  if (odd >= 0) throw new InvalidSetting('key_characters', { position: odd + 1 });
  const preset = presetAt(authorityOf(baseUrl));
  if (preset.where === 'hosted') {
    const provider = preset.name;
    if (!key) throw new InvalidSetting('key_missing', { provider, key_page: preset.key_page });
    const other = PRESETS.find(
      (each) => each !== preset && each.key_prefixes?.some((prefix) => key.startsWith(prefix)),
    );
    if (other) throw new InvalidSetting('key_elsewhere', { provider, other: other.name });
  }
  return key;
}

export function normalizeModel(pasted: string): string {
  const model = unwrap(pasted, "model's name");
  if (!model) throw new InvalidSetting('model_missing');
  if (looksLikeKey(model)) throw new InvalidSetting('model_is_key');
  if ([...model].some((character) => character < ' ')) throw new InvalidSetting('model_invalid');
  return model;
}
