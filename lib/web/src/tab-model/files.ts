/** A model's files, wherever they are kept. */

import { ModelError } from './protocol';

export interface ModelFile {
  size: number;
  read(from: number, to: number): Promise<Uint8Array<ArrayBuffer>>;
}

/** By their path in the model's folder. */
export type ModelFiles = Record<string, ModelFile>;

export function fromBlob(blob: Blob): ModelFile {
  const read = async (from: number, to: number) =>
    new Uint8Array(await blob.slice(from, to).arrayBuffer());
  return { size: blob.size, read };
}

export async function readText(file: ModelFile | undefined): Promise<string | undefined> {
  return file && new TextDecoder().decode(await file.read(0, file.size));
}

/** A file that is absent counts as an empty object. */
export async function readJson<T>(files: ModelFiles, path: string): Promise<T> {
  const text = (await readText(files[path])) ?? '{}';
  try {
    return JSON.parse(text) as T;
  } catch {
    throw new ModelError('model_unusable', `The model's ${path} is not valid JSON.`);
  }
}
