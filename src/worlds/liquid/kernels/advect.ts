// Grid to particles: each takes its new velocity from the grid, and moves with the flow by the midpoint rule.
import {
  add,
  all,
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
import { amongCentres, cellOf, impulseThere, interpolate, lastCell, shiftAt, strides, tally } from './cells';
import { stoppedByTank, sweep, sweptVelocity, tankHigh, tankLow } from './collide';
import { distanceToAny } from './shapes';
import { firstInPlane } from './sort';
import { Grid } from './structs';

/** Where the fill is below the first a particle flies freely, and above the second it follows the grid. */
const SPRAY_FILL: f32 = 0.25;
const LIQUID_FILL: f32 = 0.4;

/** The furthest that a point is from the lowest corner of its cell, and a little more. */
const CELL_DIAGONAL: f32 = 1.8;

/**
 * Items are planes. (x, y, z) is gravity's kick, and `keep` is as in `project`. Tallies the highest squared speed.
 *
 * Spray is too thin to be liquid, so it feels no pressure. The flow extrapolated from a pool below would hold it in the
 * air, so it ignores the grid and falls.
 */
export function moveParticles(
  begin: i32,
  end: i32,
  grid: Grid,
  positions: usize,
  velocities: usize,
  starts: usize,
  x: f32,
  y: f32,
  z: f32,
  keep: f32,
  dt: f32,
  shapes: usize,
  shapeCount: i32,
  solidTravel: f32,
): void {
  const flow = grid.flow;
  const row = grid.row * 2;
  const slab = grid.slab * 2;
  const field = grid.field * 2;
  const steps = i32x4.shl(strides(grid.row, grid.slab), 1);
  const last = lastCell(grid);
  const low = tankLow();
  const high = tankHigh(grid);
  for (let k = begin; k < end; k++) {
    let fastest = all(0);
    for (let n = firstInPlane(starts, grid.ny, k), stop = firstInPlane(starts, grid.ny, k + 1); n < stop; n += 16) {
      const point = xyz(read(positions + n));
      const old = read(velocities + n);
      const guess = shiftAt(flow, row, slab, field, steps, last, point);
      let velocity = add(times(old, keep), impulseThere);
      let shift = shiftAt(flow, row, slab, field, steps, last, clamp(add(point, times(guess, 0.5)), low, high));

      const cell = cellOf(point, steps) / 2;
      if (load<f32>(grid.phi + cell) >= 0) {
        const fill = interpolate(grid.fill, grid.row, grid.slab, amongCentres(point, last));
        const grip = all(clampUnit((fill - SPRAY_FILL) / (LIQUID_FILL - SPRAY_FILL)));
        const falling = add(xyz(old), vector(x, y, z));
        velocity = mix(falling, velocity, grip);
        shift = mix(times(falling, dt), shift, grip);
      }

      let wanted = add(point, shift);
      if (shapeCount > 0 && load<f32>(grid.solid + cell) < norm(shift) + solidTravel + CELL_DIAGONAL) {
        wanted = sweep(grid, shapes, shapeCount, point, shift, velocity, solidTravel, dt);
        velocity = sweptVelocity;
      }
      const allowed = clamp(wanted, low, high);
      velocity = xyz(stoppedByTank(velocity, wanted, allowed));
      write(positions + n, withLastOf(allowed, read(positions + n)));
      write(velocities + n, withLastOf(velocity, old));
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
