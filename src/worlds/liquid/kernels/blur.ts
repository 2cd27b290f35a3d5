// Blurs a field of the `Lattice` in place, with passes of the weights ¼ ½ ¼ along each axis. A node gives to its
// neighbours only as far as it is open. So nothing crosses a thin wall, and a level surface stays level up to any wall.
import { add, all, mul, read, sub, times, write } from '../../../compute/kernels/lanes';
import { nodeAt, openShare } from './density';
import { Lattice } from './structs';

function blended(own: v128, low: v128, lowShare: v128, high: v128, highShare: v128): v128 {
  return add(own, times(add(mul(lowShare, sub(low, own)), mul(highShare, sub(high, own))), 0.25));
}

function isEmpty(values: usize, stride: usize, count: i32): bool {
  for (let n = 0; n < count; n++) if (v128.any_true(read(values + stride * usize(n)))) return false;
  return true;
}

function blurRow(values: usize, clearance: usize, vectors: i32, passes: i32): void {
  if (isEmpty(values, 16, vectors)) return;
  for (let pass = 0; pass < passes; pass++) {
    // The first node's left neighbour is a ghost, and may belong to another thread.
    let low = v128.shuffle<f32>(read(values), all(0), 4, 0, 1, 2);
    for (let at: usize = 0; at < usize(vectors) * 16; at += 16) {
      const lowShare = openShare(read(clearance + at - 4));
      const highShare = openShare(read(clearance + at + 4));
      const value = blended(read(values + at), low, lowShare, read(values + at + 4), highShare);
      low = read(values + at + 12);
      write(values + at, value);
    }
  }
}

/** Blurs four neighbouring lines of `count` nodes that lie `stride` apart. */
function blurLines(values: usize, clearance: usize, stride: usize, count: i32, passes: i32): void {
  if (isEmpty(values, stride, count)) return;
  for (let pass = 0; pass < passes; pass++) {
    let low = all(0);
    let lowShare = all(0);
    let own = read(values);
    let ownShare = openShare(read(clearance));
    for (let at: usize = 0; at < stride * usize(count); at += stride) {
      const high = read(values + at + stride);
      const highShare = openShare(read(clearance + at + stride));
      write(values + at, blended(own, low, lowShare, high, highShare));
      low = own;
      lowShare = ownShare;
      own = high;
      ownShare = highShare;
    }
  }
}

/** Items are planes. Blurs along x and y. */
export function blurPlanes(begin: i32, end: i32, lattice: Lattice, field: usize, passes: i32): void {
  for (let k = begin; k < end; k++) {
    for (let j = 0; j < lattice.ny; j++) {
      const at = nodeAt(lattice, 0, j, k);
      blurRow(field + at, lattice.clearance + at, (lattice.nx + 3) >> 2, passes);
    }
    for (let i = 0; i < lattice.nx; i += 4) {
      const at = nodeAt(lattice, i, 0, k);
      blurLines(field + at, lattice.clearance + at, lattice.row, lattice.ny, passes);
    }
  }
}

/** Items are values of j. Blurs along z. */
export function blurAcrossPlanes(begin: i32, end: i32, lattice: Lattice, field: usize, passes: i32): void {
  for (let j = begin; j < end; j++)
    for (let i = 0; i < lattice.nx; i += 4) {
      const at = nodeAt(lattice, i, j, 0);
      blurLines(field + at, lattice.clearance + at, lattice.slab, lattice.nz, passes);
    }
}
