// Fits a perceptron by Levenberg–Marquardt, and stops early when the loss on held-out data no longer falls.
import type { Jacobian } from './normal-equations/jacobian.ts';
import type { NormalEquations } from './normal-equations/solver.ts';
import type { Perceptron } from './perceptron.ts';

/** Samples, and how a network's outputs for them are judged. */
export interface Objective {
  samples: number;
  /** [input][sample] */
  inputs: Float64Array;
  /** [residual][sample], from outputs that are [output][sample]. */
  residuals(outputs: Float64Array): Float64Array;
  /** The residuals' derivatives by the outputs, as [output][residual][sample]. */
  slopes(outputs: Float64Array): Float64Array;
}

interface Problem {
  network: Perceptron;
  start: Float64Array;
  training: Objective;
  /** Without it, the last weights are the best. */
  heldOut?: Objective;
  /** The standard deviation of a Gaussian prior on the weights about `start`. Infinity is none, and 0 holds them. */
  freedom: number;
  epochs: number;
}

export interface DescentState {
  values: { epoch: number; bestEpoch: number; bestLoss: number; damping: number; settled: boolean };
  arrays: { weights: Float64Array; best: Float64Array };
}

/** Root mean squares of the residuals. With nothing held out, `validation` is `training`. */
export interface EpochLosses {
  training: number;
  validation: number;
}

const DAMPING = { first: 1, least: 1e-12, most: 1e10, up: 4, down: 3 };
/** Epochs without a better held-out loss, after which the fit ends. */
const PATIENCE = 20;
/** Residuals are of order 1 before a fit, so this much is rounding. */
const NEGLIGIBLE = 1e-12;

function squares(values: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at] * values[at];
  return sum;
}

const rootMeanSquare = (values: Float64Array): number => Math.sqrt(squares(values) / values.length);

export function linearize(
  network: Perceptron,
  weights: Float64Array,
  objective: Objective,
): { residuals: Float64Array; jacobian: Jacobian } {
  const values = network.activate(weights, objective.inputs);
  const outputs = values[values.length - 1];
  const residuals = objective.residuals(outputs);
  const layers = network.backpropagate(weights, values, objective.slopes(outputs));
  const { samples } = objective;
  return { residuals, jacobian: { samples, residuals: residuals.length / samples, weights: weights.length, layers } };
}

export class LevenbergMarquardt {
  private readonly equations: NormalEquations;
  private readonly problem: Problem;
  private readonly values: DescentState['values'];
  private weights: Float64Array;
  private best: Float64Array;

  constructor(equations: NormalEquations, problem: Problem, saved?: DescentState) {
    this.equations = equations;
    this.problem = problem;
    this.weights = (saved?.arrays.weights ?? problem.start).slice();
    this.best = (saved?.arrays.best ?? problem.start).slice();
    const bestLoss = rootMeanSquare(this.residualsOf(problem.heldOut ?? problem.training, problem.start));
    this.values = { epoch: 0, bestEpoch: 0, bestLoss, damping: DAMPING.first, settled: false, ...saved?.values };
  }

  /** Does one epoch, or gives undefined when the fit is over. */
  advance(): EpochLosses | undefined {
    const { values, problem } = this;
    if (values.settled || values.epoch >= problem.epochs || values.epoch - values.bestEpoch >= PATIENCE) return;
    const training = rootMeanSquare(this.step());
    const validation = problem.heldOut ? rootMeanSquare(this.residualsOf(problem.heldOut, this.weights)) : training;
    values.epoch++;
    if (!problem.heldOut || validation < values.bestLoss) {
      this.best = this.weights;
      values.bestEpoch = values.epoch;
      values.bestLoss = validation;
    }
    return { training, validation };
  }

  state(): DescentState {
    return { values: { ...this.values }, arrays: { weights: this.weights.slice(), best: this.best.slice() } };
  }

  /** Raises the damping until a step lowers the cost, and takes it. Returns the residuals that are left. */
  private step(): Float64Array {
    const { values, weights } = this;
    const { network, training, start, freedom } = this.problem;
    const { residuals, jacobian } = linearize(network, weights, training);
    const noise = rootMeanSquare(residuals);
    if (noise > NEGLIGIBLE && freedom > 0) {
      // What is not yet fitted is taken for noise, so the prior holds noisy data firmly and lets exact data go.
      const decay = (noise * noise) / (freedom * freedom);
      const costOf = (left: Float64Array, at: Float64Array): number =>
        squares(left) + decay * squares(at.map((weight, index) => weight - start[index]));
      const cost = costOf(residuals, weights);
      const solve = this.equations.prepare(jacobian, residuals);
      for (; values.damping < DAMPING.most; values.damping *= DAMPING.up) {
        const stiffness = values.damping + decay;
        const centre = weights.map((weight, index) => (decay / stiffness) * (start[index] - weight));
        const tried = solve(stiffness, centre).map((change, index) => weights[index] + change);
        if (!tried.every(Number.isFinite)) continue;
        const left = this.residualsOf(training, tried);
        if (!(costOf(left, tried) < cost)) continue;
        values.damping = Math.max(DAMPING.least, values.damping / DAMPING.down);
        this.weights = tried;
        return left;
      }
    }
    values.settled = true;
    return residuals;
  }

  private residualsOf(objective: Objective, weights: Float64Array): Float64Array {
    return objective.residuals(this.problem.network.run(weights, objective.inputs));
  }
}
