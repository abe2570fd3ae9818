/** The providers that a learner can choose, from the data file that Python also reads. */

import data from '../../../looplab/providers/presets.json';
import { isLoopback } from '../shared/addresses';

interface Rule {
  set?: Record<string, unknown>;
  models?: string;
  except_models?: string;
}

export interface Preset {
  id: string;
  name: string;
  where: 'hosted' | 'local' | 'custom';
  base_url: string;
  sites?: string[];
  key_page?: string;
  key_prefixes?: string[];
  model_prefix?: string;
  suggested_models?: string;
  advice?: string;
  start?: string;
  allow?: string;
  headers?: Record<string, string>;
  list_headers?: Record<string, string>;
  list_key_header?: string;
  rules?: Rule[];
}

export const PRESETS = data.presets as Preset[];

/** The preset with this id; any other id gets the custom one, which is last. */
export function presetNamed(id: string): Preset {
  return PRESETS.find((preset) => preset.id === id) ?? PRESETS[PRESETS.length - 1];
}

/** The `host[:port]` of an address. */
export function authorityOf(url: string): string {
  return url.split('/')[2] ?? '';
}

export function pathOf(url: string): string {
  return url.replace(/^[^/]*\/\/[^/]*/, '');
}

/** The preset that usually lives at this `host[:port]`, or the custom one. */
export function presetAt(authority: string): Preset {
  const usual = authority.replace(/^.+(?=:)/, (host) => (isLoopback(host) ? 'localhost' : host));
  return PRESETS.find((preset) => authorityOf(preset.base_url) === usual) ?? presetNamed('custom');
}

/** What to call the server in a sentence. */
export function providerName(endpoint: { preset: string; base_url: string }): string {
  const preset = presetNamed(endpoint.preset);
  return preset.where === 'custom' ? authorityOf(endpoint.base_url) : preset.name;
}
