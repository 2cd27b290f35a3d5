// Keeps particles out of the walls and the obstacles.
import { add, all, clamp, dot, norm, only, sub, times, vector, xyz } from '../../../compute/kernels/lanes';
import { distanceThere, distanceTo, nearestShape, normalAt, velocityAt } from './shapes';
import { Grid } from './structs';

/** The gap that a particle keeps from any wall. */
const SKIN: f32 = 0.02;
/** The longest hop beside an obstacle. It is under the least thickness of one, so no hop can pass through. */
const HOP: f32 = 0.45;
const MOST_HOPS: f32 = 256;

export function tankLow(): v128 {
  return vector(SKIN, SKIN, SKIN);
}

export function tankHigh(grid: Grid): v128 {
  return xyz(sub(grid.size, all(SKIN)));
}

/** Drops the parts of a velocity that press on the walls at which `wanted` was clamped to `allowed`. */
export function stoppedByTank(velocity: v128, wanted: v128, allowed: v128): v128 {
  return v128.andnot(velocity, f32x4.gt(f32x4.mul(sub(wanted, allowed), velocity), all(0)));
}

/** The velocity with which the last `sweep` ended. Each thread has its own. */
export let sweptVelocity: v128 = f32x4(0, 0, 0, 0);

/**
 * Moves a particle by `shift` in short hops while the obstacles move too, sliding along those that it meets, and
 * returns where it ends. No obstacle moves further than `solidTravel` in the step.
 *
 * A hop is stopped by the surface as seen from outside. From inside, the nearest way out of a wall that stands on the
 * floor is through the floor.
 */
export function sweep(
  grid: Grid,
  shapes: usize,
  count: i32,
  start: v128,
  shift: v128,
  velocity: v128,
  solidTravel: f32,
  dt: f32,
): v128 {
  const low = tankLow();
  const high = tankHigh(grid);
  const travel = norm(shift) + solidTravel;
  const hops = travel < HOP * MOST_HOPS ? i32(travel / HOP) + 1 : i32(MOST_HOPS);
  const share: f32 = 1 / f32(hops);
  let point = start;
  let shape = nearestShape(shapes, count, point, 0);
  let distance = distanceThere;
  sweptVelocity = velocity;
  if (distance > travel + SKIN) return add(start, shift);

  for (let hop = 0; hop < hops; hop++) {
    const before = f32(hop) * share;
    const after = f32(hop + 1) * share;
    let next = clamp(add(point, times(shift, share)), low, high);
    shape = nearestShape(shapes, count, next, after);
    for (let attempt = 0; attempt < 3 && distanceThere < 0.5 * SKIN; attempt++) {
      const wall = velocityAt(shape, point);
      const normal = attempt === 0 ? normalAt(shape, point, before) : normalAt(shape, next, after);
      const closing = dot(normal, sub(sub(next, point), times(wall, dt * share)));
      const gap = attempt === 0 ? distanceTo(shape, point, before) + closing : distanceThere;
      next = clamp(add(next, times(normal, max(SKIN - gap, 0))), low, high);
      const approach = all(dot(normal, sub(sweptVelocity, wall)));
      sweptVelocity = sub(sweptVelocity, only(f32x4.lt(approach, all(0)), f32x4.mul(normal, approach)));
      shape = nearestShape(shapes, count, next, after);
    }
    if (distanceThere < 0 && distance >= 0) {
      next = clamp(add(point, times(velocityAt(shape, point), dt * share)), low, high);
      nearestShape(shapes, count, next, after);
    }
    distance = distanceThere;
    point = next;
  }
  // What the tank stopped is handed back, so that the caller sees it pressed against the wall.
  const wanted = add(start, shift);
  const isPressed = v128.or(
    v128.and(f32x4.le(point, low), f32x4.lt(wanted, low)),
    v128.and(f32x4.ge(point, high), f32x4.gt(wanted, high)),
  );
  return v128.bitselect(wanted, point, isPressed);
}
