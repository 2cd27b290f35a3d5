import { dot, subtract, type Vec3 } from '../../core/vector.ts';
import type { Triangles } from './lattice.ts';

/** The longest side of a piece. */
export const PIECE_SIZE = 2;

/** Four corners in order. The first two may coincide. */
export type Piece = [Vec3, Vec3, Vec3, Vec3];

export const lowest = ([a, b, c, d]: Piece, axis: number): number => Math.min(a[axis], b[axis], c[axis], d[axis]);
export const highest = ([a, b, c, d]: Piece, axis: number): number => Math.max(a[axis], b[axis], c[axis], d[axis]);
const halfway = (a: Vec3, b: Vec3): Vec3 => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2];

function squaredGap(a: Vec3, b: Vec3): number {
  const gap = subtract(a, b);
  return dot(gap, gap);
}

/** Cuts up the part of a triangle within `margin` of the lattice. As a quadrilateral, a sliver is cut only across. */
export function cutUp(triangles: Triangles, at: number, counts: Vec3, margin: number): Piece[] {
  const corner = (from: number): Vec3 => [triangles[from], triangles[from + 1], triangles[from + 2]];
  const [p, q, r] = [corner(at), corner(at + 3), corner(at + 6)];
  const [pq, qr, rp] = [squaredGap(p, q), squaredGap(q, r), squaredGap(r, p)];
  const pending: Piece[] = [qr <= pq && qr <= rp ? [p, p, q, r] : rp <= pq ? [q, q, r, p] : [r, r, p, q]];
  const pieces: Piece[] = [];
  for (let piece = pending.pop(); piece; piece = pending.pop()) {
    let isNear = true;
    for (let axis = 0; axis < 3; axis++)
      isNear &&= highest(piece, axis) > -margin && lowest(piece, axis) < counts[axis] + margin;
    if (!isNear) continue;
    const [a, b, c, d] = piece;
    const across = Math.max(squaredGap(a, b), squaredGap(c, d));
    const along = Math.max(squaredGap(b, c), squaredGap(d, a));
    if (Math.max(across, along) <= PIECE_SIZE * PIECE_SIZE) pieces.push(piece);
    else if (across > along) pending.push([a, halfway(a, b), halfway(c, d), d], [halfway(a, b), b, c, halfway(c, d)]);
    else pending.push([a, b, halfway(b, c), halfway(d, a)], [halfway(d, a), halfway(b, c), c, d]);
  }
  return pieces;
}
