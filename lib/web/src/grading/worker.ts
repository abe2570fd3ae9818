/** Starts the site's own Python for marking, and passes it the page's requests. */

interface Python {
  FS: { writeFile(path: string, text: string): void };
  runPython(code: string): unknown;
  /** Private. tests/browser/test_grading.py fails if a crash is no longer reported. */
  _api: { on_fatal: (error: unknown) => void };
}

// Playwright relays all that is logged, so a loop that logs would hold up other students.
for (const name of Object.keys(console)) Object.assign(console, { [name]: () => {} });

const lastLine = (error: unknown) =>
  String((error as Error | null)?.message ?? error)
    .trim()
    .split('\n')
    .at(-1);

async function startMarker(): Promise<(request: string) => Promise<string>> {
  // Served by looplab_site/grading/sandbox.py, as marker.py is.
  const address = new URL('python.js', location.href).href;
  const site = (await import(address)) as { loadPyodide(): Promise<Python> };
  const python = await site.loadPyodide();
  python._api.on_fatal = (error) => self.postMessage({ crash: lastLine(error) });
  python.FS.writeFile('/tmp/looplab_marker.py', await (await fetch('marker.py')).text());
  const start = 'import runpy; runpy.run_path("/tmp/looplab_marker.py")["answer"]';
  return python.runPython(start) as (request: string) => Promise<string>;
}

const marker = startMarker();

self.onmessage = async ({ data, ports: [port] }: MessageEvent<string>) => {
  try {
    port.postMessage({ reply: await (await marker)(data) });
  } catch (error) {
    port.postMessage({ crash: lastLine(error) });
  }
};
