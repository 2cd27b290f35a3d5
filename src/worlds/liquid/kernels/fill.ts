// Finds the liquid's surface from the mass that the particles left on the grid.
import {
  add,
  all,
  choose,
  clamp,
  div,
  isPositive,
  least,
  most,
  mul,
  only,
  read,
  sub,
  times,
  write,
} from '../../../compute/kernels/lanes';
import { cellAt, planeEnd, strideOf } from './cells';
import { Grid } from './structs';

/** Below this, a cell's room is too small to divide by. */
const SLIVER: f32 = 0.02;

/** A cell is no longer near the surface when all its neighbours are fuller than this. */
const SUBMERGED: f32 = 0.7;

/** The most by which one step tries to change a cell's volume, and the share of the error that it tries to undo. */
const MOST_EXCESS: f32 = 0.5;
const RELIEF_RATE: f32 = 0.5;

/**
 * A cell that an obstacle cuts holds few particles, and may also gather from the far side of a thin wall. The less room
 * it has, the more it takes its fill from the neighbours to which it is open.
 */
function fillBesideWall(grid: Grid, at: usize): v128 {
  const ownRoom = read(grid.room + at);
  const missing = sub(all(1), ownRoom);
  const reliance = times(mul(missing, missing), 2);
  let mass = mul(mul(ownRoom, ownRoom), read(grid.mass + at));
  let room = mul(mul(ownRoom, ownRoom), ownRoom);
  for (let side = 0; side < 6; side++) {
    const stride = strideOf(grid, side >> 1);
    const other = side & 1 ? at + stride : at - stride;
    const open = read(grid.open + usize(side >> 1) * grid.field + (side & 1 ? other : at));
    const otherRoom = read(grid.room + other);
    const weight = mul(mul(reliance, open), mul(otherRoom, otherRoom));
    mass = add(mass, mul(weight, read(grid.mass + other)));
    room = add(room, mul(weight, otherRoom));
  }
  return div(mass, most(all(SLIVER * SLIVER * SLIVER), room));
}

/** Items are planes. */
export function measureFill(begin: i32, end: i32, grid: Grid): void {
  for (let k = begin; k < end; k++)
    for (let at = cellAt(grid, 0, 0, k), stop = planeEnd(grid, k); at < stop; at += 16) {
      const room = read(grid.room + at);
      const isCut = v128.any_true(only(isPositive(room), f32x4.lt(room, all(1))));
      write(grid.fill + at, isCut ? fillBesideWall(grid, at) : read(grid.mass + at));
    }
}

function emptierOf(soFar: v128, open: usize, fill: usize): v128 {
  return choose(isPositive(read(open)), least(soFar, read(fill)), soFar);
}

/**
 * Items are planes. Writes the level set and the excess.
 *
 * Under a flat surface at height s above a cell's centre, tent weights gather 1 − (1 − s)²/2, so inverting that gives
 * a distance. A lone empty cell amid liquid is a gap between particles, not a bubble, and counts as liquid.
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
      const level = clamp(choose(only(isGap, f32x4.le(fill, all(0.5))), emptiest, fill), all(0), all(1));
      const distance = sub(all(1), f32x4.sqrt(times(least(level, sub(all(1), level)), 2)));
      write(grid.phi + at, choose(f32x4.gt(level, all(0.5)), f32x4.neg(distance), distance));

      const lowest = only(f32x4.gt(emptiest, all(SUBMERGED)), all(-MOST_EXCESS));
      const excess = clamp(times(sub(fill, all(1)), RELIEF_RATE), lowest, all(MOST_EXCESS));
      write(grid.excess + at, mul(excess, read(grid.room + at)));
    }
}
