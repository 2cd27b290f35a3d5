// Grid to particles: each takes its new velocity from the grid, and moves with the flow by the midpoint rule. The
// stages are separate loops because one long chain of dependent reads leaves most of the processor idle.
import {
  add,
  all,
  allW,
  clamp,
  clampUnit,
  highest,
  mix,
  mul,
  norm,
  peak,
  read,
  sub,
  times,
  vector,
  withLastOf,
  write,
  xyz,
} from '../../../compute/kernels/lanes';
import {
  amongCentres,
  BATCH,
  cellOf,
  impulseThere,
  interpolate,
  lastCell,
  locateBatch,
  shiftAt,
  strides,
  tally,
} from './cells';
import { stoppedByTank, sweep, sweptVelocity, tankHigh, tankLow } from './collide';
import { distanceToAny } from './shapes';
import { firstInPlane } from './sort';
import { Grid } from './structs';

/** Where the fill is below the first a particle flies freely, and above the second it follows the grid. */
const SPRAY_FILL: f32 = 0.25;
const LIQUID_FILL: f32 = 0.4;

/**
 * The first guess at a particle's move ends at the tank's wall, and within this many cells. Else, in a long step, its
 * midpoint could lie where the flow has stopped, and it would hang in the air.
 */
const LONGEST_GUESS: f32 = 4;

/** The furthest that a point is from the lowest corner of its cell, and a little more. */
const CELL_DIAGONAL: f32 = 1.8;

/**
 * Items are planes. Gives each particle its new velocity, and writes to `midpoints` where it will be half way through
 * the step, with the grid's grip on it in the last lane. (x, y, z) is gravity's kick, and `keep` is as in `project`.
 *
 * Spray is too thin to be liquid, so it feels no pressure. The flow extrapolated from a pool below would hold it in the
 * air, so the grid has no grip on it and it falls.
 */
export function kickParticles(
  begin: i32,
  end: i32,
  grid: Grid,
  positions: usize,
  velocities: usize,
  midpoints: usize,
  starts: usize,
  x: f32,
  y: f32,
  z: f32,
  keep: f32,
): void {
  const row = grid.row * 2;
  const slab = grid.slab * 2;
  const steps = strides(grid.row, grid.slab);
  const last = lastCell(grid);
  const low = f32x4.replace_lane(tankLow(), 3, 1);
  const high = f32x4.replace_lane(tankHigh(grid), 3, 1);
  const planesEnd = firstInPlane(starts, grid.ny, end);
  for (let n = firstInPlane(starts, grid.ny, begin); n < planesEnd; ) {
    const stop = min(n + BATCH, planesEnd);
    for (const addresses = locateBatch(grid, begin, positions, n, stop); n < stop; n += 16) {
      const at = addresses + n;
      const point = xyz(read(positions + n));
      const old = read(velocities + n);
      const isDry = load<f32>(grid.phi + cellOf(point, steps)) >= 0;
      const shift = shiftAt(load<usize>(at), load<usize>(at, 4), load<usize>(at, 8), row, slab, last, point);
      const guess = clamp(add(point, clamp(shift, all(-LONGEST_GUESS), all(LONGEST_GUESS))), low, high);
      let midpoint = withLastOf(times(add(point, guess), 0.5), low);
      let velocity = add(times(old, keep), impulseThere);
      if (isDry) {
        const fill = interpolate(grid.fill, grid.row, grid.slab, amongCentres(point, last));
        const grip = all(clampUnit((fill - SPRAY_FILL) / (LIQUID_FILL - SPRAY_FILL)));
        velocity = mix(add(old, vector(x, y, z)), velocity, grip);
        midpoint = withLastOf(midpoint, grip);
      }
      write(velocities + n, withLastOf(velocity, old));
      write(midpoints + n, midpoint);
    }
  }
}

