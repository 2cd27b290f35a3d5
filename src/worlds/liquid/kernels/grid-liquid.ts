// What the particle-free method needs beside its level set: a velocity that carries itself, and its sources.
import { add, all, along, highest, norm, peak, read, sub, times, unit, xyz } from '../../../compute/kernels/lanes';
import { cellAt, centreOf, faceCentre, impulseThere, shiftNear, strideOf, tally } from './cells';
import { BEYOND, CLOSED } from './extrapolate';
import { BAND } from './level-set';
import { distanceThere, distanceToAny, nearestShape } from './shapes';
import { Grid } from './structs';

/** A poured drop wets the cells whose centres are within this distance. */
const DROP_RADIUS: f32 = 0.6;

/** Items are planes. Writes the level set and the velocity of the bodies of liquid. */
export function seedLevelSet(begin: i32, end: i32, grid: Grid, bodies: usize, bodyCount: i32): void {
  for (let k = begin; k < end; k++)
    for (let j = 0; j < grid.ny; j++)
      for (let i = 0; i < grid.nx; i++) {
        const at = cellAt(grid, i, j, k);
        const body = nearestShape(bodies, bodyCount, centreOf(i, j, k), 0);
        // Bodies that touch must join, even where their seam runs through the centres of cells.
        store<f32>(grid.phi + at, min(max(distanceThere - 1e-4, -BAND), BAND));
        for (let axis = 0; axis < 3 && distanceThere < BAND; axis++)
          store<f32>(grid.velocity + usize(axis) * grid.field + at, along(body.velocity, axis));
      }
}

/**
 * Items are planes. Each face near the liquid takes the velocity from where its liquid came (Stam 1999), and the rest
 * are stilled. Tallies the largest component in the liquid.
 */
export function carryVelocity(begin: i32, end: i32, grid: Grid): void {
  for (let k = begin; k < end; k++) {
    let fastest = all(0);
    for (let j = 0; j < grid.ny; j++)
      for (let axis = 0; axis < 3; axis++)
        for (let i = 0; i < grid.nx; i++) {
          const at = cellAt(grid, i, j, k);
          const face = usize(axis) * grid.field + at;
          let speed: f32 = 0;
          const mark = i32(load<u8>(grid.known + face / 4));
          if (mark !== BEYOND && mark & (CLOSED - 1)) {
            const point = faceCentre(axis, i, j, k);
            shiftNear(grid, sub(point, shiftNear(grid, point)));
            speed = along(impulseThere, axis);
            if (load<f32>(grid.phi + at) < 1) fastest = peak(fastest, all(norm(impulseThere)));
          }
          store<f32>(grid.velocity + face, speed);
        }
    tally(grid.tallies, k, 0, highest(fastest));
  }
}

/** Items are drops, all on one thread. Each wets the cells round it that no obstacle hides, and sets them moving. */
export function wetCells(
  begin: i32,
  end: i32,
  grid: Grid,
  positions: usize,
  velocities: usize,
  shapes: usize,
  shapeCount: i32,
): void {
  for (let n = usize(begin) * 16; n < usize(end) * 16; n += 16) {
    const point = xyz(read(positions + n));
    const first = i32x4.trunc_sat_f32x4_s(sub(point, all(2 * DROP_RADIUS)));
    for (let near = 0; near < 64; near++) {
      const i = i32x4.extract_lane(first, 0) + (near & 3);
      const j = i32x4.extract_lane(first, 1) + ((near >> 2) & 3);
      const k = i32x4.extract_lane(first, 2) + (near >> 4);
      if (i >= grid.nx || j >= grid.ny || k >= grid.nz) continue;
      if (distanceToAny(shapes, shapeCount, times(add(point, centreOf(i, j, k)), 0.5), 0) < 0) continue;
      const at = cellAt(grid, i, j, k);
      store<f32>(grid.phi + at, min(load<f32>(grid.phi + at), norm(sub(centreOf(i, j, k), point)) - DROP_RADIUS));
      for (let axis = 0; axis < 3; axis++)
        if (norm(sub(faceCentre(axis, i, j, k), point)) < 2 * DROP_RADIUS)
          store<f32>(grid.velocity + usize(axis) * grid.field + at, along(read(velocities + n), axis));
    }
  }
}

/** The volume that the step's flow brought into a cell from liquid outside the drains. */
function swallowed(grid: Grid, at: usize, centre: v128, drains: usize, drainCount: i32): f32 {
  let volume: f32 = 0;
  for (let side = 0; side < 6; side++) {
    const axis = side >> 1;
    const outward: f32 = side & 1 ? 1 : -1;
    const other = side & 1 ? at + strideOf(grid, axis) : at - strideOf(grid, axis);
    const face = usize(axis) * grid.field + (side & 1 ? other : at);
    const open = load<f32>(grid.open + face);
    // Draining keeps the sign of a cell outside the drains, so another thread may be at work on it.
    const isFed = open > 0 && distanceToAny(drains, drainCount, add(centre, times(unit(axis), outward)), 0) > 0;
    if (isFed && load<f32>(grid.phi + other) < 0) volume -= outward * open * load<f32>(grid.flow + 2 * face, 4);
  }
  return volume;
}

/** Items are planes. Takes the drains' shapes out of the liquid, and tallies the volume that flowed into them. */
export function drainLevelSet(begin: i32, end: i32, grid: Grid, drains: usize, drainCount: i32): void {
  for (let k = begin; k < end; k++) {
    let volume: f64 = 0;
    for (let j = 0; j < grid.ny; j++)
      for (let i = 0; i < grid.nx; i++) {
        const at = cellAt(grid, i, j, k);
        const phi = load<f32>(grid.phi + at);
        if (phi >= BAND) continue;
        const distance = distanceToAny(drains, drainCount, centreOf(i, j, k), 0);
        if (distance <= 0 && distance >= -1) volume += swallowed(grid, at, centreOf(i, j, k), drains, drainCount);
        store<f32>(grid.phi + at, min(max(phi, -distance), BAND));
      }
    tally(grid.tallies, k, 0, volume);
  }
}
