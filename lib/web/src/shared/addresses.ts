/** Which host names mean this computer or its network. Python reads the same patterns. */

import { local_network, loopback } from '../../../looplab/http/addresses.json';

export function isLoopback(host: string): boolean {
  return new RegExp(loopback).test(host);
}

/** Whether the host is this computer, or on its own network. */
export function isLocal(host: string): boolean {
  return isLoopback(host) || new RegExp(local_network).test(host);
}
