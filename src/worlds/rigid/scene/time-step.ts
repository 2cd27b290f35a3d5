import { CUT_OFF } from '../../../core/choices.ts';
import { least, most } from '../../../core/numbers.ts';
import { length, type Vec3 } from '../../../core/vector.ts';
import type { Body } from '../setup.ts';

const LONGEST = 1 / 240;
/** Steps in √(size / g), the time in which a body falls by half its size. */
const STEPS_A_FALL = 20;
/** The most that a body should move in a step, in its sizes, and turn, in radians. */
const MOST_TRAVEL = 0.5;
const MOST_TURN = 0.3;
/** Contacts are found ahead of a body, so a faster one needs no shorter a step than this share of the usual one. */
const SHORTEST_SHARE = 1 / 64;

/** Gravity's strength, as a scale for tolerances. A weightless scene borrows the Earth's. */
export const pullOf = (gravity: Vec3): number => length(gravity) || 9.81;

/** The longest step that suits these bodies, in seconds. */
export function suitableStep(bodies: Body[], gravity: Vec3): number {
  const size = least(bodies.map(({ size }) => size));
  const speed = most(
    bodies.map(({ launch, vary }) => {
      const thrown = length(launch.velocity) + CUT_OFF * most(vary.velocity);
      return Math.sqrt(thrown * thrown + 2 * length(gravity) * Math.max(0, launch.position[1]));
    }),
  );
  const spin = most(bodies.map(({ launch, vary }) => length(launch.spin) + CUT_OFF * most(vary.spin)));
  const usual = Math.min(LONGEST, Math.sqrt(size / pullOf(gravity)) / STEPS_A_FALL);
  return Math.max(SHORTEST_SHARE * usual, Math.min(usual, (MOST_TRAVEL * size) / speed, MOST_TURN / spin));
}
