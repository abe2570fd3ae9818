/** Builds an ONNX graph and writes it as a model file. Field numbers are those of onnx.proto. */

import { PbfWriter } from 'pbf';

export const FLOAT = 1;
export const UINT8 = 2;
export const INT8 = 3;
export const INT32 = 6;
export const INT64 = 7;

type Data = Float32Array | Uint8Array | Int8Array | BigInt64Array;
/** Whole numbers, or a float in an object, as JavaScript cannot tell 1 from 1.0. */
type Attributes = Record<string, number | number[] | { float: number }>;
type Shape = (number | string)[];

export interface OnnxModel {
  graph: Uint8Array;
  /** Large tensors stay outside the file, which may hold 2 GB at most. */
  externalData: { path: string; data: Uint8Array }[];
}

const MICROSOFT = 'com.microsoft';
const LARGEST_INLINE = 1024;

export class Graph {
  readonly #body = new PbfWriter();
  readonly #externalData: OnnxModel['externalData'] = [];
  #names = 0;

  input(name: string, type: number, shape: Shape): string {
    message(this.#body, 11, (pbf) => writeValueInfo(pbf, name, type, shape));
    return name;
  }

  output(name: string, type: number, shape: Shape): string {
    message(this.#body, 12, (pbf) => writeValueInfo(pbf, name, type, shape));
    return name;
  }

  constant(data: Data, shape = [data.length]): string {
    const name = this.name();
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    message(this.#body, 5, (pbf) => {
      for (const size of shape) pbf.writeVarintField(1, size);
      pbf.writeVarintField(2, typeOf(data));
      pbf.writeStringField(8, name);
      if (bytes.length <= LARGEST_INLINE) return pbf.writeBytesField(9, bytes);
      this.#externalData.push({ path: name, data: bytes });
      message(pbf, 13, (entry) => {
        entry.writeStringField(1, 'location');
        entry.writeStringField(2, name);
      });
      pbf.writeVarintField(14, 1);
    });
    return name;
  }

  scalar(value: number): string {
    return this.constant(Float32Array.of(value), []);
  }

  integers(...values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  /** Adds a node, and returns its first output. ONNX Runtime's own operators start with `ms.`. */
  op(type: string, inputs: string[], attributes: Attributes = {}, outputs = [this.name()]): string {
    message(this.#body, 1, (pbf) => {
      for (const input of inputs) pbf.writeStringField(1, input);
      for (const output of outputs) pbf.writeStringField(2, output);
      pbf.writeStringField(4, type.replace(/^ms\./, ''));
      for (const [name, value] of Object.entries(attributes)) {
        message(pbf, 5, (attribute) => writeAttribute(attribute, name, value));
      }
      if (type.startsWith('ms.')) pbf.writeStringField(7, MICROSOFT);
    });
    return outputs[0];
  }

  name(): string {
    return `t${this.#names++}`;
  }

  finish(): OnnxModel {
    this.#body.writeStringField(2, 'model');
    const model = new PbfWriter();
    model.writeVarintField(1, 9);
    model.writeBytesField(7, this.#body.finish());
    for (const [domain, version] of Object.entries({ '': 18, [MICROSOFT]: 1 })) {
      message(model, 8, (opset) => {
        opset.writeStringField(1, domain);
        opset.writeVarintField(2, version);
      });
    }
    return { graph: model.finish(), externalData: this.#externalData };
  }
}

function message(pbf: PbfWriter, field: number, write: (pbf: PbfWriter) => void): void {
  pbf.writeMessage(field, (_, inner) => write(inner), null);
}

function typeOf(data: Data): number {
  if (data instanceof Float32Array) return FLOAT;
  if (data instanceof BigInt64Array) return INT64;
  return data instanceof Int8Array ? INT8 : UINT8;
}

function writeAttribute(pbf: PbfWriter, name: string, value: Attributes[string]): void {
  pbf.writeStringField(1, name);
  if (typeof value === 'number') pbf.writeVarintField(3, value);
  else if (Array.isArray(value)) pbf.writePackedVarint(8, value);
  else pbf.writeFloatField(2, value.float);
  pbf.writeVarintField(20, typeof value === 'number' ? 2 : Array.isArray(value) ? 7 : 1);
}

function writeValueInfo(pbf: PbfWriter, name: string, type: number, shape: Shape): void {
  const writeSize = (dimension: PbfWriter, size: Shape[number]) =>
    typeof size === 'number'
      ? dimension.writeVarintField(1, size)
      : dimension.writeStringField(2, size);
  pbf.writeStringField(1, name);
  message(pbf, 2, () =>
    message(pbf, 1, () => {
      pbf.writeVarintField(1, type);
      message(pbf, 2, () => shape.forEach((size) => message(pbf, 1, () => writeSize(pbf, size))));
    }),
  );
}
