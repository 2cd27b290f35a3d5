// A glTF file built in one pass. glTF-Transform would hold every array until the end; here only the JSON stays in
// memory, and the arrays go to a scratch file, because a GLB puts its JSON first.
import type { PendingFile, ScratchFile } from '../storage/storage.ts';

/** A GLB states its length in 32 bits. */
export const GLB_LIMIT = 2 ** 32 - 4;

const GLB = { magic: 0x46546c67, version: 2, jsonChunk: 0x4e4f534a, binaryChunk: 0x004e4942 };
/** The file's header, two chunk headers, the JSON's padding, and the buffer's entry in the JSON. */
const FRAMING_BYTES = 12 + 2 * 8 + 3 + 40;
const COPY_BYTES = 4 << 20;

const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };
const COMPONENTS = { uint16: 5123, uint32: 5125, float: 5126 };
const TARGETS = { vertices: 34962, indices: 34963 };

type List = 'accessors' | 'bufferViews' | 'extensionsUsed' | 'images' | 'materials' | 'meshes' | 'nodes' | 'textures';

export const padToFour = (bytes: number): number => 4 * Math.ceil(bytes / 4);

const encode = (json: unknown) => new TextEncoder().encode(JSON.stringify(json));

/** How many bytes a value takes in the JSON. */
export const jsonBytes = (json: unknown): number => encode(json).length;

function words(...values: number[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(4 * values.length));
  for (const [i, value] of values.entries()) view.setUint32(4 * i, value, true);
  return new Uint8Array(view.buffer);
}

function range(values: ArrayLike<number>, width: number): { min: number[]; max: number[] } {
  const min = new Array(width).fill(Infinity);
  const max = new Array(width).fill(-Infinity);
  for (let i = 0; i < values.length; i++) {
    min[i % width] = Math.min(min[i % width], values[i]);
    max[i % width] = Math.max(max[i % width], values[i]);
  }
  return { min, max };
}

export class GlbDocument {
  private readonly lists: Partial<Record<List, unknown[]>> = {};
  private queued: Uint8Array[] = [];
  private spooledBytes = 0;
  private binaryBytes = 0;
  private listBytes = 0;

  /** The size of the file so far, or a few bytes more, leaving out the fields that are given to `writeTo`. */
  get bytes(): number {
    return FRAMING_BYTES + this.listBytes + this.binaryBytes;
  }

  /** Appends to one of glTF's top-level lists, and returns the index. */
  add(list: List, item: unknown): number {
    if (!this.lists[list]) this.listBytes += jsonBytes({ [list]: [] });
    this.lists[list] ??= [];
    this.listBytes += jsonBytes(item) + 1;
    return this.lists[list].push(item) - 1;
  }

  count(list: List): number {
    return this.lists[list]?.length ?? 0;
  }

  useExtensions(names: string[]): void {
    for (const name of names) if (!this.lists.extensionsUsed?.includes(name)) this.add('extensionsUsed', name);
  }

  /** `data` must stay unchanged until the next `spool`. */
  addView(data: ArrayBufferView, target?: keyof typeof TARGETS): number {
    const { byteLength } = data;
    const byteOffset = this.binaryBytes;
    this.queued.push(new Uint8Array(data.buffer, data.byteOffset, byteLength));
    this.binaryBytes += padToFour(byteLength);
    return this.add('bufferViews', { buffer: 0, byteOffset, byteLength, target: target && TARGETS[target] });
  }

  /** glTF wants the range of positions and of key times, and a target for whatever goes to the GPU. */
  addAccessor(
    values: Float32Array | Uint32Array | Uint16Array,
    type: keyof typeof WIDTHS,
    { target, ranged }: { target?: keyof typeof TARGETS; ranged?: boolean } = {},
  ): number {
    const component = values instanceof Float32Array ? 'float' : values instanceof Uint32Array ? 'uint32' : 'uint16';
    return this.add('accessors', {
      bufferView: this.addView(values, target),
      componentType: COMPONENTS[component],
      count: values.length / WIDTHS[type],
      type,
      ...(ranged && range(values, WIDTHS[type])),
    });
  }

  /** Moves the arrays added since the last call out of memory. */
  async spool(scratch: ScratchFile): Promise<void> {
    const block = new Uint8Array(this.binaryBytes - this.spooledBytes);
    let at = 0;
    for (const bytes of this.queued) {
      block.set(bytes, at);
      at += padToFour(bytes.length);
    }
    await scratch.write(block, this.spooledBytes);
    this.spooledBytes = this.binaryBytes;
    this.queued = [];
  }

  /** Writes the whole GLB, with `fields` at the top level of its JSON, and returns its size. */
  async writeTo(file: PendingFile, scratch: ScratchFile, fields: object): Promise<number> {
    await this.spool(scratch);
    const json = encode({ ...fields, ...this.lists, buffers: [{ byteLength: this.binaryBytes }] });
    const padded = new Uint8Array(padToFour(json.length)).fill(' '.charCodeAt(0));
    padded.set(json);
    const size = 12 + 8 + padded.length + 8 + this.binaryBytes;
    await file.write(words(GLB.magic, GLB.version, size, padded.length, GLB.jsonChunk));
    await file.write(padded);
    await file.write(words(this.binaryBytes, GLB.binaryChunk));
    for (let at = 0; at < this.binaryBytes; at += COPY_BYTES)
      await file.write(await scratch.read(at, Math.min(COPY_BYTES, this.binaryBytes - at)));
    return size;
  }
}
