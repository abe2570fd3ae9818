/** ONNX Runtime, in whichever build the device needs. */

import type * as Ort from 'onnxruntime-web';

import type { OnnxModel } from '../onnx/graph';
import type { Device } from '../protocol';

export type Runtime = Pick<typeof Ort, 'InferenceSession' | 'Tensor'>;

export function int64(runtime: Runtime, values: number[]): Ort.Tensor {
  return new runtime.Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]);
}

/** `layers` is how many layers' caches should stay on a GPU between runs. */
export function openSession(runtime: Runtime, model: OnnxModel, device: Device, layers = 0) {
  const cache = Array.from({ length: layers }, (_, layer) =>
    ['key', 'value'].map((part) => [`present.${layer}.${part}`, 'gpu-buffer'] as const),
  );
  return runtime.InferenceSession.create(model.graph, {
    externalData: model.externalData,
    executionProviders: [device === 'gpu' ? 'webgpu' : 'wasm'],
    preferredOutputLocation: device === 'gpu' ? Object.fromEntries(cache.flat()) : undefined,
    logSeverityLevel: 3,
  });
}
