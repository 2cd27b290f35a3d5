import type { GltfData } from './gltf-data.ts';
import { damaged, type Gltf, type GltfNode, itemOf } from './gltf-schema.ts';
import { compose, IDENTITY, type Matrix, multiply } from './matrix.ts';

/** The node tree of a glTF file, at rest. */
export interface Hierarchy {
  /** For each node, the transform from its frame to the file's. */
  matrices: Matrix[];
  /** The nodes that a viewer shows, parents first. */
  shown: number[];
}

export function readHierarchy(gltf: Gltf): Hierarchy {
  const parents = new Map<number, number>();
  gltf.nodes.forEach(({ children }, parent) => {
    for (const child of children) {
      itemOf(gltf, 'nodes', child);
      if ((parents.get(child) ?? parent) !== parent) throw damaged('has two parents', `nodes[${child}]`);
      parents.set(child, parent);
    }
  });
  const roots = [...gltf.nodes.keys()].filter((index) => !parents.has(index));

  const matrices: Matrix[] = [];
  const placed = new Set(roots);
  for (const index of placed) {
    const { matrix, translation, rotation, scale, children } = gltf.nodes[index];
    const parent = parents.get(index);
    const local = matrix ?? compose(translation, rotation, scale);
    matrices[index] = parent === undefined ? local : multiply(matrices[parent], local);
    for (const child of children) placed.add(child);
  }
  const looped = gltf.nodes.findIndex((_, index) => !placed.has(index));
  if (looped >= 0) throw damaged('its parents form a loop', `nodes[${looped}]`);

  const shown = new Set(gltf.scenes.length > 0 ? itemOf(gltf, 'scenes', gltf.scene ?? 0).nodes : roots);
  const isVisible = (index: number): boolean =>
    itemOf(gltf, 'nodes', index).extensions?.KHR_node_visibility?.visible ?? true;
  for (const index of shown) if (isVisible(index)) for (const child of gltf.nodes[index].children) shown.add(child);
  return { matrices, shown: [...shown].filter(isVisible) };
}

/** For each joint of a skin, the transform from the mesh's frame to the file's. */
export async function jointMatrices(data: GltfData, skin: number, { matrices }: Hierarchy): Promise<Matrix[]> {
  const { joints, inverseBindMatrices } = itemOf(data.gltf, 'skins', skin);
  const binds = inverseBindMatrices === undefined ? undefined : await data.accessor(inverseBindMatrices, 'MAT4');
  if (binds && binds.length < 16 * joints.length) throw damaged('has more joints than bind matrices', `skins[${skin}]`);
  return joints.map((joint, at) => {
    itemOf(data.gltf, 'nodes', joint);
    return multiply(matrices[joint], binds?.subarray(16 * at, 16 * at + 16) ?? IDENTITY);
  });
}

/** How many copies of its mesh a node shows. */
export function instanceCount(gltf: Gltf, node: GltfNode): number {
  const accessors = Object.values(node.extensions?.EXT_mesh_gpu_instancing?.attributes ?? {});
  return accessors.length === 0 ? 1 : itemOf(gltf, 'accessors', accessors[0]).count;
}

/** Where each of those copies is, given the node's own transform. */
export async function instanceMatrices(data: GltfData, node: GltfNode, matrix: Matrix): Promise<Matrix[]> {
  const attributes = node.extensions?.EXT_mesh_gpu_instancing?.attributes;
  if (!attributes) return [matrix];
  const column = async (name: string, fallback: number[]): Promise<(instance: number) => ArrayLike<number>> => {
    if (attributes[name] === undefined) return () => fallback;
    const width = fallback.length;
    const values = await data.accessor(attributes[name], width === 4 ? 'VEC4' : 'VEC3');
    if (values.length < width * instanceCount(data.gltf, node))
      throw damaged('has too few elements for its instances', `accessors[${attributes[name]}]`);
    return (instance) => values.subarray(width * instance, width * (instance + 1));
  };
  const translation = await column('TRANSLATION', [0, 0, 0]);
  const rotation = await column('ROTATION', [0, 0, 0, 1]);
  const scale = await column('SCALE', [1, 1, 1]);
  return Array.from({ length: instanceCount(data.gltf, node) }, (_, instance) =>
    multiply(matrix, compose(translation(instance), rotation(instance), scale(instance))),
  );
}
