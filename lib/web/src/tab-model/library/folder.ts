/** Reads a folder that the learner picked from disk as a model, before any of it is copied. */

import { fromBlob, readJson } from '../files';
import { neededFiles, weightFiles } from '../layout';
import { checkConvertible, type DecoderConfig } from '../onnx/decoder';
import { Tensors } from '../onnx/safetensors';
import { type Device, ModelError, type Offer } from '../protocol';

export async function readFolder(picked: File[], device: Device) {
  // The folder that was picked may be one above the model's own.
  const configs = picked.filter(({ name }) => name === 'config.json');
  const roots = configs.map((file) => file.webkitRelativePath.slice(0, -file.name.length));
  const [root = ''] = roots.sort((a, b) => a.length - b.length);
  if (roots.some((other) => !other.startsWith(root))) {
    throw new ModelError('model_unusable', 'The folder holds several models. Pick one of them.');
  }
  const files = Object.fromEntries(
    picked
      .filter((file) => file.webkitRelativePath.startsWith(root))
      .map((file) => [file.webkitRelativePath.slice(root.length), file]),
  );
  const readable = Object.fromEntries(
    Object.entries(files).map(([path, file]) => [path, fromBlob(file)]),
  );
  const config = await readJson<DecoderConfig & { architectures?: string[] }>(
    readable,
    'config.json',
  );
  const chats = config.architectures?.some((name) => name.endsWith('CausalLM')) ?? true;
  const paths = neededFiles(Object.keys(files), chats ? device : 'cpu');
  const weights = weightFiles(paths, device);
  if (weights[0].endsWith('.safetensors')) {
    checkConvertible(config);
    await Tensors.open(weights.map((path) => readable[path]));
  }
  const title = root.split('/').at(-2) ?? '';
  const offer: Offer = {
    name:
      title
        .toLowerCase()
        .replace(/[^a-z0-9._-]+/g, '-')
        .replace(/^-|-$/g, '') || 'model',
    title,
    kind: chats ? 'chat' : 'embedding',
    files: paths.map((path) => ({ path, size: files[path].size })),
  };
  return { offer, files };
}
