import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);
const RUNTIMES = { cpu: 'ort-wasm-simd-threaded', gpu: 'ort-wasm-simd-threaded.asyncify' };

/** Writes the model's worker into `outdir`, with ONNX Runtime's two builds beside it. */
export function bundleTabModel(bundle, outdir) {
  fs.mkdirSync(outdir, { recursive: true });
  for (const [device, name] of Object.entries(RUNTIMES)) {
    // Some servers do not know that .mjs is JavaScript.
    for (const [from, to] of Object.entries({ mjs: 'js', wasm: 'wasm' })) {
      const target = path.join(outdir, `runtime-${device}.${to}`);
      fs.copyFileSync(require.resolve(`onnxruntime-web/${name}.${from}`), target);
    }
  }
  return bundle({
    entryPoints: ['src/tab-model/worker.ts'],
    outdir,
    splitting: true,
    conditions: ['onnxruntime-web-use-extern-wasm'],
    // XGrammar names these for when it runs in Node.
    external: ['module', 'url'],
    logOverride: { 'commonjs-variable-in-esm': 'silent', 'ignored-bare-import': 'error' },
  });
}
