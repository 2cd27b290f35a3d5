// Fills shapes with particles, one to each eighth of a cell. An eighth that the surface or a wall cuts gets a lighter
// particle at the middle of its wet part, so volumes are exact and a level surface starts level at any height.
import {
  add,
  all,
  clamp,
  clampUnit,
  mul,
  norm,
  sub,
  times,
  vector,
  write,
  xOf,
  yOf,
  zOf,
} from '../../../compute/kernels/lanes';
import { cellAt, centreOf } from './cells';
import { tankHigh, tankLow } from './collide';
import { distanceThere, distanceTo, distanceToAny, isNear, nearestShape, normalAt, shapeAt } from './shapes';
import { eighthCentre } from './solids';
import { Grid } from './structs';

/** Particles lighter than this share of a whole one are left out. */
const LIGHTEST: f32 = 0.02;
/** How far a deep particle may be moved at random. A perfect lattice shows as stripes once it is stretched. */
const JITTER: f32 = 0.1;

/** Scrambles an integer, as `scramble` in core/random.ts does. */
function scramble(value: u32): u32 {
  let bits = (value ^ (value >> 16)) * 0x85ebca6b;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
  return bits ^ (bits >> 16);
}

function jitterOf(seed: u32, id: u32): v128 {
  const bits = scramble(scramble(id) + seed);
  const draws = vector(f32(bits & 1023), f32((bits >> 10) & 1023), f32((bits >> 20) & 1023));
  return sub(times(draws, 2.0 / 1023), vector(1, 1, 1));
}

function countCutting(bodies: usize, bodyCount: i32, centre: v128): i32 {
  let cutting = 0;
  for (let index = 0; index < bodyCount; index++) {
    const body = shapeAt(bodies, index);
    if (isNear(body, centre) && distanceTo(body, centre, 0) < 0.25) cutting++;
  }
  return cutting;
}

/** The wet share of a box, by trial. Where two bodies meet, the nearer one's distance says too little. */
function sampledShare(bodies: usize, bodyCount: i32, centre: v128, sides: v128): f32 {
  let wet = 0;
  for (let n = 0; n < 64; n++) {
    const offset = times(sub(vector(f32(n & 3), f32((n >> 2) & 3), f32(n >> 4)), vector(1.5, 1.5, 1.5)), 0.25);
    if (distanceToAny(bodies, bodyCount, add(centre, mul(offset, sides)), 0) <= 1e-4) wet++;
  }
  return f32(wet) / 64;
}

/**
 * Items are rows of cells. With `positions` zero it writes each row's count to `starts`. Otherwise it writes the
 * particles, from the place that `starts` gives. A body's `velocity` is that of its liquid.
 */
export function seedRows(
  begin: i32,
  end: i32,
  grid: Grid,
  bodies: usize,
  bodyCount: i32,
  solids: usize,
  solidCount: i32,
  seed: u32,
  starts: usize,
  positions: usize,
  velocities: usize,
): void {
  for (let row = begin; row < end; row++) {
    const j = row % grid.ny;
    const k = row / grid.ny;
    let place = positions === 0 ? 0 : load<u32>(starts + 4 * usize(row));
    // Particles that follow one another lie apart, because adding to entries that were just written stalls.
    for (let pass = 0; pass < 32; pass++)
      for (let i = pass & 3; i < grid.nx; i += 4) {
        const eighth = pass >> 2;
        const whole = eighthCentre(sub(centreOf(i, j, k), vector(0.5, 0.5, 0.5)), eighth);
        const sides = clamp(add(sub(grid.size, whole), all(0.25)), all(0), vector(0.5, 0.5, 0.5));
        let point = add(whole, times(sub(sides, vector(0.5, 0.5, 0.5)), 0.5));
        const body = nearestShape(bodies, bodyCount, point, 0);
        const depth = -distanceThere;
        if (depth <= -0.25) continue;

        let share: f32 = 1;
        if (depth < 0.25 && bodyCount > 1 && countCutting(bodies, bodyCount, point) > 1)
          share = sampledShare(bodies, bodyCount, point, sides);
        else if (depth < 0.25) {
          const normal = normalAt(body, point, 0);
          const width = max(norm(mul(normal, sides)), 1e-3);
          share = clampUnit(0.5 + depth / width);
          point = sub(point, times(normal, 0.5 * width * (1 - share)));
        }

        let freedom = min(depth, 4);
        if (solidCount > 0) {
          const outside = f32(load<u8>(grid.eighths + 2 * cellAt(grid, i, j, k) + usize(eighth))) / 255;
          share *= outside;
          if (share < LIGHTEST) continue;
          const solid = nearestShape(solids, solidCount, point, 0);
          const gap = distanceThere;
          freedom = min(freedom, gap);
          if (gap < 0.25) point = add(point, times(normalAt(solid, point, 0), 0.5 * (0.25 - gap)));
          if (gap < 0.25 && distanceToAny(solids, solidCount, point, 0) < 0) continue;
        }
        const mass = share * xOf(sides) * yOf(sides) * zOf(sides);
        if (mass < LIGHTEST / 8) continue;

        if (positions !== 0) {
          point = add(point, times(jitterOf(seed, place), JITTER * max(clampUnit(0.5 * (freedom - 1)), 0.01)));
          const allowed = clamp(point, tankLow(), tankHigh(grid));
          write(positions + 16 * usize(place), i32x4.replace_lane(allowed, 3, place));
          write(velocities + 16 * usize(place), f32x4.replace_lane(body.velocity, 3, mass));
        }
        place++;
      }
    if (positions === 0) store<u32>(starts + 4 * usize(row), place);
  }
}
