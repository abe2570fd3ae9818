// Starts the site's own Python, and passes it the page's requests.

import { loadPyodide } from './python.js';

// Playwright relays all that is logged, so a loop that logs would hold up other students.
for (const name of Object.keys(console)) console[name] = () => {};

const lastLine = (error) => String(error?.message ?? error).trim().split('\n').at(-1);

const marker = loadPyodide().then(async (python) => {
  python._api.on_fatal = (error) => self.postMessage({ crash: lastLine(error) });
  python.FS.writeFile('/tmp/looplab_marker.py', await (await fetch('marker.py')).text());
  return python.runPython('import runpy; runpy.run_path("/tmp/looplab_marker.py")["answer"]');
});

self.onmessage = async ({ data, ports: [port] }) => {
  try {
    port.postMessage({ reply: await (await marker)(data) });
  } catch (error) {
    port.postMessage({ crash: lastLine(error) });
  }
};
