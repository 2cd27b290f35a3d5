// Subtracts the pressure gradient, and leaves in `Grid.flow` what the liquid's carrier needs.
import {
  all,
  along,
  choose,
  clamp,
  isNegative,
  isPositive,
  least,
  mul,
  only,
  read,
  sub,
  times,
  vector,
  write,
  writeBytes,
} from '../../../compute/kernels/lanes';
import { cellAt, planeEnd, strideOf } from './cells';
import { BEYOND, CLOSED, SOLVED } from './extrapolate';
import { Grid } from './structs';
import { steepness } from './system';

/** The furthest that density correction moves liquid in one step. */
const MOST_RELIEF: f32 = 0.5;

/**
 * Items are planes of faces. A particle keeps the share `keep` of its velocity, so its impulse is the new velocity less
 * that share of the old: 1 is pure FLIP and 0 pure PIC. (x, y, z) is the kick that gravity gave since the old velocity.
 */
export function project(begin: i32, end: i32, grid: Grid, x: f32, y: f32, z: f32, keep: f32, dt: f32): void {
  const levels = grid.phi;
  const pressure = grid.pressure;
  const relief = grid.relief;
  for (let axis = 0; axis < 3; axis++) {
    const stride = strideOf(grid, axis);
    const kick = all(along(vector(x, y, z), axis));
    const velocity = grid.velocity + usize(axis) * grid.field;
    const open = grid.open + usize(axis) * grid.field;
    const flow = grid.flow + 2 * usize(axis) * grid.field;
    const known = grid.known + (usize(axis) * grid.field) / 4;
    for (let k = begin; k < end; k++)
      for (let at = cellAt(grid, 0, 0, k), stop = planeEnd(grid, k); at < stop; at += 16) {
        const phi = read(levels + at);
        const lowPhi = read(levels + at - stride);
        const isOpen = isPositive(read(open + at));
        const isSolved = only(isOpen, isNegative(least(phi, lowPhi)));
        const before = read(velocity + at);
        let after = before;
        let nudge = all(0);
        if (v128.any_true(isSolved)) {
          const slope = only(isSolved, steepness(phi, lowPhi));
          after = sub(before, mul(slope, sub(read(pressure + at), read(pressure + at - stride))));
          nudge = mul(slope, sub(read(relief + at), read(relief + at - stride)));
        }
        const impulse = sub(after, times(sub(before, kick), keep));
        const shift = sub(times(after, dt), clamp(nudge, all(-MOST_RELIEF), all(MOST_RELIEF)));
        write(flow + 2 * at, v128.shuffle<f32>(impulse, shift, 0, 4, 1, 5));
        write(flow + 2 * at + 16, v128.shuffle<f32>(impulse, shift, 2, 6, 3, 7));

        const shut = choose(i32x4.shr_s(read(open + at), 31), i32x4.splat(CLOSED), i32x4.splat(BEYOND));
        writeBytes(known + at / 4, choose(isOpen, only(isSolved, i32x4.splat(SOLVED)), shut));
      }
  }
}
