// Liquid that touches no air has no pressure to measure from, and cannot take in or give out any volume.
import { all, isNegative, isPositive, only, read, writeBytes } from '../../../compute/kernels/lanes';
import { cellAt, planeEnd, strideOf } from './cells';
import { Grid, Level } from './structs';

/** Marks for cells, in `Grid.known`. */
const VISITED: i32 = 1;
const VENTED: i32 = 2;

/** Returns the sum that the values had. */
function subtractMean(values: usize, cells: usize, cellsEnd: usize): f32 {
  let sum: f64 = 0;
  for (let next = cells; next < cellsEnd; next += 4) sum += load<f32>(values + load<usize>(next));
  const mean = f32(sum / f64((cellsEnd - cells) / 4));
  for (let next = cells; next < cellsEnd; next += 4) {
    const at = values + load<usize>(next);
    store<f32>(at, load<f32>(at) - mean);
  }
  return f32(sum);
}

/** Items are planes. Clears most cells of suspicion at little cost: those that are air, or have a way straight up to it. */
export function markVented(begin: i32, end: i32, grid: Grid, level: Level): void {
  for (let k = begin; k < end; k++)
    for (let i = 0; i < i32(grid.row / 4); i += 4) {
      let isVented = all(0);
      for (let j = grid.ny; j >= 0; j--) {
        const at = cellAt(grid, i, j, k);
        const isBelowVent = only(isVented, isPositive(read(level.coupling + grid.field + at + grid.row)));
        isVented = v128.or(isBelowVent, isPositive(read(level.leak + at)));
        const marks = v128.andnot(i32x4.splat(VENTED), v128.andnot(isNegative(read(grid.phi + at)), isVented));
        writeBytes(grid.known + at / 4, marks);
      }
    }
}

/** Floods the body of liquid that holds `seed`, short of the cells known to be vented, and grounds it if it is sealed. */
function groundBody(grid: Grid, level: Level, seed: usize, queue: usize): void {
  store<u8>(grid.known + seed / 4, VISITED);
  store<usize>(queue, seed);
  let tail = queue + 4;
  let isVented = false;
  for (let head = queue; head < tail; head += 4) {
    const at = load<usize>(head);
    for (let side = 0; side < 6; side++) {
      const other = side & 1 ? at + strideOf(grid, side >> 1) : at - strideOf(grid, side >> 1);
      if (load<f32>(level.coupling + usize(side >> 1) * grid.field + (side & 1 ? other : at)) <= 0) continue;
      const mark = i32(load<u8>(grid.known + other / 4));
      if (mark === VENTED) isVented = true;
      if (mark !== 0) continue;
      store<u8>(grid.known + other / 4, VISITED);
      store<usize>(tail, other);
      tail += 4;
    }
  }
  if (isVented) return;
  const gain = subtractMean(grid.inflow, queue, tail);
  subtractMean(grid.excess, queue, tail);
  if (tail === queue + 4) return;
  const ground = load<usize>(tail - 4);
  store<f32>(level.leak + ground, 1);
  store<f32>(grid.inflow + ground, load<f32>(grid.inflow + ground) + min<f32>(0, gain));
}

/**
 * Items are planes, all on one thread, after `markVented`. Makes each sealed body solvable: its sources are made to sum
 * to zero, and one cell is tied to zero pressure. If its walls are moving apart it is tied to a suction instead, so that
 * it falls from its ceiling. `queue` is a scratch field.
 */
export function groundSealedBodies(begin: i32, end: i32, grid: Grid, level: Level, queue: usize): void {
  for (let k = begin; k < end; k++)
    for (let first = cellAt(grid, 0, 0, k), stop = planeEnd(grid, k); first < stop; first += 64) {
      if (i8x16.all_true(read(grid.known + first / 4))) continue;
      for (let seed = first; seed < min(first + 64, stop); seed += 4)
        if (load<u8>(grid.known + seed / 4) === 0) groundBody(grid, level, seed, queue);
    }
}
