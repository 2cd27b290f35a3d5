// How a creature carries all but its legs.
import { clamp, most } from '../../../core/numbers.ts';
import { aboutAxis, between, toRotationVector } from '../../../core/rotation.ts';
import { distance, length, multiply, type Quaternion, subtract, type Vec3, X, Y, Z } from '../../../core/vector.ts';
import type { Body } from '../body/body.ts';
import type { Placed } from '../body/posture.ts';

/** Turns are pitch, yaw and roll from the relaxed pose, against the ground. A positive pitch dips the front. */
export interface Carriage {
  pelvis: Vec3;
  chest: Vec3;
  head: Vec3;
  /** How far the neck is lowered, with the head still turned as `head` says. */
  stoop: number;
  /** The pitch and yaw of the tail at a share of its length. Each joint takes its part of them. */
  tail(along: number): [pitch: number, yaw: number];
  /** The forward swing of the arm on one side, the bend of its elbow, and how far it is held out. */
  arm(side: number): [swing: number, elbow: number, spread: number];
}

const AXIS = { pitch: 0, shrug: 0, yaw: 1, roll: 2 };

export const rotationOf = ([pitch, yaw, roll]: Vec3): Quaternion =>
  multiply(multiply(aboutAxis(Y, yaw), aboutAxis(X, pitch)), aboutAxis(Z, roll));

/** Spreads a turn evenly over the hinges of a chain of links. */
function bendChain({ links, hinges }: Body, chain: number[], turn: Vec3, angles: number[]): void {
  for (const link of chain)
    for (const hinge of links[link].hinges) {
      const { motion } = hinges[hinge];
      angles[hinge] = turn[AXIS[motion]] / (motion === 'roll' ? 1 : chain.length);
    }
}

/** The angles of a carriage, with those of the legs at 0. */
export function anglesOf(body: Body, carriage: Carriage): number[] {
  const { links, hinges, spine, neck, tail } = body;
  const angles = hinges.map(() => 0);
  const chest = spine.length > 0 ? carriage.chest : carriage.pelvis;
  bendChain(body, spine, subtract(chest, carriage.pelvis), angles);
  bendChain(body, neck, subtract(carriage.head, chest), angles);
  if (neck.length > 1) {
    angles[links[neck[0]].hinges[1]] += carriage.stoop;
    angles[links[neck[neck.length - 1]].hinges[1]] -= carriage.stoop;
  }
  for (const [at, link] of tail.entries()) {
    const [pitch, yaw] = carriage.tail((at + 0.5) / tail.length);
    angles[links[link].hinges[0]] = yaw / tail.length;
    angles[links[link].hinges[1]] = pitch / tail.length;
  }
  for (const { side, links: arm } of body.arms) {
    const [swing, elbow, spread] = carriage.arm(side);
    angles[links[arm[0]].hinges[0]] = -swing;
    angles[links[arm[0]].hinges[1]] = side * spread;
    if (arm.length < 2) continue;
    // An elbow that was modelled bent has that much less to go.
    const [upper, fore] = [links[arm[0]], links[arm[1]]];
    const bent = length(
      toRotationVector(between(subtract(fore.pivot, upper.pivot), subtract(fore.centre, fore.pivot))),
    );
    angles[fore.hinges[0]] = Math.min(bent, 0.5) - elbow;
  }
  return angles.map((angle, hinge) => clamp(angle, hinges[hinge].low, hinges[hinge].high));
}

/** Turns a hinge, by steps in the direction `way`, until the far ends of some links are `gap` above the ground. */
function raise(placed: Placed, hinge: number, way: number, chain: number[], watched: number, gap: number): void {
  const { links, hinges } = placed.body;
  const { angles } = placed.posture;
  const { pivot } = links[chain[0]];
  const shortfall = (link: number): number => {
    const { from, to, radius } = links[link].shape;
    const end = placed.pointOf(link, distance(from, pivot) > distance(to, pivot) ? from : to);
    const low = Math.min(end[1] - 1.15 * radius, placed.pointOf(link, links[link].tip)[1]);
    return (gap - low) / (distance(end, placed.pivots[chain[0]]) + radius);
  };
  for (let round = 0; round < 12; round++) {
    const room = way > 0 ? hinges[hinge].high - angles[hinge] : angles[hinge] - hinges[hinge].low;
    const lift = Math.min(most(chain.slice(0, watched).map(shortfall)), 0.3, room);
    if (lift < 1e-3) break;
    angles[hinge] += way * lift;
    for (const link of chain) placed.place(link);
  }
}

/** Lifts whatever part of the tail, and bends whichever elbow, would come within `gap` of the ground. */
export function clearGround(placed: Placed, gap: number): void {
  const { links, tail, arms } = placed.body;
  for (const [at, link] of tail.entries()) raise(placed, links[link].hinges[1], 1, tail.slice(at), 2, gap);
  for (const arm of arms) {
    const last = arm.links.slice(-1);
    raise(placed, links[last[0]].hinges[0], -1, last, 1, gap + 0.1);
  }
}
