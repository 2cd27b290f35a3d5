import type { Material, ModelPart, Prop } from '../../core/take.ts';
import { collapseFreely, collapseToGrid, samePlace, weld } from '../../geometry/decimate/collapse.ts';
import { gather } from '../../geometry/mesh-edit.ts';
import { longestSide, pointBounds, triangleCount } from '../../geometry/mesh-measure.ts';
import { type ShadedMesh, shade, unitNormals } from '../../geometry/normals.ts';
import { unitQuaternion } from './animation.ts';
import { GlbDocument } from './document.ts';
import { Materials } from './materials.ts';
import { addPrimitive } from './primitives.ts';
import { SharedArrays } from './shared-arrays.ts';

const PLAIN: Material = { name: 'plain', color: [0.6, 0.6, 0.6, 1], roughness: 0.7 };
/** Faces that meet at over 40° are creased. */
const CREASE_COSINE = 0.766;
/** A simplified part keeps at least this many triangles, which is what a box has. */
const FEWEST_TRIANGLES = 12;

/** Shades across the seams of a texture, where vertices are doubled, and then gives each side its own u, v back. */
function shadePart(part: ModelPart): ShadedMesh & ModelPart {
  const welded = samePlace(part.positions);
  const shaded = shade({ ...part, indices: part.indices.map((vertex) => welded[vertex]) }, { cosine: CREASE_COSINE });
  if (!part.uvs) return shaded;
  const vertices = new Map<string, number>();
  const corners: number[] = [];
  const indices = part.indices.map((vertex, corner) => {
    const key = `${vertex} ${shaded.indices[corner]}`;
    if (!vertices.has(key)) vertices.set(key, corners.push(corner) - 1);
    return vertices.get(key) as number;
  });
  const [originals, smoothed] = [part, shaded].map((mesh) => corners.map((corner) => mesh.indices[corner]));
  return {
    positions: gather(part.positions, 3, originals),
    normals: gather(shaded.normals, 3, smoothed),
    uvs: gather(part.uvs, 2, originals),
    indices,
  };
}

/** The same props, with normals for every part. */
export const shadeProps = (props: Prop[]): Prop[] =>
  props.map((prop) => ({
    ...prop,
    parts: prop.parts.map((part) => (part.normals ? part : { ...shadePart(part), material: part.material })),
  }));

/** Makes a function that stores a part, and returns its primitive. With `share`, equal arrays are stored once. */
function partStore(document: GlbDocument, materials: Materials, share: boolean) {
  const arrays = share ? new SharedArrays(document) : document;
  const ids = new Map<unknown, number>();
  const idOf = (array: unknown): number | undefined => ids.get(array) ?? ids.set(array, ids.size).get(array);
  // Parts that are made of the very same arrays are not even shaded or compared again.
  const shapes = new Map<string, { primitive: object; thickness: number }>();
  return (part: ModelPart): object => {
    const { texture, ...untextured } = part.material ?? PLAIN;
    const uvs = texture && part.uvs;
    const key = [part.positions, part.indices, part.normals, uvs].map(idOf).join();
    const known = share ? shapes.get(key) : undefined;
    const thickness = known?.thickness ?? longestSide(pointBounds(part.positions)) / 2;
    const material = materials.add(uvs ? { ...untextured, texture } : untextured, { thickness, doubleSided: true });
    if (known) return { ...known.primitive, material };
    const mesh = part.normals ? { ...part, uvs, normals: unitNormals(part.normals) } : shadePart({ ...part, uvs });
    const primitive = addPrimitive(arrays, mesh, material);
    shapes.set(key, { primitive, thickness });
    return primitive;
  };
}

/**
 * Adds a node for each prop, so that prop k is node k of a new document. No name starts with `reserved`. With
 * `share`, equal props have one mesh.
 */
export function addProps(
  document: GlbDocument,
  materials: Materials,
  props: Prop[],
  { share, reserved }: { share: boolean; reserved?: string },
): void {
  const addPart = partStore(document, materials, share);
  const meshes = new Map<string, number>();
  const taken = new Set<string>();
  for (const prop of props) {
    const stem = reserved && prop.name.startsWith(reserved) ? `prop_${prop.name}` : prop.name;
    let name = stem;
    for (let copy = 2; taken.has(name); copy++) name = `${stem}_${copy}`;
    taken.add(name);
    const primitives = prop.parts.filter(triangleCount).map(addPart);
    const key = JSON.stringify(primitives);
    if (primitives.length > 0 && !meshes.has(key)) meshes.set(key, document.add('meshes', { name, primitives }));
    document.add('nodes', {
      name,
      mesh: meshes.get(key),
      translation: prop.pose.position,
      rotation: unitQuaternion(prop.pose.rotation),
    });
  }
}

/** What the props add to a file. */
export function propBytes(props: Prop[], share: boolean): number {
  const document = new GlbDocument();
  const empty = document.bytes;
  addProps(document, new Materials(document), props, { share });
  return document.bytes - empty;
}

/** Keeps `share` of the triangles. Texture seams are kept if that count can be met without crossing them. */
function simplifyPart(part: ModelPart, share: number): ModelPart {
  const triangles = Math.max(FEWEST_TRIANGLES, Math.floor(share * triangleCount(part)));
  if (triangleCount(part) <= triangles) return part;
  const goal = { triangles, error: longestSide(pointBounds(part.positions)) };
  if (part.uvs && part.material?.texture) {
    const { mesh } = collapseFreely(part, goal);
    if (triangleCount(mesh) <= triangles)
      return { ...mesh, uvs: gather(part.uvs, 2, mesh.sources), material: part.material };
  }
  let { mesh } = collapseFreely(weld(part), goal);
  if (triangleCount(mesh) > triangles) mesh = collapseToGrid(mesh, triangles).mesh;
  return { positions: mesh.positions, indices: mesh.indices, material: part.material };
}

const withoutTexture = (part: ModelPart): ModelPart => ({ ...part, uvs: undefined });

/**
 * Makes the props smaller until they take at most `room` bytes, or cannot get smaller. Textures go if they would take
 * over half of the room; then triangles go.
 */
export function shrinkProps(props: Prop[], room: number, shared: boolean): Prop[] {
  const mapParts = (from: Prop[], change: (part: ModelPart) => ModelPart) =>
    from.map((prop) => ({ ...prop, parts: prop.parts.map(change) }));
  const images = new Set(props.flatMap(({ parts }) => parts.map(({ material }) => material?.texture?.bytes)));
  const imageBytes = [...images].reduce((sum, image) => sum + (image?.length ?? 0), 0);

  let smaller = imageBytes > room / 2 ? mapParts(props, withoutTexture) : props;
  for (
    let bytes = propBytes(smaller, shared), before = Infinity;
    bytes > room && bytes < before;
    bytes = propBytes(smaller, shared)
  ) {
    const share = (0.9 * room) / bytes;
    smaller = mapParts(smaller, (part) => simplifyPart(part, share));
    before = bytes;
  }
  return smaller;
}
