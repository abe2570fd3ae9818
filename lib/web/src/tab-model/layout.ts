/** Which files of a model's folder are needed. The folder is laid out as on Hugging Face. */

import { type Device, ModelError } from './protocol';

const REQUIRED = ['config.json', 'tokenizer.json', 'tokenizer_config.json'];
const OPTIONAL = ['generation_config.json', 'chat_template.jinja'];
const EIGHT_BITS = ['_int8', '_quantized', '_uint8'];
const EXPORTS = { cpu: [...EIGHT_BITS, '', '_q4'], gpu: ['_q4', ...EIGHT_BITS, ''] };

/** An ONNX export and its data files if there is one, else the .safetensors files. */
export function weightFiles(paths: string[], device: Device): string[] {
  const exported = EXPORTS[device]
    .map((ending) => `onnx/model${ending}.onnx`)
    .find((path) => paths.includes(path));
  if (exported) return paths.filter((path) => path.startsWith(exported)).sort();
  return paths.filter((path) => /^model(-\d+-of-\d+)?\.safetensors$/.test(path)).sort();
}

/** 8-bit exports use operators that WebGPU lacks. */
export function deviceFor(paths: string[], wanted: Device): Device {
  return /(_q4\.onnx|\.safetensors)$/.test(weightFiles(paths, wanted)[0]) ? wanted : 'cpu';
}

export function neededFiles(paths: string[], device: Device): string[] {
  const weights = weightFiles(paths, device);
  const missing = REQUIRED.filter((path) => !paths.includes(path));
  if (weights.length === 0) missing.push('model.safetensors or onnx/model_int8.onnx');
  if (missing.length > 0) {
    throw new ModelError('model_unusable', `The folder has no ${missing.join(', and no ')}.`);
  }
  return [...REQUIRED, ...OPTIONAL.filter((path) => paths.includes(path)), ...weights];
}
