// The keys of one prop's position or rotation, less those that interpolation gives back.
import { toRotationVector, undo } from '../../core/rotation.ts';
import { length, multiply, type Quaternion, subtract, type Vec3 } from '../../core/vector.ts';
import { unitQuaternion } from './animation.ts';

/** The spacing of 32-bit floats, as a share of their size. */
const PRECISION = 1 / 8_388_608;
/** In radians: short of a quarter turn, beyond which an engine that blends without slerp goes visibly wrong. */
const WIDEST_TURN = 1.5;

/** What a channel's values are. Interpolation makes `offset` from one key grow at a steady rate up to the next. */
interface Space<Value extends number[]> {
  offset(from: Value, to: Value): Vec3;
  /** How far the offset of a key that is left out may be from the line, along each axis. */
  tolerance(value: Value): number;
  /** The longest offset that leaving keys out may make. */
  reach: number;
  /** The form in which a value is stored after `previous`. */
  follow(value: Value, previous?: Value): Value;
}

export const POSITIONS: Space<Vec3> = {
  offset: (from, to) => subtract(to, from),
  tolerance: ([x, y, z]) => PRECISION * Math.max(Math.abs(x), Math.abs(y), Math.abs(z)),
  reach: Infinity,
  follow: (value) => [...value],
};

export const ROTATIONS: Space<Quaternion> = {
  offset: (from, to) => toRotationVector(multiply(to, undo(from))),
  tolerance: () => 2 * PRECISION,
  reach: WIDEST_TURN,
  follow(value, previous = value) {
    const unit = unitQuaternion(value);
    const flips = unit.reduce((sum, part, k) => sum + part * previous[k], 0) < 0;
    return flips ? [-unit[0], -unit[1], -unit[2], -unit[3]] : unit;
  },
};

interface Key<Value> {
  time: number;
  value: Value;
}

/**
 * Thins keys as they arrive, in constant time each. Every key since the last one that was kept narrows the range of
 * rates at which a line may leave that one. When a key's own rate is outside the range, the key before it is kept.
 */
export class Channel<Value extends number[]> {
  private readonly space: Space<Value>;
  private readonly kept: Key<Value>[] = [];
  /** The furthest key that a line from the last kept one is known to reach. */
  private reached?: Key<Value>;
  /** It waits here, because a key at the same 32-bit time would replace it. */
  private latest: Key<Value>;
  private readonly slowest: Vec3 = [0, 0, 0];
  private readonly fastest: Vec3 = [0, 0, 0];

  constructor(space: Space<Value>, start: Value) {
    this.space = space;
    this.latest = { time: 0, value: space.follow(start) };
  }

  /** The most keys that `finish` would give. */
  get keys(): number {
    return this.kept.length + 3;
  }

  /** Adds a key, or replaces the last one if it is no earlier. Without a value, the prop holds still until `time`. */
  add(time: number, value: Value = this.latest.value): void {
    const isLater = Math.fround(time) > Math.fround(this.latest.time);
    if (isLater) this.consider(this.latest);
    const previous = this.reached ?? this.kept.at(-1);
    this.latest = { time: isLater ? time : this.latest.time, value: this.space.follow(value, previous?.value) };
  }

  /** The keys from time 0 to the last frame's time, which is stored as `storedEnd`. */
  finish(end: number, storedEnd: number): { times: Float32Array; values: Float32Array } {
    this.add(end);
    this.consider(this.latest);
    const keys = this.reached ? [...this.kept, this.reached] : this.kept;
    const times = Float32Array.from(keys, ({ time }) => time);
    times[keys.length - 1] = Math.max(times[keys.length - 1], storedEnd);
    return { times, values: Float32Array.from(keys.flatMap(({ value }) => value)) };
  }

  private consider(key: Key<Value>): void {
    const { space, kept, slowest, fastest } = this;
    if (kept.length === 0) return void kept.push(key);
    let from = kept[kept.length - 1];
    let offset = space.offset(from.value, key.value);
    if (this.reached && !this.fits(offset, key.time - from.time)) {
      from = this.reached;
      kept.push(from);
      offset = space.offset(from.value, key.value);
      this.reached = undefined;
    }
    const [span, tolerance] = [key.time - from.time, space.tolerance(key.value)];
    for (let axis = 0; axis < 3; axis++) {
      slowest[axis] = Math.max(this.reached ? slowest[axis] : -Infinity, (offset[axis] - tolerance) / span);
      fastest[axis] = Math.min(this.reached ? fastest[axis] : Infinity, (offset[axis] + tolerance) / span);
    }
    this.reached = key;
  }

  private fits(offset: Vec3, span: number): boolean {
    const inRange = (part: number, axis: number) =>
      this.slowest[axis] <= part / span && part / span <= this.fastest[axis];
    return length(offset) <= this.space.reach && offset.every(inRange);
  }
}
