// Carries `Grid.flow` outward from the liquid, one layer of faces at a time, so that it can be sampled at the surface
// and beside walls. A face takes the mean of its known neighbours. Closed faces pass nothing to open ones, so the two
// sides of a thin wall stay apart. Faces that no layer reaches keep the motion of the spray that is there.
//
// In `Grid.known` the top bit marks a face that an obstacle closes. The rest is 0 if unknown, 1 if solved, and n + 1 after layer n.
import { add, all, read, times } from '../../../compute/kernels/lanes';
import { cellAt, planeEnd, strideOf } from './cells';
import { Grid } from './structs';

export const SOLVED: i32 = 1;
export const CLOSED: i32 = 128;
/** A face on or past the tank's walls, which neither gives nor takes. */
export const BEYOND: i32 = 255;

/** Which of sixteen neighbours were known before this layer. `heeded` drops the top bit for closed receivers. */
function areSources(known: usize, heeded: v128, layer: v128): v128 {
  return i8x16.lt_u(i8x16.sub(v128.and(read(known), heeded), i8x16.splat(1)), layer);
}

function averageSources(grid: Grid, known: usize, flow: usize, layer: i32): void {
  const mark = i32(load<u8>(known));
  const heeded = mark === CLOSED ? CLOSED - 1 : 255;
  let sum = all(0);
  let count = 0;
  for (let axis = 0; axis < 3; axis++) {
    const stride = strideOf(grid, axis);
    const fromLow = i32(u32((i32(load<u8>(known - stride / 4)) & heeded) - 1) < u32(layer));
    const fromHigh = i32(u32((i32(load<u8>(known + stride / 4)) & heeded) - 1) < u32(layer));
    sum = add(sum, v128.and(i32x4.splat(-fromLow), v128.load_zero<u64>(flow - 2 * stride)));
    sum = add(sum, v128.and(i32x4.splat(-fromHigh), v128.load_zero<u64>(flow + 2 * stride)));
    count += fromLow + fromHigh;
  }
  v128.store_lane<u64>(flow, times(sum, 1 / f32(count)), 0);
  store<u8>(known, mark + layer + 1);
}

/** Items are planes of faces. Layers count from 1. */
export function extrapolateLayer(begin: i32, end: i32, grid: Grid, layer: i32): void {
  const row = grid.row / 4;
  const slab = grid.slab / 4;
  const layers = i8x16.splat(i8(layer));
  for (let axis: usize = 0; axis < 3; axis++) {
    const known = grid.known + (axis * grid.field) / 4;
    const flow = grid.flow + 2 * axis * grid.field;
    for (let k = begin; k < end; k++)
      for (let face = cellAt(grid, 0, 0, k) / 4, stop = planeEnd(grid, k) / 4; face < stop; face += 16) {
        const at = known + face;
        const marks = read(at);
        const unknown = i8x16.eq(v128.and(marks, i8x16.splat(i8(CLOSED - 1))), i8x16.splat(0));
        if (!v128.any_true(unknown)) continue;
        const heeded = v128.or(v128.not(marks), i8x16.splat(i8(CLOSED - 1)));
        let reached = v128.or(areSources(at - 1, heeded, layers), areSources(at + 1, heeded, layers));
        reached = v128.or(reached, v128.or(areSources(at - row, heeded, layers), areSources(at + row, heeded, layers)));
        reached = v128.or(reached, areSources(at - slab, heeded, layers));
        reached = v128.or(reached, areSources(at + slab, heeded, layers));
        for (let bits = i8x16.bitmask(v128.and(reached, unknown)); bits !== 0; bits &= bits - 1) {
          const next = face + usize(ctz(bits));
          if (next < stop) averageSources(grid, known + next, flow + 8 * next, layer);
        }
      }
  }
}
