// Marching cubes (Lorensen and Cline 1987) over `Lattice.wide`. The ghosts are outside, which closes the surface at the
// tank's walls: every edge from a node to a ghost has its vertex at the node itself.
//
// A node owns up to four vertices: on its edges along +x, +y and +z, and on the wall. `Lattice.narrow` is reused for the
// number of its first vertex, times 16, plus a bit for each that it has.
import { add, all, mul, read, times, unit } from '../../../compute/kernels/lanes';
import { tally } from './cells';
import { nodeAt, nodePoint } from './density';
import { Lattice } from './structs';

const ON_WALL: i32 = 8;
/** A vertex stays this far along its edge from either node, so that no triangle has zero area. */
const MARGIN: f32 = 0.02;

/** A bit for each of the four nodes from `at` that is inside. */
function insideBits(at: usize): i32 {
  return i32x4.bitmask(f32x4.gt(read(at), all(0)));
}

function isInside(at: usize): bool {
  return load<f32>(at) > 0;
}

function strideAlong(lattice: Lattice, axis: i32): usize {
  return axis === 0 ? 4 : axis === 1 ? lattice.row : lattice.slab;
}

function verticesOf(lattice: Lattice, i: i32, j: i32, k: i32): i32 {
  const at = lattice.wide + nodeAt(lattice, i, j, k);
  const inside = isInside(at);
  const last = i32(i === lattice.nx - 1) | (i32(j === lattice.ny - 1) << 1) | (i32(k === lattice.nz - 1) << 2);
  let owned = inside && (last !== 0 || i === 0 || j === 0 || k === 0) ? ON_WALL : 0;
  for (let axis = 0; axis < 3; axis++) owned |= i32(inside !== isInside(at + strideAlong(lattice, axis))) << axis;
  return owned & ~last;
}

function writePoint(to: usize, point: v128): void {
  v128.store_lane<u64>(to, point, 0);
  v128.store_lane<u32>(to + 8, point, 2);
}

function writeVertices(lattice: Lattice, i: i32, j: i32, k: i32, owned: i32, to: usize, metres: f32): void {
  const at = lattice.wide + nodeAt(lattice, i, j, k);
  const node = nodePoint(lattice, i, j, k);
  let next = to;
  for (let axis = 0; axis < 3; axis++) {
    if (!(owned & (1 << axis))) continue;
    const value = load<f32>(at);
    const share = min(max(value / (value - load<f32>(at + strideAlong(lattice, axis))), MARGIN), 1 - MARGIN);
    writePoint(next, times(add(node, times(mul(unit(axis), lattice.spacing), share)), metres));
    next += 12;
  }
  if (owned & ON_WALL) writePoint(next, times(node, metres));
}

/**
 * Items are planes. With `positions` zero, tallies the vertices in slot 0. Otherwise writes them, `metres` to a cell,
 * from the number in slot 0.
 */
export function marchVertices(begin: i32, end: i32, lattice: Lattice, positions: usize, metres: f32): void {
  for (let k = begin; k < end; k++) {
    let next = positions === 0 ? 0 : i32(load<f64>(lattice.tallies + 32 * usize(k)));
    for (let j = 0; j < lattice.ny; j++)
      for (let first = 0; first < lattice.nx; first += 4) {
        const at = lattice.wide + nodeAt(lattice, first, j, k);
        const inside = insideBits(at);
        const across = (inside ^ insideBits(at + lattice.row)) | (inside ^ insideBits(at + lattice.slab));
        const onLowWall = j === 0 || k === 0 ? 15 : i32(first === 0);
        const owners = across | (inside ^ insideBits(at + 4)) | (inside & onLowWall);
        for (let bits = owners & ((1 << min(4, lattice.nx - first)) - 1); bits !== 0; bits &= bits - 1) {
          const i = first + ctz(bits);
          const owned = verticesOf(lattice, i, j, k);
          if (positions !== 0) {
            writeVertices(lattice, i, j, k, owned, positions + 12 * usize(next), metres);
            store<u32>(lattice.narrow + nodeAt(lattice, i, j, k), (next << 4) | owned);
          }
          next += popcnt(owned);
        }
      }
    if (positions === 0) tally(lattice.tallies, k, 0, f64(next));
  }
}

/** An edge of the cube at (i, j, k) is its lower corner plus 8 times its axis. */
function vertexOn(lattice: Lattice, i: i32, j: i32, k: i32, edge: i32): u32 {
  const axis = edge >> 3;
  const x = i + (edge & 1);
  const y = j + ((edge >> 1) & 1);
  const z = k + ((edge >> 2) & 1);
  const entry = load<u32>(lattice.narrow + nodeAt(lattice, max(x, 0), max(y, 0), max(z, 0)));
  const isOwnEdge = (x | y | z) >= 0 && (entry & (1 << axis)) !== 0;
  return (entry >> 4) + popcnt(entry & ((isOwnEdge ? 1 << axis : ON_WALL) - 1));
}

/** For four nodes in a row, a byte each: which of the node and its neighbours in y, z and both are inside. */
function squaresFrom(at: usize, row: usize, slab: usize): u32 {
  const near = spreadBits(insideBits(at)) | (spreadBits(insideBits(at + row)) << 2);
  return near | (spreadBits(insideBits(at + slab)) << 4) | (spreadBits(insideBits(at + slab + row)) << 6);
}

function spreadBits(bits: i32): u32 {
  return (bits * 0x204081) & 0x01010101;
}

/**
 * Items are planes of cubes, the first of which reaches into the ghosts. `table` has 16 bytes for each case: the number
 * of triangles, then their edges. With `indices` zero, tallies in slot 1 the most triangles that there can be. Otherwise
 * writes them from the place in slot 1, and tallies in slot 2 the place where they end.
 */
export function marchTriangles(begin: i32, end: i32, lattice: Lattice, table: usize, indices: usize): void {
  for (let plane = begin; plane < end; plane++) {
    const k = plane - 1;
    let next = indices === 0 ? 0 : i32(load<f64>(lattice.tallies + 32 * usize(plane), 8));
    for (let j = -1; j < lattice.ny; j++)
      for (let first = -1, before: u32 = 0; first < lattice.nx; first += 4) {
        const squares = squaresFrom(lattice.wide + nodeAt(lattice, first + 1, j, k), lattice.row, lattice.slab);
        const cases = (before >> 24) | (squares << 8) | (squares << 1);
        before = squares;
        if (cases === 0 || cases === u32.MAX_VALUE) continue;
        for (let i = first; i < min(first + 4, lattice.nx); i++) {
          const entry = table + 16 * usize((cases >> (8 * (i - first))) & 255);
          if (indices === 0) next += i32(load<u8>(entry));
          else next = writeTriangles(lattice, i, j, k, entry, indices, next);
        }
      }
    tally(lattice.tallies, plane, indices === 0 ? 1 : 2, f64(next));
  }
}

function writeTriangles(lattice: Lattice, i: i32, j: i32, k: i32, entry: usize, indices: usize, place: i32): i32 {
  let next = place;
  for (let edges = entry + 1, stop = edges + 3 * usize(load<u8>(entry)); edges < stop; edges += 3) {
    const a = vertexOn(lattice, i, j, k, load<u8>(edges));
    const b = vertexOn(lattice, i, j, k, load<u8>(edges, 1));
    const c = vertexOn(lattice, i, j, k, load<u8>(edges, 2));
    if (a === b || b === c || c === a) continue;
    writePoint(indices + 12 * usize(next), i32x4(a, b, c, 0));
    next++;
  }
  return next;
}
