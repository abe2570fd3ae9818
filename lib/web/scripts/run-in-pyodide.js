// Usage: node scripts/run-in-pyodide.js PYTHON_TREE WORK SCRIPT
// Runs a Python script in Pyodide, so that what it compiles suits the browser's Python.
// PYTHON_TREE stands in for the standard library's folder, and WORK is mounted at /exchange.

import fs from 'node:fs';
import path from 'node:path';

import { loadPyodide } from 'pyodide';

const [tree, work, script] = process.argv.slice(2);

const emptyZip = path.join(work, 'empty.zip');
fs.writeFileSync(emptyZip, Buffer.from('PK\x05\x06'.padEnd(22, '\0'), 'latin1'));

const pyodide = await loadPyodide({
  stdLibURL: emptyZip,
  // Column numbers are a large part of bytecode, and only underline words in these files' frames.
  env: { PYTHONPATH: '/lib/python3.14', PYTHONHASHSEED: '0', PYTHONNODEBUGRANGES: '1' },
  async fsInit(FS, { sitePackages }) {
    FS.mount(FS.filesystems.NODEFS, { root: tree }, path.posix.dirname(sitePackages));
    FS.mkdir('/exchange');
    FS.mount(FS.filesystems.NODEFS, { root: work }, '/exchange');
  },
});

try {
  await pyodide.runPythonAsync(fs.readFileSync(script, 'utf8'));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
process.exit(0);
