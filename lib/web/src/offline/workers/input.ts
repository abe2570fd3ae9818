/** Python's `input()` blocks on a request. This holds it until the notebook's page has answered. */

import { inputChannel } from '../protocol';

declare const self: ServiceWorkerGlobalScope;

const ADDRESS = new URL('app/api/stdin/kernel', self.registration.scope).href;

async function askPage(request: Request): Promise<Response> {
  const asked = (await request.json()) as { browsingContextId: string; data: unknown };
  const channel = inputChannel(asked.browsingContextId);
  const reply = await new Promise<MessageEvent>((resolve) => {
    channel.onmessage = resolve;
    channel.postMessage(asked.data);
  });
  channel.close();
  return Response.json(reply.data);
}

export function passOnInput(): void {
  self.addEventListener('fetch', (event) => {
    if (event.request.url === ADDRESS) event.respondWith(askPage(event.request));
  });
  // A page's message keeps the worker from being stopped as idle, but only if it is listened for.
  self.addEventListener('message', () => undefined);
  self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));
}
