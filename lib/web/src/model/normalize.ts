/**
 * Normalises a pasted address, key or model name, by the steps in normalize.json. `connect` runs
 * the same steps in looplab/providers/normalize.py.
 */

import rules from '../../../looplab/providers/normalize.json';
import { isLocal, isLoopback } from '../shared/addresses';
import { looksLikeKey } from './keys';
import { authorityOf, pathOf, presetAt, PRESETS } from './presets';

type Kind = keyof typeof rules.messages;
type Step = { pattern?: string; replacement?: string; problem?: Kind };
type Details = Record<string, string | number | undefined>;

/** Puts details where the wording has `{name}`. */
export function fill(wording: string, details: Details): string {
  return wording.replace(/\{([a-z_]+)\}/g, (_, name: string) => String(details[name] ?? ''));
}

/** A value that cannot be used. The message names the problem and never quotes the value. */
export class InvalidSetting extends Error {
  constructor(
    readonly kind: Kind,
    details: Details = {},
  ) {
    super(fill(rules.messages[kind], details));
  }
}

/** Each step replaces its pattern or refuses it. A step with no pattern refuses a key. */
function apply(steps: keyof typeof rules.steps, text: string): string {
  for (const { pattern, replacement = '', problem } of rules.steps[steps] as Step[]) {
    const regex = new RegExp(pattern ?? '', 'gi');
    if (!problem) {
      text = text.replace(regex, replacement);
    } else if (pattern ? regex.test(text) : looksLikeKey(text)) {
      throw new InvalidSetting(problem, { position: text.search(regex) + 1 });
    }
  }
  return text;
}

function unwrap(text: string, what: keyof typeof rules.limits): string {
  const limit = rules.limits[what];
  if (text.length > limit) throw new InvalidSetting('too_long', { what, limit });
  const bare = apply('unwrap', text);
  return bare === text ? text : unwrap(bare, what);
}

/** The base URL that was meant: with a scheme and a path, and no route or slash on the end. */
export function normalizeUrl(pasted: string): string {
  const parts = new RegExp(rules.url_parts, 'i').exec(apply('url', unwrap(pasted, 'address')));
  if (!parts) throw new InvalidSetting('url_invalid');
  let scheme = parts[1].toLowerCase();
  const [host, port] = [parts[2].toLowerCase(), Number(parts[3] ?? 0)];
  if (parts[3] && !(port > 0 && port < 65536)) throw new InvalidSetting('url_port');
  if (!(scheme || port || host.includes('.') || isLoopback(host))) {
    throw new InvalidSetting('url_invalid');
  }
  const site = PRESETS.find((preset) => preset.sites?.includes(host.replace(/^www\./, '')));
  if (site) throw new InvalidSetting('url_site', { provider: site.name, base_url: site.base_url });
  if (presetAt(host).where === 'hosted' && !port) scheme = 'https';
  scheme ||= port === 80 || (isLocal(host) && port !== 443) ? 'http' : 'https';
  const authority = [0, scheme === 'https' ? 443 : 80].includes(port) ? host : `${host}:${port}`;
  return `${scheme}://${authority}${basePath(apply('path', parts[4] ?? ''), authority)}`;
}

/** The preset's own path, if this one is the start of it or a local server's native API. */
function basePath(path: string, authority: string): string {
  const preset = presetAt(authority);
  const usual = pathOf(preset.base_url) || '/v1';
  const native = preset.where === 'local' && new RegExp(rules.native_path).test(path);
  return native || path === '/v1' || `${usual}/`.startsWith(`${path}/`) ? usual : path;
}

/** The key alone, or '' for none. With a normalised address, also checks that the two fit. */
export function normalizeKey(pasted: string, baseUrl = ''): string {
  const key = apply('key', unwrap(pasted, 'key'));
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
  return apply('model', unwrap(pasted, "model's name"));
}
