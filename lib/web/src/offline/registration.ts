/** The site's one service worker registration, which holds either of its two workers. */

import { siteRoot } from '../shared/site';
import {
  OFFLINE_WORKER,
  offlineName,
  PLAIN_WORKER,
  servesOffline,
  type ToWorker,
} from './protocol';

/** A registration with a wider scope belongs to another site on this origin. */
async function registrationAt(scope: URL): Promise<ServiceWorkerRegistration | undefined> {
  const found = await navigator.serviceWorker.getRegistration(scope);
  return found?.scope === scope.href ? found : undefined;
}

/** Undefined too where the browser allows no service worker. */
export function registration(): Promise<ServiceWorkerRegistration | undefined> {
  return registrationAt(siteRoot()).catch(() => undefined);
}

/** Whether this page came from the offline copy. */
export function isServedOffline(): boolean {
  return servesOffline(navigator.serviceWorker?.controller);
}

export function tell(worker: ServiceWorker | null | undefined, message: ToWorker): void {
  worker?.postMessage(message);
}

async function register(script: string): Promise<ServiceWorkerRegistration> {
  // Version 0.1 left JupyterLite's worker here, and the narrower scope would win for notebooks.
  await (await registrationAt(new URL('app/', siteRoot())))?.unregister();
  return navigator.serviceWorker.register(new URL(script, siteRoot()));
}

/** Registers the plain worker, unless the site has one. Says whether it has one now. */
export async function ensureServiceWorker(): Promise<boolean> {
  const ensured = (await registration()) ?? register(PLAIN_WORKER);
  return Promise.resolve(ensured).then(Boolean, () => false);
}

export function startOfflineCopy(): Promise<ServiceWorkerRegistration> {
  return register(OFFLINE_WORKER);
}

export async function removeOfflineCopy(): Promise<void> {
  await (await registration())?.unregister();
  await caches.delete(offlineName(siteRoot()));
}

/** A page never outlives the version of the offline copy that it came from. */
export function reloadOnNewVersion(): void {
  if (!isServedOffline()) return;
  navigator.serviceWorker.addEventListener('controllerchange', () => {
    if (isServedOffline()) location.reload();
  });
}

/** Asks a newer version that has arrived to take over. It will not while another tab is open. */
export async function switchToWaitingVersion(): Promise<void> {
  tell((await registration())?.waiting, 'take-over');
}
