// Finishes the plan of a body with legs: bends the legs to the feet, and finds the torques.
import { square } from '../../../core/numbers.ts';
import { distance, type Vec3 } from '../../../core/vector.ts';
import type { Leg } from '../body/body.ts';
import type { Placed } from '../body/posture.ts';
import { footOf, reach, responseOf } from '../body/reach.ts';
import { clearGround } from './carriage.ts';
import { torquesOf } from './dynamics.ts';
import type { FootMove } from './footwork.ts';
import type { PlanKey } from './plan.ts';

/** How much a leg's preferred angles count against its foot's goal. */
const PREFERENCE = 1e-3;

/** The point of a leg that balance moves: its ankle, or its tip. */
const endOf = (placed: Placed, leg: Leg): Vec3 =>
  leg.hasAnkle ? placed.pivots[footOf(leg)] : placed.pointOf(footOf(leg), leg.toe);

/**
 * Bends the legs in each posture of a cycle, and returns how far the feet fall short. The first time, each posture
 * starts from the one before, so that knees keep to one side. Later, each refines its own.
 */
export function poseLegs(cycle: Placed[], feet: FootMove[][], first: boolean): number {
  let squares = 0;
  const { legs } = cycle[0].body;
  for (const [key, placed] of cycle.entries()) {
    const { angles } = placed.posture;
    for (const [at, leg] of legs.entries()) {
      const move = feet[key][at];
      if (first)
        for (const { hinge, fold } of leg.hinges) angles[hinge] = cycle[key - 1]?.posture.angles[hinge] ?? fold;
      const hip = placed.body.links[leg.links[0]];
      const shortening =
        1 - distance(placed.pointOf(hip.parent, hip.pivot), move.position) / distance(hip.pivot, move.point);
      const preferred = {
        angles: leg.hinges.map(({ fold, spring }) => fold * move.folding + spring * shortening),
        weight: PREFERENCE,
      };
      squares += square(reach(placed, leg, move, preferred, first && key === 0 ? 16 : 3));
      if (leg.toeHinge === undefined) continue;
      angles[leg.toeHinge] = move.toes;
      placed.place(placed.body.hinges[leg.toeHinge].link);
    }
  }
  return Math.sqrt(squares / cycle.length / legs.length);
}

interface KeyOptions {
  /** The time from one posture to the next. */
  step: number;
  /** The acceleration of the course, towards its left. */
  inward: number;
  tailGap: number;
  /** The share of the weight that is on the feet, in each posture. Default: all of it. */
  borne?: number[];
}

export function keysOf(cycle: Placed[], feet: FootMove[][], { step, inward, tailGap, borne }: KeyOptions): PlanKey[] {
  const { body } = cycle[0];
  for (const placed of cycle) clearGround(placed, tailGap);
  const ground = feet.map((supports, key) => ({ supports, borne: borne?.[key] ?? 1 }));
  const torques = torquesOf(body, cycle, ground, step, inward);
  return cycle.map((placed, key) => ({
    posture: placed.posture,
    torques: torques[key],
    centre: placed.centreOfMass(),
    feet: body.legs.map((leg) => {
      const end = endOf(placed, leg);
      return { end, response: responseOf(placed, leg, end) };
    }),
  }));
}
