// Least-squares parabolas through runs of positions. They are written in the polynomials 1, τ and q(τ), which are
// orthogonal over the run's times, so the bend can be replaced by a known one without fitting the rest again.
import { byAxis, type Vec3 } from '../../../../core/vector.ts';
import type { Track } from '../../../../formats/recordings/recording.ts';

/** How every body accelerates between hits. */
export interface Flight {
  gravity: Vec3;
  /** Slows a body in proportion to its speed. */
  drag: number;
  /** Slows a moving body at a steady rate. */
  friction: number;
}

export const FREE_FLIGHT: Flight = { gravity: [0, 0, 0], drag: 0, friction: 0 };

/** A track with the standard deviation of one coordinate. */
export interface NoisyTrack extends Track {
  noise: number;
}

/** Where an arc is at some time. The variances are those of one coordinate. */
interface ArcPoint {
  position: Vec3;
  velocity: Vec3;
  positionVariance: number;
  velocityVariance: number;
  covariance: number;
}

/** In units of the noise's variance: what a speed must explain for a body to count as moving. */
const MOVING = 16;

/** Grows a frame at a time, from the frame `from`. After `add`, `fit` brings the other fields up to date. */
export class Arc {
  readonly track: NoisyTrack;
  readonly from: number;
  count = 0;
  readonly velocity: Vec3 = [0, 0, 0];
  /** As the positions alone have it, and the inverse of its variance. */
  readonly acceleration: Vec3 = [0, 0, 0];
  precision = 0;
  /** As the flight has it. */
  readonly expected: Vec3 = [0, 0, 0];
  /** The inverse of the speed, or 0 for a body at rest. */
  slowness = 0;
  /** Sums of squares over the noise's variance: what is left along each axis, and what `expected` would add. */
  readonly misfits: Vec3 = [0, 0, 0];
  surprise = 0;
  /** Σt, Σt², Σt³ and Σt⁴, and then Σx, Σxt, Σxt² and Σx² for each axis, from the first frame's time and place. */
  private readonly sums = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
  private spread = 0;
  private skew = 0;

  constructor(track: NoisyTrack, from: number) {
    this.track = track;
    this.from = from;
  }

  /** The frame after its last. */
  get to(): number {
    return this.from + this.count;
  }

  add(): void {
    const { sums, from, to } = this;
    const { times, positions } = this.track;
    const t = times[to] - times[from];
    sums[0] += t;
    sums[1] += t * t;
    sums[2] += t * t * t;
    sums[3] += t * t * t * t;
    for (let axis = 0, at = 4; axis < 3; axis++, at += 4) {
      const x = positions[3 * to + axis] - positions[3 * from + axis];
      sums[at] += x;
      sums[at + 1] += x * t;
      sums[at + 2] += x * t * t;
      sums[at + 3] += x * x;
    }
    this.count++;
  }

  /** It takes three frames. */
  fit({ gravity, drag, friction }: Flight): this {
    const { sums, count, velocity, acceleration, expected, misfits } = this;
    const weight = 1 / (this.track.noise * this.track.noise);
    const mid = sums[0] / count;
    const spread = sums[1] - mid * sums[0];
    const skew = (sums[2] - mid * (3 * sums[1] - 2 * mid * sums[0])) / spread;
    const fourth = sums[3] - mid * (4 * sums[2] - mid * (6 * sums[1] - 3 * mid * sums[0]));
    const bendSpread = fourth - spread * (skew * skew + spread / count);
    let speedSquared = 0;
    for (let axis = 0, at = 4; axis < 3; axis++, at += 4) {
      const slope = sums[at + 1] - mid * sums[at];
      const bend = sums[at + 2] - mid * (sums[at + 1] + slope) - skew * slope - (spread / count) * sums[at];
      velocity[axis] = slope / spread;
      acceleration[axis] = (2 * bend) / bendSpread;
      const explained = (sums[at] * sums[at]) / count + slope * velocity[axis] + (bend * acceleration[axis]) / 2;
      misfits[axis] = weight * (sums[at + 3] - explained);
      speedSquared += velocity[axis] * velocity[axis];
    }
    this.spread = spread;
    this.skew = skew;
    this.precision = (weight * bendSpread) / 4;
    this.slowness = weight * speedSquared * spread > MOVING ? 1 / Math.sqrt(speedSquared) : 0;
    this.surprise = 0;
    for (let axis = 0; axis < 3; axis++) {
      expected[axis] = gravity[axis] - (drag + friction * this.slowness) * velocity[axis];
      const miss = acceleration[axis] - expected[axis];
      this.surprise += this.precision * miss * miss;
    }
    return this;
  }

  /** Whether it bends too unlike the flight for noise to be the cause. */
  get bendsAlone(): boolean {
    return this.surprise > 20;
  }

  at(time: number): ArcPoint {
    const { sums, count, spread, skew, from, bendsAlone, velocity } = this;
    const { times, positions, noise } = this.track;
    const tau = time - times[from] - sums[0] / count;
    const [bend, rate] = [(tau * (tau - skew) - spread / count) / 2, tau - skew / 2];
    const acceleration = bendsAlone ? this.acceleration : this.expected;
    const [variance, doubt] = [noise * noise, bendsAlone ? 1 / this.precision : 0];
    const middle = (axis: number): number => positions[3 * from + axis] + sums[4 + 4 * axis] / count;
    return {
      position: byAxis((axis) => middle(axis) + velocity[axis] * tau + acceleration[axis] * bend),
      velocity: byAxis((axis) => velocity[axis] + acceleration[axis] * rate),
      positionVariance: variance * (1 / count + (tau * tau) / spread) + doubt * bend * bend,
      velocityVariance: variance / spread + doubt * rate * rate,
      covariance: (variance * tau) / spread + doubt * bend * rate,
    };
  }
}

export function arcOver(track: NoisyTrack, from: number, to: number, flight: Flight): Arc {
  const arc = new Arc(track, from);
  while (arc.to < to) arc.add();
  return arc.fit(flight);
}
