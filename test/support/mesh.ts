// Plain measures of triangle meshes, and meshes to measure. None of this shares code with the product.
import type { TriangleMesh } from '../../src/core/take.ts';
import type { Vec3 } from '../../src/core/vector.ts';

type Mesh = { positions: ArrayLike<number>; indices: ArrayLike<number> };

export const vertexOf = (values: ArrayLike<number>, vertex: number): Vec3 => [
  values[3 * vertex],
  values[3 * vertex + 1],
  values[3 * vertex + 2],
];

export function* trianglesOf({ positions, indices }: Mesh): Iterable<Vec3[]> {
  for (let i = 0; i < indices.length; i += 3) yield [0, 1, 2].map((k) => vertexOf(positions, indices[i + k]));
}

/** The volume, summed over the cones from the origin to each triangle, and its first moment. */
export function momentsOf({ positions: p, indices }: Mesh): { volume: number; moment: Vec3 } {
  const moment: Vec3 = [0, 0, 0];
  let volume = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const a = 3 * indices[i];
    const b = 3 * indices[i + 1];
    const c = 3 * indices[i + 2];
    const sixCones =
      p[a] * (p[b + 1] * p[c + 2] - p[b + 2] * p[c + 1]) +
      p[a + 1] * (p[b + 2] * p[c] - p[b] * p[c + 2]) +
      p[a + 2] * (p[b] * p[c + 1] - p[b + 1] * p[c]);
    volume += sixCones;
    for (let axis = 0; axis < 3; axis++) moment[axis] += (sixCones * (p[a + axis] + p[b + axis] + p[c + axis])) / 24;
  }
  return { volume: volume / 6, moment };
}

/** Positive for a closed mesh that faces outward. */
export const volumeOf = (mesh: Mesh): number => momentsOf(mesh).volume;

/** How many edges lack a twin that runs the other way. Vertices are matched by position. */
export function openEdgesOf({ positions: p, indices }: Mesh): number {
  const count = p.length / 3;
  const compare = (a: number, b: number): number =>
    p[3 * a] - p[3 * b] || p[3 * a + 1] - p[3 * b + 1] || p[3 * a + 2] - p[3 * b + 2];
  const order = Array.from({ length: count }, (_, vertex) => vertex).sort(compare);
  const welded = new Uint32Array(count);
  for (const [at, vertex] of order.entries())
    welded[vertex] = at > 0 && compare(order[at - 1], vertex) === 0 ? welded[order[at - 1]] : vertex;
  const balances = new Map<number, number>();
  for (let i = 0; i < indices.length; i++) {
    const from = welded[indices[i]];
    const to = welded[indices[i % 3 === 2 ? i - 2 : i + 1]];
    const key = Math.min(from, to) * count + Math.max(from, to);
    balances.set(key, (balances.get(key) ?? 0) + Math.sign(to - from));
  }
  return [...balances.values()].filter((balance) => balance !== 0).length;
}

export function boundsOf({ positions }: Mesh): { min: Vec3; max: Vec3 } {
  const min: Vec3 = [Infinity, Infinity, Infinity];
  const max: Vec3 = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < positions.length; i++) {
    min[i % 3] = Math.min(min[i % 3], positions[i]);
    max[i % 3] = Math.max(max[i % 3], positions[i]);
  }
  return { min, max };
}

/** The six tetrahedra around a cube's diagonal, all right-handed. Bit k of a corner is its step along axis k. */
const TETRAHEDRA = [
  [0, 1, 3, 7],
  [0, 3, 2, 7],
  [0, 2, 6, 7],
  [0, 6, 4, 7],
  [0, 4, 5, 7],
  [0, 5, 1, 7],
];
/** The even orders of a tetrahedron's corners, which keep it right-handed. */
const EVEN_ORDERS = '0123 0231 0312 1032 1203 1320 2013 2130 2301 3021 3102 3210'
  .split(' ')
  .map((order) => [...order].map(Number));

/**
 * The closed surface of the region where `field` is negative, in a tank from the origin to `size`, with flat caps on
 * the tank's walls. Marching tetrahedra, on `cells` cells along x.
 */
export function contour(field: (x: number, y: number, z: number) => number, size: Vec3, cells: number): TriangleMesh {
  const counts = size.map((side) => Math.max(1, Math.round((cells * side) / size[0])));
  const [nx, ny, nz] = counts.map((count) => count + 3);
  const gridOf = (node: number) => [
    (node % nx) - 1,
    (Math.floor(node / nx) % ny) - 1,
    Math.floor(node / (nx * ny)) - 1,
  ];
  const placeOf = (node: number) => gridOf(node).map((step, axis) => (step * size[axis]) / counts[axis]) as Vec3;
  // A layer of nodes beyond the walls is infinitely far outside, which puts the crossing on the wall's own node.
  const values = Float64Array.from({ length: nx * ny * nz }, (_, node) =>
    gridOf(node).some((step, axis) => step < 0 || step > counts[axis]) ? Infinity : field(...placeOf(node)),
  );

  const positions: number[] = [];
  const indices: number[] = [];
  const vertices = new Map<number, number>();
  const crossing = (inside: number, outside: number) => {
    const onWall = values[outside] === Infinity;
    const key = inside * values.length + (onWall ? inside : outside);
    if (!vertices.has(key)) {
      const share = onWall ? 0 : Math.min(0.99, Math.max(0.01, values[inside] / (values[inside] - values[outside])));
      const to = placeOf(outside);
      vertices.set(key, positions.push(...placeOf(inside).map((from, k) => from + share * (to[k] - from))) / 3 - 1);
    }
    return vertices.get(key) as number;
  };
  const emit = (...corners: number[]) => new Set(corners).size === 3 && indices.push(...corners);

  const offsets = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => (bits & 1) + nx * ((bits >> 1) & 1) + nx * ny * (bits >> 2));
  for (let node = 0; node + offsets[7] < values.length; node++) {
    if (offsets.every((offset) => values[node + offset] < 0 === values[node] < 0)) continue;
    for (const tetrahedron of TETRAHEDRA) {
      const nodes = tetrahedron.map((corner) => node + offsets[corner]);
      const wet = nodes.filter((corner) => values[corner] < 0).length;
      if (wet === 0 || wet === 4) continue;
      const order = EVEN_ORDERS.find((ks) => ks.every((k, place) => values[nodes[k]] < 0 === place < wet)) as number[];
      const [a, b, c, d] = order.map((k) => nodes[k]);
      if (wet === 1) emit(crossing(a, b), crossing(a, c), crossing(a, d));
      if (wet === 2) emit(crossing(a, c), crossing(a, d), crossing(b, d));
      if (wet === 2) emit(crossing(a, c), crossing(b, d), crossing(b, c));
      if (wet === 3) emit(crossing(a, d), crossing(b, d), crossing(c, d));
    }
  }
  return { positions: new Float32Array(positions), indices: new Uint32Array(indices) };
}

/** Appends an octahedron at each centre. */
export function withDroplets(mesh: TriangleMesh, centres: Vec3[], radius: number): TriangleMesh {
  const positions = [...mesh.positions];
  const indices = [...mesh.indices];
  const faces = [0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5];
  for (const centre of centres) {
    indices.push(...faces.map((corner) => corner + positions.length / 3));
    for (let tip = 0; tip < 6; tip++)
      positions.push(...centre.map((value, axis) => value + (axis === tip >> 1 ? (tip & 1 ? -radius : radius) : 0)));
  }
  return { positions: new Float32Array(positions), indices: new Uint32Array(indices) };
}
