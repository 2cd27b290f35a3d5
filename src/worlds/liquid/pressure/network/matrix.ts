// Arithmetic on a window's matrix. Sums are in doubles, and in a fixed order.

import { byAxis, type Vec3 } from '../../../../core/vector.ts';
import { stridesOf } from '../../../../geometry/field/lattice.ts';
import { productOf } from '../../tank.ts';
import type { Matrix } from './problem.ts';

export function inner(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let n = 0; n < a.length; n++) sum += a[n] * b[n];
  return sum;
}

/** The largest magnitude, or NaN if there is one. */
export function peakOf(values: Float32Array): number {
  let peak = 0;
  for (let n = 0; n < values.length; n++) peak = Math.max(peak, Math.abs(values[n]));
  return peak;
}

/** p·a + q·b. */
export function blend(p: number, a: Float32Array, q = 0, b = a): Float32Array {
  const values = new Float32Array(a.length);
  for (let n = 0; n < a.length; n++) values[n] = p * a[n] + q * b[n];
  return values;
}

/** A·x. A window's outer faces are closed, so an index may wrap round to another row. */
export function applyMatrix({ counts, coupling, leak }: Matrix, x: Float32Array): Float32Array {
  const cells = x.length;
  const [, row, slab] = stridesOf(counts);
  const product = new Float32Array(cells);
  for (let n = 0; n < cells; n++) {
    const own = x[n];
    let sum = leak[n] * own;
    for (let axis = 0; axis < 3; axis++) {
      const strength = coupling[axis * cells + n];
      if (strength === 0) continue;
      const other = n - (axis === 0 ? 1 : axis === 1 ? row : slab);
      const flow = strength * (own - x[other]);
      sum += flow;
      product[other] -= flow;
    }
    product[n] = sum;
  }
  return product;
}

/** One over the diagonal, or zero where there is no unknown. */
export function inverseOf({ counts, coupling, leak }: Matrix): Float32Array {
  const cells = leak.length;
  const values = leak.slice();
  stridesOf(counts).forEach((stride, axis) => {
    for (let n = stride; n < cells; n++) {
      values[n] += coupling[axis * cells + n];
      values[n - stride] += coupling[axis * cells + n];
    }
  });
  for (let n = 0; n < cells; n++) if (values[n] > 0) values[n] = 1 / values[n];
  return values;
}

/** Sums over each 2³ block. All but `leak` have an array for each axis. */
function gatherBlocks(fine: Matrix, counts: Vec3) {
  const [cells, blocks] = [fine.leak.length, productOf(counts)];
  const leak = new Float32Array(blocks);
  const [outer, within, tilt] = [0, 1, 2].map(() => new Float32Array(3 * blocks));
  for (let k = 0, n = 0; k < fine.counts[2]; k++)
    for (let j = 0; j < fine.counts[1]; j++)
      for (let i = 0; i < fine.counts[0]; i++, n++) {
        const block = (i >> 1) + counts[0] * ((j >> 1) + counts[1] * (k >> 1));
        (i & 1 ? within : outer)[block] += fine.coupling[n];
        (j & 1 ? within : outer)[blocks + block] += fine.coupling[cells + n];
        (k & 1 ? within : outer)[2 * blocks + block] += fine.coupling[2 * cells + n];
        const own = fine.leak[n];
        if (own === 0) continue;
        leak[block] += own;
        tilt[block] += i & 1 ? own : -own;
        tilt[blocks + block] += j & 1 ? own : -own;
        tilt[2 * blocks + block] += k & 1 ? own : -own;
      }
  return { leak, outer, within, tilt };
}

/**
 * The matrix of cells twice the size, as of resistors in series: what crosses a block's face, or leaks from one side of
 * it, must first cross half of the block. The multigrid just halves every sum, and leaves the error at surfaces and narrow
 * openings to its iterations. A network has only one pass.
 */
export function coarsenMatrix(fine: Matrix): Matrix {
  const counts = byAxis((axis) => Math.ceil(fine.counts[axis] / 2));
  const { leak, outer, within, tilt } = gatherBlocks(fine, counts);
  const blocks = leak.length;
  const coupling = new Float32Array(3 * blocks);
  const detours = new Float32Array(blocks);
  const halfway = (face: number, least: number): number => (within[face] > 0 ? 0.5 / Math.max(within[face], least) : 0);
  stridesOf(counts).forEach((stride, axis) => {
    for (let n = 0, face = axis * blocks; n < blocks; n++, face++) {
      const sum = outer[face];
      if (sum > 0) coupling[face] = 1 / (1 / sum + halfway(face, sum) + halfway(face - stride, sum));
      if (leak[n] === 0) continue;
      const lopsided = tilt[face] / leak[n];
      detours[n] +=
        lopsided * lopsided * halfway(face, Math.max(1, sum, n + stride < blocks ? outer[face + stride] : 0));
    }
  });
  return { counts, coupling, leak: leak.map((sum, n) => sum / (1 + sum * detours[n])) };
}
