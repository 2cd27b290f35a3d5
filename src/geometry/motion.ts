import { badInput } from '../core/errors.ts';
import { toFigures } from '../core/numbers.ts';
import { quaternionFromEuler } from '../core/trigonometry.ts';
import { length, mix, type Pose, subtract, type Vec3 } from '../core/vector.ts';
import { type Placement, placementOf, poseOf } from './shape.ts';
import type { MotionSpec, ShapeSpec } from './shape-schema.ts';

type Key = Placement & { time: number };

/** The stretch between two keys, at its time in one pass of the keyframes. */
interface Leg {
  start: number;
  duration: number;
  metres: number;
  /** The sum over the Euler angles, which bounds the true turn. */
  degrees: number;
}

/** The longest turn between playback keys. Slerp strays from a turn about two axes at once by under a degree in it. */
const DEGREES_PER_KEY = 20;
/** Straight pieces that stand for one smooth leg. They stray from it by at most 0.3% of its length. */
const KEYS_PER_SMOOTH_LEG = 16;

/** Beyond these, listing the playback keys would take longer than any simulation. */
const MOST_TURNS_PER_LEG = 10_000;
const SHORTEST_LOOP_SECONDS = 0.001;

function isSamePose(first: Placement, last: Placement, size: number): boolean {
  const [p, q] = [quaternionFromEuler(first.angles), quaternionFromEuler(last.angles)];
  const alignment = p.reduce((sum, part, index) => sum + part * q[index], 0);
  return Math.abs(alignment) > 1 - 1e-10 && length(subtract(first.position, last.position)) <= 1e-6 * size;
}

/** The path of a keyframed shape. Euler angles are interpolated, not rotations, so 720° is two whole turns. */
export class Motion {
  /** False when the shape has the same pose at all times. */
  readonly moves: boolean;
  private readonly keys: Key[];
  private readonly legs: Leg[];
  private readonly smooth: boolean;
  /** Seconds after which the motion repeats, if it does. */
  private readonly period?: number;

  constructor(shapeSpec: ShapeSpec, spec: MotionSpec) {
    const keys: Key[] = [{ time: 0, ...placementOf(shapeSpec) }];
    for (const { time, position, rotation } of spec.keyframes) {
      const before = keys[keys.length - 1];
      keys[time === 0 ? 0 : keys.length] = {
        time,
        position: position ?? before.position,
        angles: rotation ?? before.angles,
      };
    }
    this.keys = keys;
    this.legs = keys.slice(1).map((key, index) => ({
      start: keys[index].time,
      duration: key.time - keys[index].time,
      metres: length(subtract(key.position, keys[index].position)),
      degrees: subtract(key.angles, keys[index].angles).reduce((sum, turn) => sum + Math.abs(turn), 0),
    }));
    const dizzy = this.legs.findIndex(({ degrees }) => degrees > 360 * MOST_TURNS_PER_LEG);
    if (dizzy >= 0)
      throw badInput(
        `the shape makes more than ${MOST_TURNS_PER_LEG} turns before the key at ${keys[dizzy + 1].time} s. ` +
          'Check its "rotation", or repeat one turn with "loop".',
        { place: 'keyframes' },
      );
    this.moves = this.legs.some(({ metres, degrees }) => metres > 0 || degrees > 0);
    this.smooth = spec.easing === 'smooth';
    if (!spec.loop || !this.moves) return;

    const [first, last] = [keys[0], keys[keys.length - 1]];
    if (last.time < SHORTEST_LOOP_SECONDS)
      throw badInput(`the loop lasts ${last.time} s. Make it at least ${SHORTEST_LOOP_SECONDS} s long.`, {
        place: 'keyframes',
      });
    const size = this.legs.reduce((sum, leg) => sum + leg.metres, length(first.position));
    if (!isSamePose(first, last, size)) {
      const show = (vector: Vec3): string => `[${vector.map((part) => toFigures(part, 8)).join(', ')}]`;
      throw badInput(
        'the loop does not end where it starts, so the shape would jump. End with a key that has ' +
          `"position": ${show(first.position)} and "rotation": ${show(first.angles)}, give or take whole turns.`,
        { place: 'keyframes' },
      );
    }
    this.period = last.time;
  }

  /** The pose at a time in seconds. */
  poseAt(time: number): Pose {
    const local = this.period ? time % this.period : time;
    const index = this.keyBefore(local);
    const [from, to] = [this.keys[index], this.keys[index + 1]];
    if (!to) return poseOf(from);
    const elapsed = Math.max(0, (local - from.time) / (to.time - from.time));
    const share = this.smooth ? elapsed * elapsed * (3 - 2 * elapsed) : elapsed;
    return poseOf({
      position: mix(from.position, to.position, share),
      angles: mix(from.angles, to.angles, share),
    });
  }

  /** An upper bound, in m/s, on the speed between two times of any point within `reach` metres of the origin. */
  topSpeed(from: number, to: number, reach: number): number {
    let top = 0;
    for (const { start, duration, metres, degrees } of this.legsDuring(
      from,
      Math.min(to, from + (this.period ?? to)),
    )) {
      const nearestMiddle = Math.min(Math.max(0.5, (from - start) / duration), (to - start) / duration);
      const pace = this.smooth ? 6 * nearestMiddle * (1 - nearestMiddle) : 1;
      top = Math.max(top, (pace * (metres + reach * degrees * (Math.PI / 180))) / duration);
    }
    return top;
  }

  /** Keys after `from` that end at `to`, close enough that straight lines and slerp between them follow the motion. */
  keysBetween(from: number, to: number): (Pose & { time: number })[] {
    // Files hold times as 32-bit floats, in which keys closer than this would fall together.
    const gap = to * 2 ** -21;
    const times: number[] = [];
    for (const { start, duration, metres, degrees } of this.legsDuring(from, to)) {
      const eases = this.smooth && (metres > 0 || degrees > 0);
      const turns = Math.ceil(((eases ? 1.5 : 1) * degrees) / DEGREES_PER_KEY);
      const pieces = Math.max(eases ? KEYS_PER_SMOOTH_LEG : 1, turns);
      for (let piece = Math.max(1, Math.floor(((from - start) / duration) * pieces)); piece <= pieces; piece++) {
        const time = start + (duration * piece) / pieces;
        if (time >= to - gap) break;
        if (time > (times.at(-1) ?? from) + gap) times.push(time);
      }
    }
    return [...times, to].map((time) => ({ time, ...this.poseAt(time) }));
  }

  /** The index of the last key that is not after `time`. */
  private keyBefore(time: number): number {
    let low = 0;
    let high = this.keys.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.keys[middle].time <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** The legs under way between two times, with `start` moved to the pass of the loop in which they fall. */
  private *legsDuring(from: number, to: number): Iterable<Leg> {
    const period = this.period ?? 0;
    let pass = period && Math.floor(from / period);
    let index = this.keyBefore(from - pass * period);
    for (;;) {
      if (index === this.legs.length) {
        if (!period) return;
        pass++;
        index = 0;
      }
      const leg = this.legs[index++];
      const start = leg.start + pass * period;
      if (start >= to && start > from) return;
      yield { ...leg, start };
    }
  }
}
