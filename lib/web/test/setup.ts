// jsdom has a Uint8Array of its own, while fake-indexeddb gives back Node's. A browser has one.
globalThis.Uint8Array = new TextEncoder().encode().constructor as Uint8ArrayConstructor;
