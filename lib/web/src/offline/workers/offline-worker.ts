/**
 * Serves one version of the site from storage. Each version has its own worker, which installs only
 * when all its files have arrived with the right hashes, so two versions are never mixed.
 */

import { PrecacheController } from 'workbox-precaching';

import { offlineName, servesOffline, type Download, type ToWorker } from '../protocol';
import { passOnInput } from './input';

declare const self: ServiceWorkerGlobalScope;
/** Each file's hash and size, by its address. looplab_site/site/offline.py writes this. */
declare const LOOPLAB_FILES: Record<string, [integrity: string, size: number]>;

const NOT_IN_THIS_VERSION =
  'Your offline copy of the course has no such page. If it is new, open the home page while ' +
  'you are online.';
const OWN_FOLDERS = /^(app|assets|files|read)\//;

const root = new URL(self.registration.scope);
const reports = new BroadcastChannel(offlineName(root));
const entries = Object.entries(LOOPLAB_FILES).map(([name, [integrity, size]]) => ({
  url: new URL(name, root).href,
  revision: integrity,
  integrity,
  size,
}));
const sizes = new Map(entries.map(({ url, size }) => [url, size]));
const progress: Download = { done: 0, total: entries.reduce((sum, { size }) => sum + size, 0) };
let current = '';
let cancelled = false;

const precache = new PrecacheController({
  cacheName: offlineName(root),
  plugins: [
    {
      handlerWillStart({ request }) {
        current = request.url;
        return cancelled ? Promise.reject(new Error('Cancelled.')) : Promise.resolve();
      },
      handlerDidComplete({ request, response }) {
        if (response) progress.done += sizes.get(request.url) ?? 0;
        return Promise.resolve(reports.postMessage(progress));
      },
    },
  ],
});
precache.addToCacheList(entries);

/** A failed request does not say whether its hash was wrong, so the file is asked for again. */
async function describe(error: unknown): Promise<string> {
  if (error instanceof Error && error.name === 'QuotaExceededError') {
    return "This browser's storage is full.";
  }
  const name = current.slice(root.href.length);
  const response = await fetch(current, { cache: 'no-store' }).catch(() => undefined);
  if (!response) return `${name} could not be fetched.`;
  if (!response.ok) return `The server answered ${response.status} for ${name}.`;
  return `${name} did not arrive as this version of the course lists it.`;
}

async function install(event: ExtendableEvent): Promise<void> {
  try {
    await precache.install(event);
  } catch (error) {
    if (!cancelled) reports.postMessage({ ...progress, problem: await describe(error) });
    throw error;
  }
  // A first copy replaces no other, so it need not wait for open tabs to close.
  if (!servesOffline(self.registration.active)) await self.skipWaiting();
}

async function takeOverIfAlone(): Promise<void> {
  const windows = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  if (windows.filter(({ url }) => url.startsWith(root.href)).length < 2) await self.skipWaiting();
}

async function fromCopy(url: string, request: Request): Promise<Response> {
  return (await precache.matchPrecache(url)) ?? fetch(request);
}

passOnInput();
self.addEventListener('install', (event) => event.waitUntil(install(event)));
self.addEventListener('activate', (event) => void precache.activate(event));
self.addEventListener('message', (event) => {
  const message = event.data as ToWorker;
  if (message === 'cancel') cancelled = true;
  if (message === 'take-over') event.waitUntil(takeOverIfAlone());
});
self.addEventListener('fetch', (event) => {
  const { request } = event;
  const url = request.url.replace(/[?#].*/, '').replace(/\/$/, '/index.html');
  if (request.method !== 'GET' || !url.startsWith(root.href)) return;
  if (sizes.has(url)) {
    event.respondWith(fromCopy(url, request));
  } else if (OWN_FOLDERS.test(url.slice(root.href.length))) {
    event.respondWith(new Response(NOT_IN_THIS_VERSION, { status: 404 }));
  }
});
