// How wrong an answer is.
import { stridesOf } from '../../../geometry/field/lattice.ts';
import { applyMatrix, blend, inner } from '../../../worlds/liquid/pressure/network/matrix.ts';
import type { Pass } from '../../../worlds/liquid/pressure/network/network.ts';
import type { SolvedProblem } from '../../../worlds/liquid/pressure/network/problem.ts';
import type { PressureRecipe } from './recipe.ts';

type LossSettings = Pick<PressureRecipe['training'], 'loss' | 'obstacleWeight'>;

/** A start with less than this share of the answer's energy in its error is as good as the answer. */
const ROUNDING = 1e-6;

/** eᵀ·A·e, for the error e of a pressure: the squared error of the velocity that it leaves. */
export function energyError(problem: SolvedProblem, pressure: Float32Array): number {
  const error = blend(1, pressure, -1, problem.answer);
  return inner(error, applyMatrix(problem, error));
}

/** A problem whose guess leaves nothing to learn is started from zero instead. */
export function worthLearning(problem: SolvedProblem): SolvedProblem {
  const isSolved = energyError(problem, problem.guess) < ROUNDING * inner(problem.answer, problem.source);
  return isSolved ? { ...problem, guess: new Float32Array(problem.guess.length) } : problem;
}

/** Liquid reaches the edge of its window only at a wall of the tank. */
function cellWeights({ counts, solid }: SolvedProblem, obstacleWeight: number): Float32Array {
  const [nx, ny, nz] = counts;
  const [, row, slab] = stridesOf(counts);
  const weights = new Float32Array(solid.length).fill(obstacleWeight);
  for (let k = 1; k < nz - 1; k++)
    for (let j = 1; j < ny - 1; j++)
      for (let i = 1, n = 1 + row * j + slab * k; i < nx - 1; i++, n++)
        if (solid[n - 1] + solid[n + 1] + solid[n - row] + solid[n + row] + solid[n - slab] + solid[n + slab] === 0)
          weights[n] = 1;
  return weights;
}

/** The share of the start's error that a pass leaves, and the slopes of that with respect to the correction. */
interface Loss {
  share: number;
  slopes: Float32Array;
}

function energyLoss(problem: SolvedProblem, { start, residual, correction }: Pass, left: Float32Array): Loss {
  const wanted = blend(1, problem.answer, -1, start);
  const before = Math.max(0, inner(wanted, residual)) || Infinity;
  const after = Math.max(0, inner(blend(1, wanted, -1, correction), left));
  return { share: after / before, slopes: blend(-2 / before, left) };
}

function divergenceLoss(problem: SolvedProblem, { residual }: Pass, left: Float32Array, obstacleWeight: number): Loss {
  const weighted = cellWeights(problem, obstacleWeight);
  let sum = 0;
  for (let n = 0; n < weighted.length; n++) {
    sum += weighted[n] * residual[n] * residual[n];
    weighted[n] *= left[n];
  }
  const before = sum || Infinity;
  return { share: inner(weighted, left) / before, slopes: blend(-2 / before, applyMatrix(problem, weighted)) };
}

export function lossOf({ loss, obstacleWeight }: LossSettings, problem: SolvedProblem, pass: Pass): Loss {
  const left = blend(1, pass.residual, -1, applyMatrix(problem, pass.correction));
  if (loss === 'energy') return energyLoss(problem, pass, left);
  const divergence = divergenceLoss(problem, pass, left, obstacleWeight);
  if (loss === 'divergence') return divergence;
  const energy = energyLoss(problem, pass, left);
  return { share: (energy.share + divergence.share) / 2, slopes: blend(0.5, energy.slopes, 0.5, divergence.slopes) };
}
