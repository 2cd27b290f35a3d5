// Sets up the pressure equations: open face shares as in Batty and others 2007, and a ghost-fluid free surface as in
// Gibou and others 2002.
import {
  add,
  all,
  along,
  choose,
  div,
  isNegative,
  isPositive,
  least,
  most,
  mul,
  only,
  read,
  sub,
  times,
  total,
  vector,
  write,
} from '../../../compute/kernels/lanes';
import { cellAt, planeEnd, strideOf, tally } from './cells';
import { Grid, Level } from './structs';

/** The surface is held at least this far from a liquid cell's centre, to keep the equations well conditioned. */
const NEAREST_SURFACE: f32 = 0.02;

/** One over the liquid share of the line between two cell centres, at least one of which is in the liquid. */
export function steepness(phi: v128, otherPhi: v128): v128 {
  const depth = f32x4.neg(least(phi, otherPhi));
  const span = add(depth, most(all(0), most(phi, otherPhi)));
  return least(all(1 / NEAREST_SURFACE), div(span, most(all(1e-20), depth)));
}

/** Items are planes of faces. Adds the same velocity everywhere. */
export function accelerate(begin: i32, end: i32, grid: Grid, x: f32, y: f32, z: f32): void {
  for (let axis = 0; axis < 3; axis++) {
    const kick = along(vector(x, y, z), axis);
    const velocity = grid.velocity + usize(axis) * grid.field;
    for (let k = begin; k < end && kick !== 0; k++)
      for (let at = cellAt(grid, 0, 0, k), stop = planeEnd(grid, k); at < stop; at += 16)
        write(velocity + at, add(read(velocity + at), all(kick)));
  }
}

function fluxAt(grid: Grid, face: usize): v128 {
  return add(mul(read(grid.open + face), read(grid.velocity + face)), read(grid.wallFlux + face));
}

function leakTo(phi: v128, otherPhi: v128, open: v128): v128 {
  return v128.andnot(mul(open, steepness(phi, otherPhi)), isNegative(otherPhi));
}

/**
 * Items are planes. Writes the finest level's couplings and leaks, and the inflow. The last pressure, times `rescale`,
 * stays in the liquid as the first guess. Tallies the leaks.
 */
export function buildSystem(begin: i32, end: i32, grid: Grid, level: Level, rescale: f32): void {
  for (let k = begin; k < end; k++) {
    let leaks = all(0);
    for (let at = cellAt(grid, 0, 0, k), stop = planeEnd(grid, k); at < stop; at += 16) {
      const phi = read(grid.phi + at);
      let isLiquid = isNegative(phi);
      let leak = all(0);
      let inflow = all(0);
      if (v128.any_true(isLiquid)) {
        let openness = all(0);
        for (let axis = 0; axis < 3; axis++) {
          const stride = strideOf(grid, axis);
          const face = usize(axis) * grid.field + at;
          const lowOpen = read(grid.open + face);
          const highOpen = read(grid.open + face + stride);
          const lowPhi = read(grid.phi + at - stride);
          write(level.coupling + face, only(only(isLiquid, isNegative(lowPhi)), lowOpen));
          leak = add(leak, add(leakTo(phi, lowPhi, lowOpen), leakTo(phi, read(grid.phi + at + stride), highOpen)));
          inflow = add(inflow, sub(fluxAt(grid, face), fluxAt(grid, face + stride)));
          openness = add(openness, add(lowOpen, highOpen));
        }
        isLiquid = only(isLiquid, isPositive(openness));
      } else for (let axis: usize = 0; axis < 3; axis++) write(level.coupling + axis * grid.field + at, all(0));
      leaks = add(leaks, only(isLiquid, leak));
      write(level.leak + at, only(isLiquid, leak));
      write(grid.inflow + at, only(isLiquid, inflow));
      write(grid.excess + at, only(isLiquid, read(grid.excess + at)));
      write(grid.pressure + at, only(isLiquid, times(read(grid.pressure + at), rescale)));
      write(grid.relief + at, all(0));
    }
    tally(grid.tallies, k, 0, total(leaks));
  }
}

/**
 * Items are planes. A wall can push liquid but not pull it, so liquid that hangs from a ceiling by suction is turned to
 * air. (x, y, z) is the direction of gravity. Tallies the cells released.
 */
export function releaseCeilings(begin: i32, end: i32, grid: Grid, x: f32, y: f32, z: f32, suction: f32): void {
  for (let k = begin; k < end; k++) {
    let released = 0;
    for (let at = cellAt(grid, 0, 0, k), stop = planeEnd(grid, k); at < stop; at += 16) {
      const isPulled = f32x4.lt(read(grid.pressure + at), all(-suction));
      if (!v128.any_true(isPulled)) continue;
      let overhang = all(0);
      for (let axis = 0; axis < 3; axis++) {
        const open = grid.open + usize(axis) * grid.field + at;
        const widening = sub(read(open + strideOf(grid, axis)), read(open));
        overhang = add(overhang, times(widening, along(vector(x, y, z), axis)));
      }
      const hangs = only(isPulled, f32x4.gt(overhang, all(0.3)));
      write(grid.phi + at, choose(hangs, all(0.1), read(grid.phi + at)));
      released += popcnt(i32x4.bitmask(hangs));
    }
    tally(grid.tallies, k, 0, f64(released));
  }
}
