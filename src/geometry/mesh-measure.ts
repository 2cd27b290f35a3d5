import { median } from '../core/numbers.ts';
import type { TriangleMesh } from '../core/take.ts';
import { type Bounds, byAxis } from '../core/vector.ts';

export const triangleCount = (mesh: TriangleMesh): number => mesh.indices.length / 3;

export const longestSide = ({ min, max }: Bounds): number => Math.max(...byAxis((axis) => max[axis] - min[axis]));

/** The next corner of the same triangle, where a corner is 3 × the triangle, plus 0, 1 or 2. */
export const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

/** The box around some points. It is not finite if there are none, or if one of them is not. */
export function pointBounds(positions: Float32Array): Bounds {
  const bounds: Bounds = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  for (let axis = 0; axis < 3; axis++) {
    let min = Infinity;
    let max = -Infinity;
    for (let i = axis; i < positions.length; i += 3) {
      min = Math.min(min, positions[i]);
      max = Math.max(max, positions[i]);
    }
    bounds.min[axis] = min;
    bounds.max[axis] = max;
  }
  return bounds;
}

/** Puts in `out` the outward normal of the triangle a, b, c, with twice the triangle's area as its length. */
export function areaNormal(positions: Float32Array, a: number, b: number, c: number, out: Float64Array): void {
  const x = positions[3 * a];
  const y = positions[3 * a + 1];
  const z = positions[3 * a + 2];
  const ux = positions[3 * b] - x;
  const uy = positions[3 * b + 1] - y;
  const uz = positions[3 * b + 2] - z;
  const vx = positions[3 * c] - x;
  const vy = positions[3 * c + 1] - y;
  const vz = positions[3 * c + 2] - z;
  out[0] = uy * vz - uz * vy;
  out[1] = uz * vx - ux * vz;
  out[2] = ux * vy - uy * vx;
}

/** The squared distance between two entries of an array of x, y, z. */
export function squaredDistance(vectors: Float32Array, a: number, b: number): number {
  const x = vectors[3 * a] - vectors[3 * b];
  const y = vectors[3 * a + 1] - vectors[3 * b + 1];
  const z = vectors[3 * a + 2] - vectors[3 * b + 2];
  return x * x + y * y + z * z;
}

/** The volume that a closed mesh holds, as the flux of the field (0, y, 0) through it. */
export function enclosedVolume({ positions, indices }: TriangleMesh): number {
  const normal = new Float64Array(3);
  let sum = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const a = indices[i];
    const b = indices[i + 1];
    const c = indices[i + 2];
    areaNormal(positions, a, b, c, normal);
    sum += normal[1] * (positions[3 * a + 1] + positions[3 * b + 1] + positions[3 * c + 1]);
  }
  return sum / 6;
}

/** The median length of a sample of edges: about the grid spacing, for a mesh that comes from a grid. */
export function typicalEdge({ positions, indices }: TriangleMesh): number {
  const stride = 3 * Math.ceil(indices.length / 3000);
  const squares: number[] = [];
  for (let i = 0; i < indices.length; i += stride) squares.push(squaredDistance(positions, indices[i], indices[i + 1]));
  return Math.sqrt(median(squares));
}

/**
 * For each vertex, the walls of a box that it lies on: bit `2 × axis` for the low wall and the next for the high one.
 * A triangle lies on a wall, as part of a cap, if its vertices have a bit in common.
 */
export function wallMasks(positions: Float32Array, { min, max }: Bounds): Uint8Array {
  const masks = new Uint8Array(positions.length / 3);
  for (let axis = 0; axis < 3; axis++) {
    const rounding = 2 ** -22 * Math.max(Math.abs(min[axis]), Math.abs(max[axis]));
    const low = min[axis] + rounding;
    const high = max[axis] - rounding;
    for (let vertex = 0; vertex < masks.length; vertex++) {
      const value = positions[3 * vertex + axis];
      if (value <= low) masks[vertex] |= 1 << (2 * axis);
      else if (value >= high) masks[vertex] |= 2 << (2 * axis);
    }
  }
  return masks;
}
