/** The service worker of a learner who keeps no offline copy. */

import { passOnInput } from './input';

declare const self: ServiceWorkerGlobalScope;

interface InstallEvent extends ExtendableEvent {
  addRoutes?: (route: object) => Promise<void>;
}

passOnInput();
self.addEventListener('install', (event: InstallEvent) => {
  // Where the browser has static routes, no download waits for this worker to wake.
  void event.addRoutes?.({ condition: { requestMethod: 'GET' }, source: 'network' });
  void self.skipWaiting();
});
