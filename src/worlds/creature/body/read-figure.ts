import { badInput, type GambolError } from '../../../core/errors.ts';
import { most, sum, times } from '../../../core/numbers.ts';
import { INFLUENCES, type Rig, type RigSkin } from '../../../core/rig.ts';
import { NO_MOVE } from '../../../core/rotation.ts';
import { byAxis, cross, distance, length, subtract, type Vec3, vectorAt } from '../../../core/vector.ts';
import { areaOf, attach, type Bone, type Figure, lineOf, type SkinPoint } from './figure.ts';
import { joinBones, sharedAmong } from './join-bones.ts';

/** Vertices in one cell become one point. Cells are this share of the model's size, and finer where soles may be. */
const CELL = { coarse: 1 / 150, fine: 1 / 500, fineBelow: 0.08 };

export const noSkeleton = (): GambolError =>
  badInput('has no skeleton, so there is nothing to move. Rig the model, and export it with its bones and skin.');

/** A file with no skin may still be a jointed figure, whose parts are meshes that hang from one another. */
function boneNodes({ nodes, skin }: Rig): Set<number> {
  const above = (index: number): number[] => {
    const line: number[] = [];
    for (let node = index; node >= 0; node = nodes[node].parent) line.push(node);
    return line;
  };
  const joints = [...nodes.keys()].filter((index) => nodes[index].joint);
  if (joints.length > 0)
    return new Set(joints.map(above).flatMap((line) => line.slice(0, 1 + line.findLastIndex((at) => nodes[at].joint))));
  const meshes = new Set(skin.nodes.filter((_, slot) => slot % INFLUENCES === 0));
  const holders = new Set([...meshes].flatMap((mesh) => above(mesh).slice(1)));
  // A mesh under a node that has none of its own is that node's shape: the joint is at the node.
  const isShape = (mesh: number): boolean => nodes[mesh].parent >= 0 && !meshes.has(nodes[mesh].parent);
  return new Set(meshes.size >= 5 ? [...holders, ...[...meshes].filter((mesh) => !isShape(mesh))] : []);
}

function restPositions({ weights, anchors }: RigSkin): Float64Array {
  const positions = new Float64Array((3 * weights.length) / INFLUENCES);
  for (let slot = 0; slot < weights.length; slot++)
    for (let axis = 0; axis < 3; axis++)
      positions[3 * Math.floor(slot / INFLUENCES) + axis] += weights[slot] * anchors[3 * slot + axis];
  return positions;
}

/** Each vertex's share of the area of its triangles. */
function vertexAreas(indices: Uint32Array, at: (vertex: number) => Vec3, count: number): Float64Array {
  const areas = new Float64Array(count);
  for (let first = 0; first < indices.length; first += 3) {
    const corner = at(indices[first]);
    const area = length(cross(subtract(at(indices[first + 1]), corner), subtract(at(indices[first + 2]), corner))) / 6;
    for (let index = first; index < first + 3; index++) areas[indices[index]] += area;
  }
  return areas;
}

/** The nodes of a floor or a pedestal, whose skin is all beneath the rest. `vertices` has those that each node moves. */
function floorNodes(vertices: Map<number, number[]>, positions: Float64Array): number[] {
  const parts = [...vertices].map(([node, own]) => ({ node, ...rangeOf(own, positions, 1) }));
  parts.sort((a, b) => a.low - b.low);
  const [base, next] = parts;
  if (parts.length < 3) return [];
  const height = most(parts.map(({ high }) => high)) - next.low;
  const widthOf = (node: number): number => {
    const [x, z] = [0, 2].map((axis) => rangeOf(vertices.get(node) as number[], positions, axis));
    return Math.max(x.high - x.low, z.high - z.low);
  };
  return base.high < next.low + 0.02 * height && widthOf(base.node) > 2 * widthOf(next.node) ? [base.node] : [];
}

function rangeOf(vertices: number[], positions: Float64Array, axis: number): { low: number; high: number } {
  let [low, high] = [Infinity, -Infinity];
  for (const vertex of vertices) {
    low = Math.min(low, positions[3 * vertex + axis]);
    high = Math.max(high, positions[3 * vertex + axis]);
  }
  return { low, high };
}

