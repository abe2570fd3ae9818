// Usage: node scripts/bundle.js OUT
// Writes OUT/assets (page scripts), OUT/boot (starting Python), OUT/workers (service workers),
// OUT/grading (`looplab grade`), OUT/extension (the JupyterLite extension) and OUT/licenses.json.
// `npm run lint` checks the types.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

import * as esbuild from 'esbuild';

import { licensesOf } from './licenses.js';
import { bundleTabModel } from './tab-model.js';
import { bundleSavedRun } from './saved-run.js';

const require = createRequire(import.meta.url);
const web = path.dirname(import.meta.dirname);
const out = path.resolve(process.argv[2]);
const target = ['chrome112', 'firefox117', 'safari16.5'];

/** A stylesheet that a script imports becomes its text, ready for a shadow root. */
const cssAsText = {
  name: 'css-as-text',
  setup(build) {
    build.onResolve({ filter: /\.css$/ }, ({ kind, path: file, resolveDir }) =>
      kind === 'import-statement' || kind === 'dynamic-import'
        ? { path: path.relative(web, path.resolve(resolveDir, file)), namespace: 'text' }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'text' }, async ({ path: file }) => {
      const { outputFiles } = await esbuild.build({
        entryPoints: [path.join(web, file)],
        bundle: true,
        minify: true,
        write: false,
        target,
        loader: { '.svg': 'dataurl', '.woff2': 'dataurl' },
      });
      return { contents: outputFiles[0].text, loader: 'text' };
    });
  },
};

function bundle(options) {
  return esbuild.build({
    absWorkingDir: web,
    bundle: true,
    minify: true,
    format: 'esm',
    metafile: true,
    target,
    loader: { '.svg': 'dataurl' },
    plugins: [cssAsText],
    logLevel: 'warning',
    ...options,
  });
}

function sources(pattern) {
  return fs
    .readdirSync(path.join(web, 'src'), { recursive: true })
    .map((file) => `./src/${file.replaceAll(path.sep, '/')}`)
    .filter((file) => pattern.test(file))
    .sort();
}

/** Writes an entry that lists the default exports of every file in src/jupyter/NAME/. */
function writeEntry(folder, name) {
  const files = sources(new RegExp(`^\\./src/jupyter/${name}/[^/]+\\.ts$`));
  const imports = files.map(
    (file, n) => `import part${n} from ${JSON.stringify(path.join(web, file))};\n`,
  );
  const entry = path.join(folder, `${name}.ts`);
  const parts = files.map((_, n) => `part${n}`);
  fs.writeFileSync(entry, `${imports.join('')}export default [${parts}].flat();\n`);
  return entry;
}

/** esbuild compiles the extension, then JupyterLab's builder links it to the app's packages. */
async function bundleExtension() {
  const stage = path.join(out, 'stage');
  fs.mkdirSync(stage, { recursive: true });
  const result = await bundle({
    entryPoints: [writeEntry(stage, 'plugins'), writeEntry(stage, 'renderers')],
    outdir: path.join(stage, 'lib'),
    splitting: true,
    external: ['@jupyter*', '@lumino/*', '@codemirror/*', '@lezer/*'],
  });
  const { name, version, license } = require('../package.json');
  const jupyterlab = {
    extension: true,
    mimeExtension: 'lib/renderers.js',
    outputDir: '../extension',
    rspackConfig: path.relative(stage, path.join(web, 'scripts/rspack.config.cjs')),
    sharedPackages: {
      '@jupyter-notebook/application': { bundled: false, singleton: true },
      '@jupyterlite/pyodide-kernel': { bundled: false, singleton: true },
      '@jupyterlite/services': { bundled: false, singleton: true },
    },
  };
  const manifest = { name, version, license, main: 'lib/plugins.js', jupyterlab };
  fs.writeFileSync(path.join(stage, 'package.json'), JSON.stringify(manifest));
  const modules = path.join(web, 'node_modules');
  const builder = path.join(modules, '@jupyter/builder/lib/build-labextension.js');
  const core = path.join(modules, '@jupyterlab/core-meta/core.package.json');
  execFileSync(process.execPath, [builder, '--core-package-file', core, stage], {
    cwd: web,
    stdio: 'inherit',
  });
  fs.rmSync(stage, { recursive: true });
  return result;
}

try {
  const results = await Promise.all([
    bundle({
      entryPoints: sources(/^\.\/src\/pages\/entries\/[^/]+\.(ts|css)$/),
      outdir: path.join(out, 'assets'),
      chunkNames: 'chunks/[name]-[hash]',
      splitting: true,
    }),
    bundle({
      entryPoints: ['src/boot/loader.ts'],
      outdir: path.join(out, 'boot'),
      external: ['node:*', 'ws'],
    }),
    bundle({ entryPoints: ['src/boot/early.ts'], outdir: path.join(out, 'boot'), format: 'iife' }),
    bundle({
      entryPoints: sources(/^\.\/src\/offline\/workers\/.+-worker\.ts$/),
      outdir: path.join(out, 'workers'),
      format: 'iife',
    }),
    bundle({ entryPoints: sources(/^\.\/src\/grading\//), outdir: path.join(out, 'grading') }),
    bundleTabModel(bundle, path.join(out, 'assets', 'tab-model')),
    bundleSavedRun(bundle, web, path.join(out, 'assets', 'saved-run.js')),
    bundleExtension(),
  ]);
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  fs.writeFileSync(path.join(out, 'licenses.json'), JSON.stringify(licensesOf(web, inputs)));
} catch (error) {
  // esbuild has already printed its own errors, with file and line.
  if (!error.errors) console.error(error.message);
  process.exit(1);
}
