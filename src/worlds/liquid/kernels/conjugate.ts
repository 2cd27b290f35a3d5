// The vector operations of conjugate gradients, over a level's spans. Items are planes, and each leaves its tallies.
import { add, all, highest, mul, peak, read, sub, times, total, write } from '../../../compute/kernels/lanes';
import { tally } from './cells';
import { applied, spanEnd, spanStart } from './multigrid';
import { Level } from './structs';

/** residual = b − A·x. Tallies the largest magnitudes in the residual, b and x. */
export function findResidual(
  begin: i32,
  end: i32,
  level: Level,
  x: usize,
  b: usize,
  residual: usize,
  tallies: usize,
): void {
  for (let k = begin; k < end; k++) {
    let residualPeak = all(0);
    let sourcePeak = all(0);
    let solutionPeak = all(0);
    for (let j = 0; j < level.ny; j++)
      for (let at = spanStart(level, j, k), stop = spanEnd(level, j, k); at < stop; at += 16) {
        const product = applied(x + at, level.coupling + at, level.leak + at, level.row, level.slab, level.field);
        const left = sub(read(b + at), product);
        write(residual + at, left);
        residualPeak = peak(residualPeak, left);
        sourcePeak = peak(sourcePeak, read(b + at));
        solutionPeak = peak(solutionPeak, read(x + at));
      }
    tally(tallies, k, 0, highest(residualPeak));
    tally(tallies, k, 1, highest(sourcePeak));
    tally(tallies, k, 2, highest(solutionPeak));
  }
}

/** Tallies a · b. */
export function innerProduct(begin: i32, end: i32, level: Level, a: usize, b: usize, tallies: usize): void {
  for (let k = begin; k < end; k++) {
    let sum = all(0);
    for (let j = 0; j < level.ny; j++)
      for (let at = spanStart(level, j, k), stop = spanEnd(level, j, k); at < stop; at += 16)
        sum = add(sum, mul(read(a + at), read(b + at)));
    tally(tallies, k, 0, total(sum));
  }
}

/** direction = guess + keep · direction. */
export function turnDirection(begin: i32, end: i32, level: Level, direction: usize, guess: usize, keep: f32): void {
  for (let k = begin; k < end; k++)
    for (let j = 0; j < level.ny; j++)
      for (let at = spanStart(level, j, k), stop = spanEnd(level, j, k); at < stop; at += 16)
        write(direction + at, add(read(guess + at), times(read(direction + at), keep)));
}

/** product = A·direction. Tallies direction · product. */
export function applyMatrix(
  begin: i32,
  end: i32,
  level: Level,
  direction: usize,
  product: usize,
  tallies: usize,
): void {
  const row = level.row;
  const slab = level.slab;
  const field = level.field;
  const coupling = level.coupling;
  const leak = level.leak;
  for (let k = begin; k < end; k++) {
    let sum = all(0);
    for (let j = 0; j < level.ny; j++)
      for (let at = spanStart(level, j, k), stop = spanEnd(level, j, k); at < stop; at += 16) {
        const value = applied(direction + at, coupling + at, leak + at, row, slab, field);
        write(product + at, value);
        sum = add(sum, mul(value, read(direction + at)));
      }
    tally(tallies, k, 0, total(sum));
  }
}

/** x += length · direction, and residual −= length · product. Tallies the largest magnitude in the residual. */
export function descend(
  begin: i32,
  end: i32,
  level: Level,
  x: usize,
  residual: usize,
  direction: usize,
  product: usize,
  length: f32,
  tallies: usize,
): void {
  for (let k = begin; k < end; k++) {
    let residualPeak = all(0);
    for (let j = 0; j < level.ny; j++)
      for (let at = spanStart(level, j, k), stop = spanEnd(level, j, k); at < stop; at += 16) {
        const left = sub(read(residual + at), times(read(product + at), length));
        write(x + at, add(read(x + at), times(read(direction + at), length)));
        write(residual + at, left);
        residualPeak = peak(residualPeak, left);
      }
    tally(tallies, k, 0, highest(residualPeak));
  }
}
