// Moves `Grid.phi` and keeps it a distance. Differences are taken only across open faces, so the level set cannot
// cross a wall, however thin. Items are planes, and each kernel reads the field `from` and writes the field `to`.
import {
  add,
  all,
  choose,
  clamp,
  div,
  isNegative,
  isPositive,
  least,
  mix,
  most,
  mul,
  only,
  read,
  sub,
  times,
  total,
  write,
} from '../../../compute/kernels/lanes';
import { cellAt, planeEnd, strideOf, tally } from './cells';
import { Grid } from './structs';

/** The level set is a distance up to this many cells, and constant beyond. */
export const BAND: f32 = 3;

/** A slope beside the surface is left alone within this of 1. Curves make it read wrongly, and would shrink for ever. */
const SLACK: f32 = 0.2;

/** The rise across the low face of a cell, or zero if the face is closed. */
function riseInto(cell: usize, open: usize, stride: usize): v128 {
  return only(isPositive(read(open)), sub(read(cell), read(cell - stride)));
}

/** Van Leer's monotonized central slope. */
function limitedSlope(low: v128, high: v128): v128 {
  const bound = times(add(most(all(0), least(low, high)), least(all(0), most(low, high))), 2);
  return clamp(times(add(low, high), 0.5), least(bound, all(0)), most(bound, all(0)));
}

function shiftsAt(pairs: usize): v128 {
  return v128.shuffle<f32>(read(pairs), read(pairs + 16), 1, 3, 5, 7);
}

/** Moves the level set along one axis by `share` of the step's shift, by a second-order upwind scheme. */
export function carryLevelSet(begin: i32, end: i32, grid: Grid, from: usize, to: usize, axis: i32, share: f32): void {
  const stride = strideOf(grid, axis);
  for (let k = begin; k < end; k++)
    for (let at = cellAt(grid, 0, 0, k), stop = planeEnd(grid, k); at < stop; at += 16) {
      const face = usize(axis) * grid.field + at;
      const open = grid.open + face;
      const low = riseInto(from + at, open, stride);
      const high = riseInto(from + at + stride, open + stride, stride);
      let change = all(0);
      if (v128.any_true(v128.or(low, high))) {
        const shifts = add(shiftsAt(grid.flow + 2 * face), shiftsAt(grid.flow + 2 * (face + stride)));
        const shift = clamp(times(shifts, 0.5 * share), all(-1), all(1));
        const slope = limitedSlope(low, high);
        const lowSlope = limitedSlope(riseInto(from + at - stride, open - stride, stride), low);
        const highSlope = limitedSlope(high, riseInto(from + at + 2 * stride, open + 2 * stride, stride));
        const bend = times(sub(all(1), f32x4.abs(shift)), 0.5);
        const forward = add(low, mul(bend, sub(slope, lowSlope)));
        change = mul(shift, choose(isPositive(shift), forward, add(high, mul(bend, sub(slope, highSlope)))));
      }
      write(to + at, sub(read(from + at), change));
    }
}

/**
 * One relaxation towards a distance, with Godunov's upwind gradient. A cell beside the surface is only rescaled, so that
 * the surface stays where it is (Russo and Smereka 2000).
 */
export function redistance(begin: i32, end: i32, grid: Grid, from: usize, to: usize): void {
  for (let k = begin; k < end; k++)
    for (let at = cellAt(grid, 0, 0, k), stop = planeEnd(grid, k); at < stop; at += 16) {
      const phi = read(from + at);
      const sign = choose(isNegative(phi), all(-1), all(1));
      const distance = f32x4.abs(phi);
      let upwind = all(0);
      let steepest = all(0);
      let longestFall = all(0);
      for (let axis = 0; axis < 3; axis++) {
        const stride = strideOf(grid, axis);
        const open = grid.open + usize(axis) * grid.field + at;
        const low = mul(sign, riseInto(from + at, open, stride));
        const high = mul(sign, riseInto(from + at + stride, open + stride, stride));
        const fall = most(all(0), most(low, f32x4.neg(high)));
        const slope = choose(f32x4.gt(fall, distance), fall, times(f32x4.abs(add(low, high)), 0.5));
        upwind = add(upwind, mul(fall, fall));
        steepest = add(steepest, mul(slope, slope));
        longestFall = most(longestFall, fall);
      }
      const actual = most(all(0.1), f32x4.sqrt(steepest));
      const wanted = clamp(actual, all(1 - SLACK), all(1 + SLACK));
      const rescaled = mix(distance, mul(distance, div(wanted, actual)), all(0.25));
      const relaxed = most(all(1e-6), add(distance, times(sub(all(1), f32x4.sqrt(upwind)), 0.5)));
      write(to + at, mul(sign, least(all(BAND), choose(f32x4.gt(longestFall, distance), rescaled, relaxed))));
    }
}

/** A cell with under `leastRoom` continues the level set from its roomier neighbours, open ones first. */
export function extendIntoSolids(begin: i32, end: i32, grid: Grid, from: usize, to: usize, leastRoom: f32): void {
  for (let k = begin; k < end; k++)
    for (let at = cellAt(grid, 0, 0, k), stop = planeEnd(grid, k); at < stop; at += 16) {
      const room = read(grid.room + at);
      const isBuried = f32x4.lt(room, all(leastRoom));
      let sum = all(1e-12 * BAND);
      let weights = all(1e-12);
      for (let side = 0; side < 6 && v128.any_true(isBuried); side++) {
        const stride = strideOf(grid, side >> 1);
        const other = side & 1 ? at + stride : at - stride;
        const faces = grid.open + usize(side >> 1) * grid.field;
        const open = read(faces + (side & 1 ? other : at));
        const beyond = side & 1 ? other + stride : other;
        const rise = times(riseInto(from + beyond, faces + beyond, stride), side & 1 ? -1 : 1);
        const gain = most(all(0), sub(read(grid.room + other), add(room, all(0.01))));
        const weight = mul(gain, add(open, all(1e-5)));
        sum = add(sum, mul(weight, clamp(add(read(from + other), rise), all(-BAND), all(BAND))));
        weights = add(weights, weight);
      }
      write(to + at, choose(isBuried, div(sum, weights), read(from + at)));
    }
}

/** Moves the surface outward by `swell`, in place. Tallies the volume and the area that it then has. */
export function swellLevelSet(begin: i32, end: i32, grid: Grid, swell: f32): void {
  for (let k = begin; k < end; k++) {
    let volume = all(0);
    let area = all(0);
    for (let at = cellAt(grid, 0, 0, k), stop = planeEnd(grid, k); at < stop; at += 16) {
      const room = read(grid.room + at);
      const phi = sub(read(grid.phi + at), only(isPositive(room), all(swell)));
      write(grid.phi + at, phi);
      volume = add(volume, mul(room, clamp(sub(all(0.5), phi), all(0), all(1))));
      area = add(area, mul(room, most(all(0), sub(all(1), f32x4.abs(phi)))));
    }
    tally(grid.tallies, k, 0, total(volume));
    tally(grid.tallies, k, 1, total(area));
  }
}
