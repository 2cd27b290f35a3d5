// Particles to grid: each particle adds its momentum and mass to the 24 faces and 8 cell centres round it.
import {
  add,
  all,
  allW,
  allX,
  allY,
  allZ,
  div,
  most,
  mul,
  read,
  sub,
  write,
  xyz,
} from '../../../compute/kernels/lanes';
import { amongCentres, BATCH, cellAt, fraction, lastCell, locateBatch, planeEnd } from './cells';
import { firstInPlane } from './sort';
import { Grid } from './structs';

/** Items are planes of faces. */
export function clearSums(begin: i32, end: i32, grid: Grid): void {
  const from = cellAt(grid, 0, 0, begin);
  const bytes = grid.slab * usize(end - begin);
  memory.fill(grid.mass + from, 0, bytes);
  for (let axis: usize = 0; axis < 3; axis++) memory.fill(grid.flow + 2 * (axis * grid.field + from), 0, 2 * bytes);
}

function accumulate(at: usize, value: v128): void {
  write(at, add(read(at), value));
}

/** Shares a (momentum, mass) pair, given twice over, among eight entries. Each vector is two of them. */
function spreadPair(at: usize, row: usize, slab: usize, pair: v128, x: v128, y: v128, z: v128): void {
  const line = mul(pair, f32x4.abs(sub(f32x4(1, 1, 0, 0), x)));
  const far = mul(line, z);
  const near = sub(line, far);
  const nearHigh = mul(near, y);
  const farHigh = mul(far, y);
  accumulate(at, sub(near, nearHigh));
  accumulate(at + row, nearHigh);
  accumulate(at + slab, sub(far, farHigh));
  accumulate(at + slab + row, farHigh);
}

function accumulateSquare(at: usize, row: usize, value: v128): void {
  const sum = add(v128.load_lane<u64>(at + row, v128.load_zero<u64>(at), 1), value);
  v128.store_lane<u64>(at, sum, 0);
  v128.store_lane<u64>(at + row, sum, 1);
}

/** Shares a mass among the eight entries of a field that surround the fractional point `share`. */
export function spreadMass(at: usize, row: usize, slab: usize, mass: v128, share: v128): void {
  const square = mul(mul(mass, sub(f32x4(1, 0, 1, 0), allX(share))), sub(f32x4(1, 1, 0, 0), allY(share)));
  const whole = f32x4.abs(square);
  const far = mul(whole, allZ(share));
  accumulateSquare(at, row, sub(whole, far));
  accumulateSquare(at + slab, row, far);
}

/**
 * Items are every other slab of two planes, starting with slab `parity`. Such slabs never reach the same entry, so
 * threads need no locks and every sum has one order.
 */
export function splatParticles(
  begin: i32,
  end: i32,
  parity: i32,
  grid: Grid,
  positions: usize,
  velocities: usize,
  starts: usize,
): void {
  const masses = grid.mass;
  const row = grid.row;
  const slab = grid.slab;
  const last = lastCell(grid);
  for (let item = begin; item < end; item++) {
    const k = 4 * item + 2 * parity;
    const slabEnd = firstInPlane(starts, grid.ny, min(k + 2, grid.nz));
    for (let n = firstInPlane(starts, grid.ny, min(k, grid.nz)); n < slabEnd; ) {
      const stop = min(n + BATCH, slabEnd);
      for (const addresses = locateBatch(grid, k, positions, n, stop); n < stop; n += 16)
        splatParticle(addresses + n, masses, row, slab, last, xyz(read(positions + n)), read(velocities + n));
    }
  }
}

function splatParticle(at: usize, masses: usize, row: usize, slab: usize, last: v128, point: v128, motion: v128): void {
  const face = fraction(point);
  const centre = fraction(amongCentres(point, last));
  const mass = allW(motion);
  const momentum = mul(motion, mass);
  const low = v128.shuffle<f32>(momentum, mass, 0, 4, 1, 5);
  const high = v128.shuffle<f32>(momentum, mass, 2, 6, 3, 7);
  spreadPair(load<usize>(at), 2 * row, 2 * slab, firstPair(low), allX(face), allY(centre), allZ(centre));
  spreadPair(load<usize>(at, 4), 2 * row, 2 * slab, secondPair(low), allX(centre), allY(face), allZ(centre));
  spreadPair(load<usize>(at, 8), 2 * row, 2 * slab, firstPair(high), allX(centre), allY(centre), allZ(face));
  spreadMass(masses + load<usize>(at, 12) / 2, row, slab, mass, centre);
}

function firstPair(pairs: v128): v128 {
  return v128.shuffle<f32>(pairs, pairs, 0, 1, 0, 1);
}

function secondPair(pairs: v128): v128 {
  return v128.shuffle<f32>(pairs, pairs, 2, 3, 2, 3);
}

/** Items are planes of faces. Velocity is momentum over mass, and zero where no particle reaches. */
export function divideByMass(begin: i32, end: i32, grid: Grid): void {
  for (let axis: usize = 0; axis < 3; axis++) {
    const flow = grid.flow + 2 * axis * grid.field;
    const velocity = grid.velocity + axis * grid.field;
    for (let k = begin; k < end; k++)
      for (let at = cellAt(grid, 0, 0, k), stop = planeEnd(grid, k); at < stop; at += 16) {
        const left = read(flow + 2 * at);
        const right = read(flow + 2 * at + 16);
        const mass = most(all(1e-12), v128.shuffle<f32>(left, right, 1, 3, 5, 7));
        write(velocity + at, div(v128.shuffle<f32>(left, right, 0, 2, 4, 6), mass));
      }
  }
}