/** `movers` gives the bone that moves each node. Meshes that no bone moves are scenery, and are left out. */
function readPoints(skin: RigSkin, movers: (Bone | undefined)[]): SkinPoint[] {
  const positions = restPositions(skin);
  const at = (vertex: number): Vec3 => vectorAt(positions, vertex);
  const areas = vertexAreas(skin.indices, at, positions.length / 3);
  const byNode = new Map<number, number[]>();
  for (const vertex of areas.keys()) {
    const node = skin.nodes[INFLUENCES * vertex];
    if (!(areas[vertex] > 0 && movers[node])) continue;
    if (!byNode.has(node)) byNode.set(node, []);
    byNode.get(node)?.push(vertex);
  }
  for (const node of floorNodes(byNode, positions)) byNode.delete(node);
  const vertices = [...byNode.values()].flat();
  const ranges = times(3, (axis) => rangeOf(vertices, positions, axis));
  const size = ranges.map(({ low, high }) => high - low);
  const span = Math.min(most(size), 3 * size[1]);

  const cells = new Map<string, { vertex: number; area: number }>();
  for (const vertex of vertices) {
    const [x, y, z] = at(vertex);
    const fine = y < ranges[1].low + CELL.fineBelow * size[1];
    const side = span * (fine ? CELL.fine : CELL.coarse);
    const key = `${skin.nodes[INFLUENCES * vertex]} ${fine} ${Math.round(x / side)} ${Math.round(y / side)} ${Math.round(z / side)}`;
    const cell = cells.get(key) ?? { vertex, area: 0 };
    if (y < positions[3 * cell.vertex + 1]) cell.vertex = vertex;
    cell.area += areas[vertex];
    cells.set(key, cell);
  }
  return [...cells.values()].map(({ vertex, area }) => ({
    position: at(vertex),
    area,
    influences: times(INFLUENCES, (rank) => INFLUENCES * vertex + rank).flatMap((slot) => {
      const bone = movers[skin.nodes[slot]];
      const anchor = vectorAt(skin.anchors, slot);
      return bone && skin.weights[slot] > 0 ? { bone, weight: skin.weights[slot], anchor } : [];
    }),
  }));
}

/** The bones above the body that have a few weights by mistake: their skin is slight, and scattered far from them. */
function strayRoots(bones: Bone[], points: SkinPoint[]): Set<Bone> {
  const shares = new Map(bones.map((bone) => [bone, [] as { area: number; reach: number }[]]));
  for (const { position, area, influences } of points)
    for (const { bone, weight } of influences)
      shares.get(bone)?.push({ area: area * weight, reach: distance(position, bone.pivot) });
  const total = areaOf(points);
  const isSlight = (own: { area: number; reach: number }[]): boolean => {
    const area = sum(own.map(({ area }) => area));
    const spread = sum(own.map(({ area, reach }) => area * reach * reach));
    return area < 0.02 * total && spread >= area * Math.max(3 * area, 0.02 * total);
  };
  const slight = new Set(bones.filter((bone) => isSlight(shares.get(bone) ?? [])));
  return new Set(bones.filter((bone) => lineOf(bone).every((above) => slight.has(above)) && bone.children.length > 0));
}

/** The figure of a rig, in the file's coordinates. Bones that move no skin and join none that do are left out. */
export function readFigure(rig: Rig): Figure {
  const { nodes } = rig;
  const byNode = new Map<number, Bone>();
  const chosen = [...boneNodes(rig)].sort((a, b) => a - b);
  for (const node of chosen) {
    const { name, matrix } = nodes[node];
    const label = name && chosen.every((other) => other === node || nodes[other].name !== name) ? name : node;
    const pivot = byAxis((axis) => matrix[12 + axis]);
    byNode.set(node, { node, label, name, children: [], pivot, move: NO_MOVE, points: [] });
  }
  const moverOf = (node: number): Bone | undefined => {
    let above = node;
    while (above >= 0 && !byNode.has(above)) above = nodes[above].parent;
    return byNode.get(above);
  };
  const bones = [...byNode.values()];
  for (const bone of bones) attach(bone, moverOf(nodes[bone.node].parent));
  const all = readPoints(rig.skin, times(nodes.length, moverOf));
  const stray = strayRoots(bones, all);
  const inBody = new Set(bones.filter((bone) => !stray.has(bone)));
  const points = all.filter(({ influences }) => !stray.has(influences[0].bone));
  for (const point of points) {
    point.influences = sharedAmong(inBody, point.influences);
    point.influences[0].bone.points.push(point);
  }
  const root = points.length > 0 ? joinBones(bones, points) : undefined;
  if (!root?.children.length) throw noSkeleton();
  return { root, points };
}
