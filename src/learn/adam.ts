// Adam (Kingma and Ba 2015), with the gradient's length clipped and decoupled weight decay.
import { type Packed, pack, unpack } from './packing.ts';

interface AdamSettings {
  /** The share of the mean gradient that is kept at each step. */
  beta1: number;
  /** The same for the mean squared gradient. */
  beta2: number;
  epsilon: number;
  /** A longer gradient is scaled down to this length. */
  clip: number;
  /** The share of each weight that is lost at each step, for each unit of the rate. */
  decay: number;
}

/** Plain JSON, from which a run goes on with the same bits. */
export interface AdamState {
  /** `beta1` and `beta2` to the power of the steps taken. */
  faded: [number, number];
  means: Packed;
  squares: Packed;
}

const DEFAULTS: AdamSettings = { beta1: 0.9, beta2: 0.999, epsilon: 1e-8, clip: Infinity, decay: 0 };

export class Adam {
  private readonly settings: AdamSettings;
  private readonly means: Float32Array;
  private readonly squares: Float32Array;
  private faded: [number, number] = [1, 1];

  constructor(weightCount: number, settings: Partial<AdamSettings> = {}) {
    this.settings = { ...DEFAULTS, ...settings };
    this.means = new Float32Array(weightCount);
    this.squares = new Float32Array(weightCount);
  }

  /** Moves `weights`, and returns the gradient's length before clipping. If that is not finite, nothing changes. */
  step(weights: Float32Array, gradient: Float32Array | Float64Array, rate: number): number {
    const { means, squares } = this;
    const { beta1, beta2, epsilon, clip, decay } = this.settings;
    let squared = 0;
    for (let at = 0; at < gradient.length; at++) squared += gradient[at] * gradient[at];
    const length = Math.sqrt(squared);
    if (!Number.isFinite(length)) return length;

    const scale = length > clip ? clip / length : 1;
    this.faded = [this.faded[0] * beta1, this.faded[1] * beta2];
    const [meanShare, squareShare] = [1 - this.faded[0], 1 - this.faded[1]];
    for (let at = 0; at < weights.length; at++) {
      const slope = scale * gradient[at];
      means[at] = beta1 * means[at] + (1 - beta1) * slope;
      squares[at] = beta2 * squares[at] + (1 - beta2) * slope * slope;
      const direction = means[at] / meanShare / (Math.sqrt(squares[at] / squareShare) + epsilon);
      weights[at] -= rate * (direction + decay * weights[at]);
    }
    return length;
  }

  save(): AdamState {
    return { faded: this.faded, means: pack(this.means), squares: pack(this.squares) };
  }

  /** Returns false, and changes nothing, if the state is damaged or is for another number of weights. */
  restore(state: AdamState): boolean {
    const [means, squares] = [unpack(state?.means), unpack(state?.squares)];
    if (means?.length !== this.means.length || squares?.length !== this.squares.length) return false;
    if (!Array.isArray(state.faded) || state.faded.length !== 2 || !state.faded.every(Number.isFinite)) return false;
    this.faded = [...state.faded];
    this.means.set(means);
    this.squares.set(squares);
    return true;
  }
}
