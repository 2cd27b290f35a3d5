// The stages of a distance field work in lattice units: node (i, j, k) lies at (i, j, k), and x runs fastest.
import type { Bounds, Vec3 } from '../../core/vector.ts';

/** Nine coordinates for each triangle: x, y and z of each corner in turn. */
export type Triangles = Float64Array;

export const nodeCount = (counts: Vec3): number => counts[0] * counts[1] * counts[2];

export const stridesOf = (counts: Vec3): Vec3 => [1, counts[0], counts[0] * counts[1]];

export function joinTriangles(lists: Triangles[]): Triangles {
  const joined = new Float64Array(lists.reduce((sum, list) => sum + list.length, 0));
  let at = 0;
  for (const list of lists) {
    joined.set(list, at);
    at += list.length;
  }
  return joined;
}

/** The box around points given as x, y, z each. */
export function boundsOf(points: Float64Array): Bounds {
  const min: Vec3 = [Infinity, Infinity, Infinity];
  const max: Vec3 = [-Infinity, -Infinity, -Infinity];
  for (let at = 0; at < points.length; at += 3)
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], points[at + axis]);
      max[axis] = Math.max(max[axis], points[at + axis]);
    }
  return { min, max };
}

/** The normal, as long as the area, of the triangle whose corners start at offsets `a`, `b` and `c` of `points`. */
export function areaVector(points: Float64Array, a: number, b: number, c: number): Vec3 {
  const ux = points[b] - points[a];
  const uy = points[b + 1] - points[a + 1];
  const uz = points[b + 2] - points[a + 2];
  const vx = points[c] - points[a];
  const vy = points[c + 1] - points[a + 1];
  const vz = points[c + 2] - points[a + 2];
  return [(uy * vz - uz * vy) / 2, (uz * vx - ux * vz) / 2, (ux * vy - uy * vx) / 2];
}

/** The lowest node of the cell that holds a point, or -1 if the point is off the lattice. */
export function cellAt(counts: Vec3, x: number, y: number, z: number): number {
  if (!(x >= 0 && y >= 0 && z >= 0 && x < counts[0] - 1 && y < counts[1] - 1 && z < counts[2] - 1)) return -1;
  return (x | 0) + counts[0] * ((y | 0) + counts[1] * (z | 0));
}

/** How many of a cell's eight corners are marked with a 1. */
export function markedCorners(marks: Uint8Array, counts: Vec3, cell: number): number {
  const row = counts[0];
  const far = cell + row * counts[1];
  const near = marks[cell] + marks[cell + 1] + marks[cell + row] + marks[cell + row + 1];
  return near + marks[far] + marks[far + 1] + marks[far + row] + marks[far + row + 1];
}
