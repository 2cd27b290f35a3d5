// Liquid that touches no air has no pressure to measure from, and cannot take in or give out any volume.
import { cellAt, planeEnd, strideOf } from './cells';
import { Grid, Level } from './structs';

function subtractMean(values: usize, cells: usize, cellsEnd: usize): void {
  let sum: f64 = 0;
  for (let next = cells; next < cellsEnd; next += 4) sum += load<f32>(values + load<usize>(next));
  const mean = f32(sum / f64((cellsEnd - cells) / 4));
  for (let next = cells; next < cellsEnd; next += 4) {
    const at = values + load<usize>(next);
    store<f32>(at, load<f32>(at) - mean);
  }
}

/**
 * Items are planes, all on one thread. Floods each body of liquid, and makes a sealed one solvable: its sources are
 * made to sum to zero, and one cell is tied to zero pressure. `queue` is a scratch field, and `Grid.known` marks visits.
 */
export function groundSealedBodies(begin: i32, end: i32, grid: Grid, level: Level, queue: usize): void {
  const visited = grid.known;
  const coupling = level.coupling;
  const field = grid.field;
  memory.fill(visited, 0, cellAt(grid, 0, 0, end) / 4);
  for (let k = begin; k < end; k++)
    for (let seed = cellAt(grid, 0, 0, k), stop = planeEnd(grid, k); seed < stop; seed += 4) {
      if (load<f32>(grid.phi + seed) >= 0 || load<u8>(visited + seed / 4)) continue;
      store<u8>(visited + seed / 4, 1);
      store<usize>(queue, seed);
      let tail = queue + 4;
      let leak: f32 = 0;
      for (let head = queue; head < tail; head += 4) {
        const at = load<usize>(head);
        leak += load<f32>(level.leak + at);
        for (let axis = 0; axis < 3; axis++) {
          const stride = strideOf(grid, axis);
          const face = coupling + usize(axis) * field + at;
          if (load<f32>(face) > 0) tail = visit(visited, at - stride, tail);
          if (load<f32>(face + stride) > 0) tail = visit(visited, at + stride, tail);
        }
      }
      if (leak > 0) continue;
      subtractMean(grid.inflow, queue, tail);
      subtractMean(grid.excess, queue, tail);
      if (tail > queue + 4) store<f32>(level.leak + load<usize>(tail - 4), 1);
    }
}

function visit(visited: usize, at: usize, tail: usize): usize {
  if (load<u8>(visited + at / 4)) return tail;
  store<u8>(visited + at / 4, 1);
  store<usize>(tail, at);
  return tail + 4;
}
