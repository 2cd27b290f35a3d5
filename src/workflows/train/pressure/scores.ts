import { brief, most } from '../../../core/numbers.ts';
import { applyMatrix, blend, inner } from '../../../worlds/liquid/pressure/network/matrix.ts';
import type { SolvedProblem } from '../../../worlds/liquid/pressure/network/problem.ts';
import { energyError } from './loss.ts';

/** What a network leaves of one problem, as shares of what no pressure at all would leave. */
export interface Leftover {
  /** Of the squared divergence, which is Pack's error. */
  divergence: number;
  /** Of the squared error of the velocity. */
  energy: number;
}

export function leftoverOf(problem: SolvedProblem, pressure: Float32Array): Leftover {
  const { source, answer } = problem;
  const left = blend(1, source, -1, applyMatrix(problem, pressure));
  return {
    divergence: inner(left, left) / inner(source, source),
    energy: energyError(problem, pressure) / inner(answer, source),
  };
}

type Spread = { median: number; worst: number };

export function summarize(leftovers: Leftover[]): { problems: number; divergenceLeft: Spread; energyLeft: Spread } {
  const spread = (kind: keyof Leftover): Spread => {
    const shares = leftovers.map((leftover) => leftover[kind]).sort((a, b) => a - b);
    return { median: brief(shares[shares.length >> 1]), worst: brief(most(shares)) };
  };
  return { problems: leftovers.length, divergenceLeft: spread('divergence'), energyLeft: spread('energy') };
}
