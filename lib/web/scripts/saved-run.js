import fs from 'node:fs';

import { licensesOf } from './licenses.js';

/** Writes the viewer as one script, for saved runs. It travels alone, so it holds its licences. */
export async function bundleSavedRun(bundle, web, outfile) {
  const result = await bundle({
    entryPoints: ['src/viewer/saved-page.ts'],
    outfile,
    format: 'iife',
    // A saved run has no Save button.
    external: ['./save'],
  });
  const { packages } = licensesOf(web, Object.keys(result.metafile.inputs));
  const notices = packages.map(({ name, extractedText }) => `${name}\n\n${extractedText}`);
  fs.appendFileSync(outfile, `/* Looplab, MIT licence. It includes:\n\n${notices.join('\n')}*/\n`);
  return result;
}
