import fc from 'fast-check';
import { MathUtils, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { applyPose, length, subtract, type Vec3 } from '../../src/core/vector.ts';
import { Motion } from '../../src/geometry/motion.ts';
import { motionFields, shapeWith } from '../../src/geometry/shape-schema.ts';

const SEEDED = { seed: 1, numRuns: 100 };
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 9));

/** The motion of a sphere that is written at the origin, unless `fields` says otherwise. */
function motionOf(keyframes: object[], fields = {}): Motion {
  const spec = shapeWith(motionFields).parse({ sphere: { center: [0, 0, 0], radius: 1 }, keyframes, ...fields });
  return new Motion(spec, spec);
}

const slide = [{ time: 2, position: [4, 0, 0] }];
const xAt = (motion: Motion, times: number[]) => times.map((time) => motion.poseAt(time).position[0]);

describe('a motion', () => {
  test('with no keys, or with keys that agree, stands still', () => {
    for (const keyframes of [[], [{ time: 0 }], [{ time: 1, position: [0, 0, 0] }]]) {
      const motion = motionOf(keyframes, { loop: true });
      expect([motion.moves, motion.topSpeed(0, 5, 1), ...xAt(motion, [0, 5])]).toEqual([false, 0, 0, 0]);
    }
  });

  test('starts where the shape is written, keeps a steady speed, and holds the last key', () => {
    const motion = motionOf(slide, { sphere: undefined, box: { min: [1, 0, 0], max: [3, 0, 0] } });
    expect(xAt(motion, [0, 0.5, 2, 9])).toEqual([2, 2.5, 4, 4]);
    expect([motion.topSpeed(0, 0.1, 1), motion.topSpeed(2, 3, 1)]).toEqual([1, 0]);
  });

  test('starts from a key at time 0, if there is one', () => {
    expect(xAt(motionOf([{ time: 0, position: [-4, 0, 0] }, ...slide]), [0, 1])).toEqual([-4, 0]);
  });

  test('keeps what a key leaves out', () => {
    const pose = motionOf([...slide, { time: 3, rotation: [0, 0, 90] }, { time: 4 }]).poseAt(3.5);
    expect(applyPose(pose, [1, 0, 0])).toEqual(near([4, 1, 0]));
  });

  test('that is smooth follows 3t² − 2t³, and peaks at 1.5 times its mean speed', () => {
    const motion = motionOf(slide, { easing: 'smooth' });
    expect(xAt(motion, [0.5, 1, 1.5])).toEqual([0.625, 2, 3.375]);
    expect([motion.topSpeed(0, 2, 0), motion.topSpeed(0, 0.5, 0), motion.topSpeed(1.5, 3, 0)]).toEqual([3, 2.25, 2.25]);
  });

  test('makes whole turns', () => {
    const motion = motionOf([{ time: 8, rotation: [0, 720, 0] }]);
    expect(applyPose(motion.poseAt(1), [1, 0, 0])).toEqual(near([0, 0, -1]));
    expect(applyPose(motion.poseAt(6), [1, 0, 0])).toEqual(near([-1, 0, 0]));
    expect(motion.topSpeed(0, 1, 2)).toBeCloseTo(Math.PI, 12);
  });

  test('loops', () => {
    const motion = motionOf([...slide, { time: 3, position: [0, 0, 0], rotation: [0, 360, 0] }], { loop: true });
    expect(xAt(motion, [1, 3, 4, 302.5])).toEqual([2, 0, 2, 2]);
    expect([motion.topSpeed(3, 4, 0), motion.topSpeed(3, 1e9, 0)]).toEqual([2, 4]);
  });

  test('gives a playback key at each corner of a straight path, and at the end', () => {
    const motion = motionOf([{ time: 0.25, position: [1, 0, 0] }, ...slide]);
    expect(motion.keysBetween(0, 1).map(({ time }) => time)).toEqual([0.25, 1]);
    expect(motion.keysBetween(0.25, 2).map(({ time }) => time)).toEqual([2]);
  });

  test.each([
    [slide, /^keyframes: the loop does not end where it starts.*"position": \[0, 0, 0\]/],
    [[{ time: 1, rotation: [0, 180, 0] }], /^keyframes: the loop does not end where it starts/],
    [[{ time: 1e-9, rotation: [0, 360, 0] }], /^keyframes: the loop lasts 1e-9 s/],
    [[{ time: 2, rotation: [0, 1e300, 0] }], /^keyframes: the shape makes more than 10000 turns before the key at 2 s/],
  ])('of %j in a loop is refused', (keyframes, message) => {
    expect(() => motionOf(keyframes, { loop: true })).toThrow(message);
  });
});

describe('any motion', () => {
  const vector = (limit: number) => {
    const part = fc.integer({ min: -limit, max: limit });
    return fc.tuple(part, part, part);
  };
  const tenths = (min: number, max: number) => fc.integer({ min, max }).map((count) => count / 10);
  const legs = fc.array(fc.tuple(tenths(1, 10), vector(1), vector(400)), { minLength: 1, maxLength: 4 });
  const motions = fc.tuple(legs, fc.constantFrom('linear', 'smooth'), fc.boolean()).map(([steps, easing, loop]) => {
    let time = 0;
    const keyframes = steps.map(([duration, position, rotation]) => {
      time += duration;
      return { time, position, rotation };
    });
    if (loop) keyframes.push({ time: time + 0.3, position: [0, 0, 0], rotation: [360, 0, 0] });
    return motionOf(keyframes, { easing, loop });
  });

  test('moves no point faster than its top speed', () => {
    fc.assert(
      fc.property(motions, tenths(0, 50), tenths(1, 30), vector(3), (motion, from, span, point: Vec3) => {
        const step = span / 100;
        const placeAt = (k: number) => applyPose(motion.poseAt(from + k * step), point);
        const speeds = Array.from({ length: 100 }, (_, k) => length(subtract(placeAt(k + 1), placeAt(k))) / step);
        expect(Math.max(...speeds)).toBeLessThanOrEqual(motion.topSpeed(from, from + span, length(point)) + 1e-6);
      }),
      SEEDED,
    );
  });

  test('is followed by its playback keys to a degree, and to 0.3% of the longest leg', () => {
    fc.assert(
      fc.property(motions, tenths(0, 50), tenths(1, 10), (motion, from, span) => {
        const keys = [{ time: from, ...motion.poseAt(from) }, ...motion.keysBetween(from, from + span)];
        expect(keys.at(-1)?.time).toBe(from + span);
        for (const [k, after] of keys.slice(1).entries()) {
          const before = keys[k];
          const truth = motion.poseAt((before.time + after.time) / 2);
          const turn = new Quaternion(...before.rotation).slerp(new Quaternion(...after.rotation), 0.5);
          const place = new Vector3(...before.position).lerp(new Vector3(...after.position), 0.5);
          expect(Math.fround(after.time)).toBeGreaterThan(Math.fround(before.time));
          expect(MathUtils.radToDeg(turn.angleTo(new Quaternion(...truth.rotation)))).toBeLessThan(1);
          expect(place.distanceTo(new Vector3(...truth.position))).toBeLessThan(0.003 * Math.sqrt(12));
        }
      }),
      SEEDED,
    );
  });
});
