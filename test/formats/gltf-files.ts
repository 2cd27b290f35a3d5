// Small glTF files, written field by field so that a test can bend any rule.

type Numbers = Float32Array | Uint16Array | Int16Array | Uint8Array;

const COMPONENT_TYPES = { Float32Array: 5126, Uint16Array: 5123, Int16Array: 5122, Uint8Array: 5121 };
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

const padded = (bytes: Uint8Array, fill = 0) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);
const words = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);

export class Draft {
  // biome-ignore lint/suspicious/noExplicitAny: tests put anything anywhere.
  json: any = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: {} }] }],
    accessors: [],
    bufferViews: [],
  };
  binary = Buffer.alloc(0);

  get primitive() {
    return this.json.meshes[0].primitives[0];
  }

  view(values: Numbers): number {
    const view = { buffer: 0, byteOffset: this.binary.length, byteLength: values.byteLength };
    this.binary = Buffer.concat([this.binary, padded(new Uint8Array(values.buffer))]);
    return this.json.bufferViews.push(view) - 1;
  }

  accessor(type: keyof typeof WIDTHS, numbers: Numbers | number[], fields = {}): number {
    const values = Array.isArray(numbers) ? Float32Array.from(numbers) : numbers;
    const componentType = COMPONENT_TYPES[values.constructor.name];
    const count = values.length / WIDTHS[type];
    return this.json.accessors.push({ bufferView: this.view(values), componentType, count, type, ...fields }) - 1;
  }
}

export const CORNERS = [0, 0, 0, 1, 0, 0, 0, 1, 0];

/** One triangle that faces +Z, after `change`. */
export function triangle(change?: (draft: Draft) => unknown): Draft {
  const draft = new Draft();
  draft.primitive.attributes.POSITION = draft.accessor('VEC3', CORNERS);
  change?.(draft);
  return draft;
}

export function toGlb({ json, binary }: Draft, padding = 0x20): Buffer {
  const text = padded(Buffer.from(JSON.stringify({ buffers: [{ byteLength: binary.length }], ...json })), padding);
  const header = words(0x46546c67, 2, 28 + text.length + binary.length, text.length, 0x4e4f534a);
  return Buffer.concat([header, text, words(binary.length, 0x004e4942), binary]);
}

export const dataUri = (bytes: Uint8Array) =>
  `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;

export const toGltf = ({ json, binary }: Draft, uri = dataUri(binary)): string =>
  JSON.stringify({ ...json, buffers: [{ byteLength: binary.length, uri }] }, null, 2);
