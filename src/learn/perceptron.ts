import { exp, log } from '../core/exponential.ts';
import { clamp, sum, times } from '../core/numbers.ts';
import type { Random } from '../core/random.ts';
import type { LayerFactors } from './normal-equations/jacobian.ts';

type Layer = Pick<LayerFactors, 'units' | 'fan' | 'first'>;

/** A unit's weights start with a length of this × units^(1/inputs). Nguyen and Widrow's 0.7 fits smooth laws worse. */
const SPREAD = 0.25;

/**
 * Within 1e-13 of tanh, and several times as fast as the one in core/exponential.ts. It takes e²ˣ as the 64th power of
 * a Padé approximant, whose top and bottom are raised apart so that there is only one division.
 */
export function activation(x: number): number {
  const y = clamp(x, -20, 20) / 32;
  const z = y * y;
  const even = 1 + z * (5 / 44 + z * (1 / 792 + z * (1 / 665_280)));
  const odd = y * (1 / 2 + z * (1 / 66 + z * (1 / 15_840)));
  let top = even + odd;
  let bottom = even - odd;
  for (let squaring = 0; squaring < 6; squaring++) {
    top *= top;
    bottom *= bottom;
  }
  return (top - bottom) / (top + bottom);
}

/** Adds a weighted sum of the rows of `from` to `row`. The weights are `step` apart, from `first`. */
function addRows(row: Float64Array, from: Float64Array, weights: Float64Array, first: number, step: number): void {
  const { length } = row;
  let start = 0;
  let weight = first;
  // Three rows at a time, since the loads and stores of `row` cost more than the arithmetic.
  for (; start + 3 * length <= from.length; start += 3 * length, weight += 3 * step) {
    const [a, b, c] = [weights[weight], weights[weight + step], weights[weight + 2 * step]];
    for (let at = 0, source = start; at < length; at++, source++)
      row[at] += a * from[source] + b * from[source + length] + c * from[source + 2 * length];
  }
  for (; start < from.length; start += length, weight += step)
    for (let at = 0; at < length; at++) row[at] += weights[weight] * from[start + at];
}

/** Layers of tanh units, and then a linear layer. It holds no weights. Values are [unit][sample] throughout. */
export class Perceptron {
  readonly layers: Layer[] = [];
  /** How many weights it takes, with the biases. */
  readonly weights: number = 0;

  /** `sizes` counts the inputs, the units of each hidden layer, and the outputs. */
  constructor(sizes: readonly number[]) {
    for (let index = 1; index < sizes.length; index++) {
      const [units, fan] = [sizes[index], sizes[index - 1] + 1];
      this.layers.push({ units, fan, first: this.weights });
      this.weights += units * fan;
    }
  }

  /** Spreads the hidden units' steep parts over inputs from −1 to 1, after Nguyen and Widrow. Every output is 0. */
  start(random: Random): Float64Array {
    const weights = new Float64Array(this.weights);
    for (const { units, fan, first } of this.layers.slice(0, -1)) {
      const length = SPREAD * exp(log(units) / (fan - 1));
      for (let unit = 0; unit < units; unit++) {
        const direction = times(fan - 1, () => random.normal());
        const factor = length / Math.sqrt(sum(direction.map((value) => value * value)));
        const bias = length * ((2 * unit + 1) / units - 1);
        weights.set([...direction.map((value) => value * factor), bias], first + unit * fan);
      }
    }
    return weights;
  }

  /** The inputs of every layer, each with a last row of ones, and then the outputs. */
  activate(weights: Float64Array, inputs: ArrayLike<number>): Float64Array[] {
    const samples = inputs.length / (this.layers[0].fan - 1);
    const values = [new Float64Array(inputs.length + samples).fill(1)];
    values[0].set(inputs);
    for (const [index, { units, fan, first }] of this.layers.entries()) {
      const hidden = index < this.layers.length - 1;
      const from = values[index];
      const to = new Float64Array((hidden ? units + 1 : units) * samples).fill(1, units * samples);
      for (let unit = 0; unit < units; unit++)
        addRows(to.subarray(unit * samples, (unit + 1) * samples), from, weights, first + unit * fan, 1);
      if (hidden) for (let at = 0; at < units * samples; at++) to[at] = activation(to[at]);
      values.push(to);
    }
    return values;
  }

  run(weights: Float64Array, inputs: ArrayLike<number>): Float64Array {
    return this.activate(weights, inputs)[this.layers.length];
  }

  /** Carries the slopes of some residuals back from the outputs, where they are [output][residual][sample]. */
  backpropagate(weights: Float64Array, values: Float64Array[], outputSlopes: Float64Array): LayerFactors[] {
    const samples = values[0].length / this.layers[0].fan;
    const factors: LayerFactors[] = [];
    let slopes = outputSlopes;
    for (let index = this.layers.length - 1; ; index--) {
      const { units, fan, first } = this.layers[index];
      const inputs = values[index];
      factors.unshift({ units, fan, first, inputs, slopes });
      if (index === 0) return factors;
      const rows = slopes.length / units;
      const earlier = new Float64Array((fan - 1) * rows);
      for (let input = 0; input < fan - 1; input++) {
        addRows(earlier.subarray(input * rows, (input + 1) * rows), slopes, weights, first + input, fan);
        for (let start = input * rows; start < (input + 1) * rows; start += samples)
          for (let sample = 0; sample < samples; sample++) {
            const value = inputs[input * samples + sample];
            earlier[start + sample] *= 1 - value * value;
          }
      }
      slopes = earlier;
    }
  }
}
