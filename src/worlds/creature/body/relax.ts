// Turns the pose in which a character was modelled into one in which it could stand: arms and tail hang, fingers
// curl, and a snake lies straight. The body is built in that pose, so a joint angle of 0 is relaxed.
import { best, clamp, most } from '../../../core/numbers.ts';
import { aboutAxis, between, turnAbout } from '../../../core/rotation.ts';
import { atan2, cos, sin } from '../../../core/trigonometry.ts';
import { distance, length, type Quaternion, subtract, unit, type Vec3, X, Y, Z } from '../../../core/vector.ts';
import type { Anatomy } from './anatomy.ts';
import {
  areaOf,
  type Bone,
  branchOf,
  centreOf,
  type Figure,
  lineOf,
  lowest,
  moveBranch,
  pointsOfBranch,
  reskin,
  type SkinPoint,
} from './figure.ts';
import { isSprawled, sideOf } from './find-legs.ts';

/** How far a tail stays above the ground when the creature stands, in leg lengths. */
const TAIL_CLEARANCE = 0.2;
const STEEPEST_TAIL = 1.2;

const turn = (bone: Bone, rotation: Quaternion): void => moveBranch(bone, turnAbout(bone.pivot, rotation));

/** From a bone of a chain to the next, or from the last to the middle of its skin. */
export function spanOf(chain: Bone[], at: number): Vec3 {
  const points = at + 1 < chain.length ? [] : pointsOfBranch(chain[at]);
  reskin(points);
  return subtract(chain[at + 1]?.pivot ?? centreOf(points), chain[at].pivot);
}

/** The angle of a vector above the level. */
const elevation = ([x, y, z]: Vec3): number => atan2(y, length([x, 0, z]));

/** Whether the trunk stands over the hips, as a person's does, rather than lying level, as a bird's does. */
export function isUpright({ root, points }: Figure, { legs, neck, spine }: Anatomy): boolean {
  const top = spine.at(-1)?.pivot ?? neck[0]?.pivot ?? centreOf(points);
  return legs.length === 2 && elevation(subtract(top, root.pivot)) > 0.9;
}

/** Whether a tail is a counterweight or an abdomen, which is carried, rather than one that hangs. */
export function isHeavyTail({ points }: Figure, { tail, legs }: Anatomy): boolean {
  if (tail.length === 0) return false;
  const share = areaOf(pointsOfBranch(tail[0])) / areaOf(points);
  return isSprawled(legs) || share > (legs.length === 2 ? 0.12 : 0.25);
}

/** The angle from straight down at which an arm clears the trunk and the hips. */
function clearingAngle(arm: Bone[], trunk: SkinPoint[]): number {
  const [x, y] = arm[0].pivot;
  const forearm = pointsOfBranch(arm[arm.length - 1]);
  const reach = most(forearm.map(({ position }) => distance(position, arm[0].pivot)));
  const thickness = areaOf(forearm) / (2 * Math.PI * 0.6 * reach);
  const beside = trunk.filter(({ position }) => position[1] < y - 0.45 * reach && position[1] > y - reach);
  const angles = beside.map(({ position }) => atan2(Math.abs(position[0]) + thickness - Math.abs(x), y - position[1]));
  return clamp(most(angles) + 0.03, 0.1, 0.9);
}

function curlFingers(forearm: Bone, side: number): void {
  const hand = branchOf(forearm).find(({ children }) => children.length > 2);
  for (const knuckle of hand?.children ?? [])
    for (const [at, bone] of branchOf(knuckle).entries()) {
      const next = bone.children[0];
      if (!next) continue;
      const [x, y, z] = subtract(next.pivot, bone.pivot);
      if (at === 0) turn(bone, between([x, y, z], [x, y, 0.5 * z]));
      turn(bone, aboutAxis(Z, -side * (at === 0 ? 0.2 : 0.45)));
    }
}

function hangArm(arm: Bone[], trunk: SkinPoint[]): void {
  const side = sideOf(arm);
  const raised = elevation(spanOf(arm, 0)) + Math.PI / 2;
  // Shoulders that were modelled with the arms held out sink when the arms come down.
  const collar = arm[0].parent;
  if (collar?.children.length === 1 && raised > 1.1) turn(collar, aboutAxis(Z, -0.16 * side));
  const angle = clearingAngle(arm, trunk);
  if (raised < angle + 0.15) return;
  for (const [at, bone] of arm.entries())
    turn(bone, between(spanOf(arm, at), [side * sin(angle), -cos(angle), at === 0 ? -0.04 : 0.06]));
  if (raised > 0.6) curlFingers(arm[arm.length - 1], side);
}