/** Items are planes. Replaces each midpoint with the particle's shift over the whole step. */
export function findShifts(
  begin: i32,
  end: i32,
  grid: Grid,
  velocities: usize,
  midpoints: usize,
  starts: usize,
  dt: f32,
): void {
  const row = grid.row * 2;
  const slab = grid.slab * 2;
  const last = lastCell(grid);
  const planesEnd = firstInPlane(starts, grid.ny, end);
  for (let n = firstInPlane(starts, grid.ny, begin); n < planesEnd; ) {
    const stop = min(n + BATCH, planesEnd);
    for (const addresses = locateBatch(grid, begin, midpoints, n, stop); n < stop; n += 16) {
      const at = addresses + n;
      const midpoint = read(midpoints + n);
      const shift = shiftAt(load<usize>(at), load<usize>(at, 4), load<usize>(at, 8), row, slab, last, midpoint);
      write(midpoints + n, mix(times(read(velocities + n), dt), shift, allW(midpoint)));
    }
  }
}

/** Items are planes. Moves each particle by its shift, as far as the walls allow. Tallies the highest squared speed. */
export function moveParticles(
  begin: i32,
  end: i32,
  grid: Grid,
  positions: usize,
  velocities: usize,
  shifts: usize,
  starts: usize,
  dt: f32,
  shapes: usize,
  shapeCount: i32,
  solidTravel: f32,
): void {
  const steps = strides(grid.row, grid.slab);
  const low = tankLow();
  const high = tankHigh(grid);
  for (let k = begin; k < end; k++) {
    let fastest = all(0);
    for (let n = firstInPlane(starts, grid.ny, k), stop = firstInPlane(starts, grid.ny, k + 1); n < stop; n += 16) {
      const point = xyz(read(positions + n));
      const shift = read(shifts + n);
      let velocity = xyz(read(velocities + n));
      let wanted = add(point, shift);
      if (shapeCount > 0 && load<f32>(grid.solid + cellOf(point, steps)) < norm(shift) + solidTravel + CELL_DIAGONAL) {
        wanted = sweep(grid, shapes, shapeCount, point, xyz(shift), velocity, solidTravel, dt);
        velocity = sweptVelocity;
      }
      const allowed = clamp(wanted, low, high);
      velocity = stoppedByTank(velocity, wanted, allowed);
      write(positions + n, withLastOf(allowed, read(positions + n)));
      write(velocities + n, withLastOf(velocity, read(velocities + n)));
      fastest = peak(fastest, sumOfLanes(mul(velocity, velocity)));
    }
    tally(grid.tallies, k, 0, highest(fastest));
  }
}

function sumOfLanes(value: v128): v128 {
  const halves = add(value, v128.shuffle<f32>(value, value, 2, 3, 0, 1));
  return add(halves, v128.shuffle<f32>(halves, halves, 1, 0, 3, 2));
}

/** Items are newborn particles. Moves each from its nozzle by its vector in `shifts`, unless something is in the way. */
export function launchParticles(
  begin: i32,
  end: i32,
  grid: Grid,
  positions: usize,
  shifts: usize,
  shapes: usize,
  shapeCount: i32,
  solidTravel: f32,
  dt: f32,
): void {
  for (let n = usize(begin) * 16; n < usize(end) * 16; n += 16) {
    const start = clamp(read(positions + n), tankLow(), tankHigh(grid));
    const wanted = sweep(grid, shapes, shapeCount, start, xyz(read(shifts + n)), all(0), solidTravel, dt);
    write(positions + n, withLastOf(clamp(wanted, tankLow(), tankHigh(grid)), read(positions + n)));
  }
}

/** Items are particles. Marks for removal those that were in a drain at any time in the step. */
export function drainParticles(
  begin: i32,
  end: i32,
  positions: usize,
  velocities: usize,
  drains: usize,
  drainCount: i32,
  dt: f32,
): void {
  for (let n = usize(begin) * 16; n < usize(end) * 16; n += 16) {
    const point = xyz(read(positions + n));
    const path = times(xyz(read(velocities + n)), dt);
    const length = min(norm(path), 64);
    for (let back: f32 = 0; back <= length; ) {
      const distance = distanceToAny(drains, drainCount, sub(point, times(path, back / max(length, 1))), 0);
      if (distance < 0) {
        store<f32>(positions + n, -1);
        break;
      }
      back += max(distance, 1);
    }
  }
}
