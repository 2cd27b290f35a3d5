import type { DecoderModule } from 'draco3dgltf';
import { badInput } from '../../core/errors.ts';
import { damaged } from './gltf-schema.ts';
import { checkModelSize } from './resources.ts';

interface DracoMesh {
  indices: Float64Array;
  /** By the attribute's name in glTF. */
  attributes: Map<string, Float64Array>;
}

// The decoder is built for Node. Its name is kept from bundlers, which would fail on its imports of `fs` and `path`.
const DECODER_PACKAGE = 'draco3dgltf';
let loading: Promise<DecoderModule> | undefined;

async function loadDecoder(): Promise<DecoderModule> {
  const library = await import(/* @vite-ignore */ /* webpackIgnore: true */ DECODER_PACKAGE).catch(() => {
    throw badInput(
      'is compressed with Draco, which Gambol unpacks only in Node. Export it with meshopt or with no compression.',
    );
  });
  return library.default.createDecoderModule();
}

/** Unpacks a primitive. `ids` gives Draco's number for each attribute. */
export async function decodeDraco(bytes: Uint8Array, ids: Record<string, number>, place: string): Promise<DracoMesh> {
  loading ??= loadDecoder();
  const draco = await loading;
  const decoder = new draco.Decoder();
  const buffer = new draco.DecoderBuffer();
  const mesh = new draco.Mesh();
  const copyOut = (count: number, heap: 'HEAPU32' | 'HEAPF32', fill: (size: number, pointer: number) => void) => {
    const pointer = draco._malloc(4 * count);
    fill(4 * count, pointer);
    const values = new Float64Array(draco[heap].subarray(pointer / 4, pointer / 4 + count));
    draco._free(pointer);
    return values;
  };
  let aborted = false;
  const unpacks = (): boolean => {
    try {
      buffer.Init(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length), bytes.length);
      return decoder.DecodeBufferToMesh(buffer, mesh).ok();
    } catch {
      // A decoder that has aborted cannot be used again.
      aborted = true;
      loading = undefined;
      return false;
    }
  };

  try {
    if (!unpacks()) throw damaged('its Draco data cannot be unpacked', place);
    checkModelSize(mesh.num_faces(), mesh.num_points(), { place });
    const attributes = new Map<string, Float64Array>();
    for (const [name, id] of Object.entries(ids)) {
      const attribute = decoder.GetAttributeByUniqueId(mesh, id);
      if (!Reflect.get(attribute, 'ptr')) throw damaged(`its Draco data has no attribute ${id}`, place);
      const values = copyOut(mesh.num_points() * attribute.num_components(), 'HEAPF32', (size, pointer) =>
        decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco.DT_FLOAT32, size, pointer),
      );
      attributes.set(name, values);
    }
    const indices = copyOut(3 * mesh.num_faces(), 'HEAPU32', (size, pointer) =>
      decoder.GetTrianglesUInt32Array(mesh, size, pointer),
    );
    return { indices, attributes };
  } finally {
    if (!aborted) for (const object of [mesh, buffer, decoder]) draco.destroy(object);
  }
}
