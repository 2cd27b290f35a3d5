// In the thesis a cell is all liquid, all air or all solid. Gambol's solver also knows where the surface and the walls
// cut a cell, which the thesis's inputs cannot show. So its networks are trained and played on whole cells.
import { stridesOf } from '../../../geometry/field/lattice.ts';
import { applyMatrix, blend, inner, inverseOf } from '../../../worlds/liquid/pressure/network/matrix.ts';
import type { Matrix, SolvedProblem } from '../../../worlds/liquid/pressure/network/problem.ts';
import type { SolverKit } from '../../../worlds/liquid/pressure/solver.ts';

/** Of the squared residual. */
const TOLERANCE = 1e-10;
const MOST_ITERATIONS = 1000;

function conjugateGradients(matrix: Matrix, source: Float32Array): Float32Array {
  let [answer, residual, direction] = [blend(0, source), source, source];
  const goal = TOLERANCE * inner(source, source);
  for (let left = inner(source, source), n = 0; left > goal && n < MOST_ITERATIONS; n++) {
    const undone = applyMatrix(matrix, direction);
    const step = left / inner(direction, undone);
    answer = blend(1, answer, step, direction);
    residual = blend(1, residual, -step, undone);
    const before = left;
    left = inner(residual, residual);
    direction = blend(1, residual, left / before, direction);
  }
  return answer;
}

/** The same source, with every face between liquid and liquid or air wide open. */
export function onWholeCells(problem: SolvedProblem): SolvedProblem {
  const { counts, solid, source } = problem;
  const inverse = inverseOf(problem);
  const cells = inverse.length;
  const [coupling, towardAir] = [new Float32Array(3 * cells), new Float32Array(cells)];
  stridesOf(counts).forEach((stride, axis) => {
    for (let high = stride; high < cells; high++) {
      const low = high - stride;
      if (Math.floor(high / stride) % counts[axis] === 0 || solid[low] > 0 || solid[high] > 0) continue;
      if (inverse[low] > 0 && inverse[high] > 0) coupling[axis * cells + high] = 1;
      else if (inverse[low] > 0 || inverse[high] > 0) towardAir[inverse[low] > 0 ? low : high]++;
    }
  });
  // Liquid that touches no air keeps the leak that fixes its pressure.
  const matrix = { counts, coupling, leak: towardAir.map((faces, n) => faces || problem.leak[n]) };
  return { ...problem, ...matrix, answer: conjugateGradients(matrix, source) };
}

/** Moves the surface out to the centres of the air cells before each solve. Only FLIP, which finds it afresh, allows that. */
export function withWholeCells(kit: SolverKit): SolverKit {
  return {
    ...kit,
    make(team, level, grid) {
      const solver = kit.make(team, level, grid);
      const { block } = level;
      const prepare = (): void => {
        const [phi, leak] = [grid.phi, level.leak].map((field) => block.view(field));
        const opens = [0, 1, 2].map((axis) => block.view(grid.open + axis * block.field));
        const strides = [1, block.row / 4, block.slab / 4];
        for (let at = 0; at < block.counts[2] * strides[2]; at++) {
          if (leak[at] === 0) continue;
          let towardAir = 0;
          strides.forEach((stride, axis) => {
            for (const other of [at - stride, at + stride]) {
              const open = opens[axis][Math.max(at, other)];
              if (!(open > 0) || phi[other] < 0) continue;
              phi[other] = 0;
              towardAir += open;
            }
          });
          leak[at] = towardAir || leak[at];
        }
        solver.prepare();
      };
      return {
        unchecked: solver.unchecked,
        prepare,
        solve: (x, b, limits) => solver.solve(x, b, limits),
        estimate: (x, b) => solver.estimate(x, b),
      };
    },
  };
}
