import { denormalize, type ElementType, type GltfData, WIDTHS } from './gltf-data.ts';
import { damaged, type Gltf, type GltfPrimitive, itemOf } from './gltf-schema.ts';

/** A primitive's triangles in its mesh's own frame. */
export interface Geometry {
  positions: Float64Array;
  indices: Uint32Array;
  normals?: Float64Array;
  uvs?: Float64Array;
  /** Sets of four joints and four weights for each vertex. */
  influences: { joints: Float64Array; weights: Float64Array }[];
}

const TRIANGLES = 4;
const STRIP = 5;
const FAN = 6;

/** A primitive's size, from the file's description alone. Points and lines have none. */
export function sizeOf(
  gltf: Gltf,
  { attributes, indices, mode }: GltfPrimitive,
): { triangles: number; vertices: number } {
  if (attributes.POSITION === undefined || mode < TRIANGLES || mode > FAN) return { triangles: 0, vertices: 0 };
  const corners = itemOf(gltf, 'accessors', indices ?? attributes.POSITION).count;
  const triangles = mode === TRIANGLES ? Math.floor(corners / 3) : Math.max(0, corners - 2);
  return { triangles, vertices: itemOf(gltf, 'accessors', attributes.POSITION).count };
}

function toTriangles(corners: Uint32Array, mode: number): Uint32Array {
  if (mode === TRIANGLES) return corners.subarray(0, corners.length - (corners.length % 3));
  const triangles: number[] = [];
  for (let at = 0; at + 2 < corners.length; at++) {
    const swap = mode === STRIP ? at % 2 : 0;
    const [a, b, c] = [corners[mode === STRIP ? at : 0], corners[at + 1 + swap], corners[at + 2 - swap]];
    if (a !== b && b !== c && c !== a) triangles.push(a, b, c);
  }
  return Uint32Array.from(triangles);
}

/** Reads a primitive with its morph targets at `morphWeights`, and with texture coordinates from set `uvSet`. */
export async function readGeometry(
  data: GltfData,
  primitive: GltfPrimitive,
  { morphWeights, uvSet, place }: { morphWeights: number[]; uvSet: number; place: string },
): Promise<Geometry> {
  const packed = primitive.extensions?.KHR_draco_mesh_compression;
  const unpacked =
    packed &&
    (await (await import('./draco.ts')).decodeDraco(await data.view(packed.bufferView), packed.attributes, place));
  const stored = async (name: string, type: ElementType): Promise<Float64Array | undefined> => {
    const index = primitive.attributes[name];
    if (index === undefined) return undefined;
    const values = unpacked?.attributes.get(name);
    return values ? denormalize(values, itemOf(data.gltf, 'accessors', index)) : data.accessor(index, type);
  };

  const positions = (await stored('POSITION', 'VEC3')) as Float64Array;
  const vertices = Math.floor(positions.length / 3);
  const fitted = (name: string, type: ElementType, values?: Float64Array): Float64Array | undefined => {
    if (!values || values.length === vertices * WIDTHS[type]) return values;
    throw damaged(`${name} has ${values.length / WIDTHS[type]} elements for ${vertices} vertices`, place);
  };
  const attribute = async (name: string, type: ElementType) => fitted(name, type, await stored(name, type));
  fitted('POSITION', 'VEC3', positions);
  const normals = await attribute('NORMAL', 'VEC3');

  for (const [index, target] of primitive.targets.entries())
    for (const [name, values] of Object.entries({ POSITION: positions, NORMAL: normals })) {
      if (!morphWeights[index] || !values || target[name] === undefined) continue;
      fitted(`a morph target's ${name}`, 'VEC3', await data.accessor(target[name], 'VEC3'))?.forEach((change, at) => {
        values[at] += morphWeights[index] * change;
      });
    }

  const influences: Geometry['influences'] = [];
  for (let set = 0; ; set++) {
    const joints = await attribute(`JOINTS_${set}`, 'VEC4');
    const weights = await attribute(`WEIGHTS_${set}`, 'VEC4');
    if (!joints || !weights) break;
    influences.push({ joints, weights });
  }

  const listed =
    unpacked?.indices ??
    (primitive.indices === undefined ? undefined : await data.accessor(primitive.indices, 'SCALAR'));
  const stray = listed?.find((vertex) => !(vertex >= 0 && vertex < vertices));
  if (stray !== undefined) throw damaged(`a triangle uses vertex ${stray}, but there are ${vertices}`, place);
  const corners = listed ? new Uint32Array(listed) : new Uint32Array(vertices).map((_, vertex) => vertex);
  const indices = toTriangles(corners, unpacked ? TRIANGLES : primitive.mode);
  return { positions, indices, normals, uvs: await attribute(`TEXCOORD_${uvSet}`, 'VEC2'), influences };
}