/** Lays a bird's wing that was modelled spread back along its flank, with its trailing edge down. */
function foldWing(wing: Bone[]): void {
  const side = sideOf(wing);
  const span = unit(subtract(centreOf(pointsOfBranch(wing[0])), wing[0].pivot));
  if (Math.abs(span[0]) < 0.7) return;
  turn(wing[0], between(span, [side, 0, 0]));
  turn(wing[0], aboutAxis(X, -0.9));
  turn(wing[0], aboutAxis(Y, side * 1.2));
}

function hangTail(tail: Bone[], heavy: boolean): void {
  const points = pointsOfBranch(tail[0]);
  const chord = subtract(centreOf(points), tail[0].pivot);
  // A tail that was modelled raised or curled is meant to be carried so.
  if (!heavy && elevation(chord) < 0.35) {
    const sag = (at: number): number => {
      const [, y, z] = spanOf(tail, at);
      return atan2(-y, -z);
    };
    const modelled = tail.map((_, at) => sag(at));
    for (const [at, bone] of tail.entries()) {
      const droop = 0.45 + 0.65 * sin((Math.PI * 0.8 * (at + 0.5)) / tail.length);
      // It never hangs quite straight down, where the hind legs would pass through it.
      const wanted = Math.min(
        STEEPEST_TAIL,
        clamp(droop, modelled[at], modelled[at] + (modelled[at] < -0.3 ? 0.3 : 1.1)),
      );
      turn(bone, aboutAxis(X, sag(at) - wanted));
    }
  }
  // What would trail is lifted, at the joint that costs the least change.
  const floor = Math.min(TAIL_CLEARANCE, 0.5 * tail[0].pivot[1]);
  for (let round = 0; round < 40; round++) {
    reskin(points);
    if (lowest(points) >= floor) break;
    const { position } = best(points, (point) => -point.position[1]);
    const ahead = tail.filter(({ pivot }) => pivot[2] > position[2] + 0.05);
    for (const bone of ahead) turn(bone, aboutAxis(X, 0.04 / ahead.length));
  }
}

/** Lifts whatever else would drag when the creature walks: an elephant's trunk, a cape, the tip of a sword. */
function liftDangling({ root, points }: Figure, { legs, spine, neck, tail, arms }: Anatomy): void {
  const jointed = new Set([
    root,
    ...spine,
    ...neck,
    ...arms.flat(),
    ...[...legs, tail].flatMap((chain) => chain.slice(0, 1).flatMap(branchOf)),
  ]);
  const loose = branchOf(root).filter((bone) => !branchOf(bone).some((below) => jointed.has(below)));
  const skin = points.filter(({ influences }) => loose.includes(influences[0].bone));
  for (let round = 0; round < 60 && lowest(skin) < TAIL_CLEARANCE; round++) {
    const { position, influences } = best(skin, (point) => -point.position[1]);
    const above = lineOf(influences[0].bone).filter((bone) => loose.includes(bone) && bone.pivot[1] > TAIL_CLEARANCE);
    if (above.length === 0) return;
    const top = above[above.length - 1];
    const outwards = position[2] > top.pivot[2] + 0.05 * Math.sign(root.pivot[2] - top.pivot[2]) ? -1 : 1;
    for (const bone of above) turn(bone, aboutAxis(X, (outwards * 0.08) / above.length));
    reskin(skin);
  }
}

/** Lays a body with no legs along Z. Small bends are left, as they belong to its shape. */
function straighten(backbone: Bone[]): void {
  for (let at = 1; at < backbone.length; at++) {
    const [x, y, z] = spanOf(backbone, at);
    turn(backbone[at], aboutAxis(Y, atan2(x, -z)));
    const slope = elevation([x, y, z]);
    if (Math.abs(slope) > 0.25 && at + 1 < backbone.length) turn(backbone[at], aboutAxis(X, -slope));
  }
}

/** Relaxes a figure whose legs are 1 long. */
export function relax(figure: Figure, anatomy: Anatomy): void {
  const { legs, arms, tail, spine } = anatomy;
  if (legs.length === 0) straighten([figure.root, ...spine]);
  if (tail.length > 0) hangTail(tail, isHeavyTail(figure, anatomy));
  const inArms = new Set(arms.flatMap(([shoulder]) => pointsOfBranch(shoulder)));
  const trunk = figure.points.filter((point) => !inArms.has(point));
  for (const arm of arms)
    if (isUpright(figure, anatomy)) hangArm(arm, trunk);
    else if (legs.length === 2) foldWing(arm);
  reskin(figure.points);
  if (legs.length > 0 && !isSprawled(legs)) liftDangling(figure, anatomy);
  reskin(figure.points);
}
