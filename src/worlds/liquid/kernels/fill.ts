// Finds the liquid's surface from the mass that the particles left on the grid.
import {
  add,
  all,
  along,
  choose,
  clamp,
  div,
  dot,
  isPositive,
  least,
  most,
  mul,
  only,
  read,
  sub,
  times,
  vector,
  write,
} from '../../../compute/kernels/lanes';
import { cellAt, planeEnd, strideOf } from './cells';
import { Grid } from './structs';

/** Below this, a cell's room is too small to divide by. */
const SLIVER: f32 = 0.02;

/** Heights with less variance than this say little about a slope. */
const LEAST_SPREAD: f32 = 0.003;

/** A cell is no longer near the surface when all its neighbours are fuller than this. */
const SUBMERGED: f32 = 0.7;

/** The most by which one step tries to change a cell's volume, and the share of the error that it tries to undo. */
const MOST_EXCESS: f32 = 0.5;
const RELIEF_RATE: f32 = 0.5;

/** Under a flat surface at height s above a cell's centre, tent weights gather 1 − (1 − s)²/2. This is s, from the fill. */
function depthOf(fill: v128): v128 {
  const level = clamp(fill, all(0), all(1));
  const distance = sub(all(1), f32x4.sqrt(times(least(level, sub(all(1), level)), 2)));
  return choose(f32x4.gt(level, all(0.5)), distance, f32x4.neg(distance));
}

function fillAtDepth(depth: v128): v128 {
  const within = clamp(depth, all(-1), all(1));
  return add(all(0.5), mul(within, sub(all(1), times(f32x4.abs(within), 0.5))));
}

/** How far the nearest obstacle's surface faces up: 1 for a floor, and −1 for a ceiling. */
function facingOf(grid: Grid, at: usize, up: v128): v128 {
  let rise = all(0);
  for (let corner = 0; corner < 8; corner++) {
    const i = corner & 1;
    const j = (corner >> 1) & 1;
    const height = dot(up, vector(f32(i) - 0.5, f32(j) - 0.5, f32(corner >> 2) - 0.5));
    rise = add(rise, times(read(grid.solid + at + cellAt(grid, i, j, corner >> 2)), 0.5 * height));
  }
  return clamp(rise, all(-1), all(1));
}

/**
 * A cell that an obstacle cuts holds few particles, and may also gather from the far side of a thin wall. The less room
 * it has, the more it takes its fill from the neighbours to which it is open.
 *
 * On a slope all of that room lies above the cell's centre, so the mean would put the surface too low, and a pool would
 * climb its beach. So depth is fitted as a line in the height of each room's middle, and read off at the centre.
 */
function fillBesideWall(grid: Grid, at: usize, up: v128): v128 {
  const ownRoom = read(grid.room + at);
  const missing = sub(all(1), ownRoom);
  const reliance = times(mul(missing, missing), 2);
  const facing = facingOf(grid, at, up);
  let weights = all(0);
  let fills = all(0);
  let depths = all(0);
  let heights = all(0);
  let squares = all(0);
  let products = all(0);
  for (let side = 0; side < 7; side++) {
    let other = at;
    let trust = all(1);
    let step: f32 = 0;
    if (side < 6) {
      const stride = strideOf(grid, side >> 1);
      other = side & 1 ? at + stride : at - stride;
      trust = mul(reliance, read(grid.open + usize(side >> 1) * grid.field + (side & 1 ? other : at)));
      step = side & 1 ? along(up, side >> 1) : -along(up, side >> 1);
    }
    const room = read(grid.room + other);
    const weight = mul(mul(trust, room), mul(room, room));
    const fill = div(read(grid.mass + other), most(all(1e-6), room));
    const height = add(all(step), mul(facing, sub(all(1), f32x4.sqrt(room))));
    const depth = mul(weight, depthOf(fill));
    weights = add(weights, weight);
    fills = add(fills, mul(weight, fill));
    depths = add(depths, depth);
    heights = add(heights, mul(weight, height));
    squares = add(squares, mul(weight, mul(height, height)));
    products = add(products, mul(depth, height));
  }
  const scale = div(all(1), most(all(SLIVER * SLIVER * SLIVER), weights));
  const depth = mul(depths, scale);
  const height = mul(heights, scale);
  const spread = sub(mul(squares, scale), mul(height, height));
  const fall = clamp(
    div(sub(mul(depth, height), mul(products, scale)), add(spread, all(LEAST_SPREAD))),
    all(0),
    all(1),
  );
  return add(mul(fills, scale), sub(fillAtDepth(add(depth, mul(fall, height))), fillAtDepth(depth)));
}

/** Items are planes. (x, y, z) is the direction away from gravity, or zero. */
export function measureFill(begin: i32, end: i32, grid: Grid, x: f32, y: f32, z: f32): void {
  for (let k = begin; k < end; k++)
    for (let at = cellAt(grid, 0, 0, k), stop = planeEnd(grid, k); at < stop; at += 16) {
      const room = read(grid.room + at);
      const isCut = v128.any_true(only(isPositive(room), f32x4.lt(room, all(1))));
      write(grid.fill + at, isCut ? fillBesideWall(grid, at, vector(x, y, z)) : read(grid.mass + at));
    }
}

function emptierOf(soFar: v128, open: usize, fill: usize): v128 {
  return choose(isPositive(read(open)), least(soFar, read(fill)), soFar);
}

/**
 * Items are planes. Writes the level set and the excess.
 *
 * A lone empty cell amid liquid is a gap between particles, not a bubble, and counts as liquid.
 *
 * The excess is that of Kugelstadt and others 2019. A cell near the surface is rightly less than full, so there only
 * crowding counts.
 */
export function findLevelSet(begin: i32, end: i32, grid: Grid): void {
  const row = grid.row;
  const slab = grid.slab;
  const field = grid.field;
  for (let k = begin; k < end; k++)
    for (let at = cellAt(grid, 0, 0, k), stop = planeEnd(grid, k); at < stop; at += 16) {
      const open = grid.open + at;
      const here = grid.fill + at;
      let emptiest = emptierOf(emptierOf(all(2), open, here - 4), open + 4, here + 4);
      emptiest = emptierOf(emptierOf(emptiest, open + field, here - row), open + field + row, here + row);
      emptiest = emptierOf(emptierOf(emptiest, open + 2 * field, here - slab), open + 2 * field + slab, here + slab);

      const fill = read(here);
      const isGap = only(f32x4.gt(emptiest, all(0.5)), f32x4.lt(emptiest, all(2)));
      write(grid.phi + at, f32x4.neg(depthOf(choose(only(isGap, f32x4.le(fill, all(0.5))), emptiest, fill))));

      const lowest = only(f32x4.gt(emptiest, all(SUBMERGED)), all(-MOST_EXCESS));
      const excess = clamp(times(sub(fill, all(1)), RELIEF_RATE), lowest, all(MOST_EXCESS));
      write(grid.excess + at, mul(excess, read(grid.room + at)));
    }
}
