// The sole of a leg, and the way each of its joints folds.
import { clamp, mean, sum } from '../../../core/numbers.ts';
import { atan2 } from '../../../core/trigonometry.ts';
import { cross, distance, dot, subtract, unit, type Vec3, X, Y, Z } from '../../../core/vector.ts';
import type { Build, Hinge, LegHinge } from './body.ts';
import { type Bone, highest, lowest, pointsOfBranch, type SkinPoint } from './figure.ts';

export type HingeShape = Pick<Hinge, 'motion' | 'axis' | 'through' | 'low' | 'high'> & Partial<Omit<LegHinge, 'hinge'>>;

export interface LegShape {
  /** The bones that get joints, with their hinges. The last is the foot. */
  joints: { bone: Bone; hinges: HingeShape[] }[];
  toes?: Bone;
  hasAnkle: boolean;
  heel: Vec3;
  toe: Vec3;
  pads: Vec3[];
  reach: number;
}

/** A joint that is bent less than this at rest does not show which way it folds. */
const STRAIGHT = 0.14;
/** How far a joint folds, from straight. */
const FULL_FOLD = 2.6;

/** The skin that a foot stands on. */
function footPoints(leg: Bone[]): SkinPoint[] {
  const own = leg.findLast((bone) => pointsOfBranch(bone).length >= 3) ?? leg[0];
  return pointsOfBranch(own);
}

function soleOf(leg: Bone[], build: Build): Pick<LegShape, 'heel' | 'toe' | 'pads' | 'toes'> {
  const points = footPoints(leg);
  const y = lowest(points);
  const sole = points.filter(({ position }) => position[1] < y + (build === 'biped' ? 0.035 : 0.025));
  const [right, left, back, tip] = [lowest(sole, 0), highest(sole, 0), lowest(sole, 2), highest(sole, 2)];
  const x = (left + right) / 2;
  if (tip - back < (build === 'sprawled legs' ? 0.12 : 0.04) || leg.length < 3) {
    const point: Vec3 = [x, y, (back + tip) / 2];
    return { heel: point, toe: point, pads: [point] };
  }
  // Toes bend as one only if they are one chain. Several toes stay as they were modelled.
  const below: Bone[] = [];
  for (let bone = leg[leg.length - 1]; bone.children.length === 1; bone = bone.children[0])
    below.push(bone.children[0]);
  const isBall = ({ pivot, points }: Bone): boolean =>
    points.length > 0 && pivot[1] < y + 0.06 && tip - pivot[2] > 0.04;
  const toes = below.find((bone) => isBall(bone) && bone.pivot[2] > back + 0.45 * (tip - back));
  const front = toes ? toes.pivot[2] + 0.2 * (tip - toes.pivot[2]) : tip;
  const across = build === 'biped' ? [right, left] : [x];
  const pads = across.flatMap((edge) => [back, front].map((z): Vec3 => [edge, y, z]));
  return { heel: [x, y, back], toe: [x, y, front], pads, toes };
}

/**
 * Which way a straight joint folds: 1 like a knee, and -1 like an elbow or a hock. In a foreleg the elbow is level
 * with the chest's underside, so a joint well below that is the wrist, which folds like a knee.
 */
function customaryFold(index: number, height: number, fore: boolean, belly: number): number {
  if (fore) return height < 0.72 * belly || index > 1 ? 1 : -1;
  return index === 1 ? 1 : -1;
}

/** What decides how a leg's joints move. */
interface Limb {
  build: Build;
  sprawled: boolean;
  fore: boolean;
  /** The height of the trunk's underside. */
  belly: number;
  /** The axis about which it folds. */
  normal: Vec3;
}

type LegJoint = LegShape['joints'][number];

function hipHinges({ sprawled, normal }: Limb): HingeShape[] {
  return [
    { motion: 'yaw', axis: Y, low: -1.1, high: 1.1, reluctance: sprawled ? 1 : 3 },
    ...(sprawled ? [] : [{ motion: 'roll', axis: Z, low: -0.8, high: 0.8 } as const]),
    { motion: 'pitch', axis: normal, low: -2.2, high: 1.5, reluctance: 0.3 },
  ];
}

function shrugHinge(shoulder: Vec3): HingeShape {
  return {
    motion: 'shrug',
    axis: X,
    through: subtract(shoulder, [0, 0, 0.5]),
    low: -0.25,
    high: 0.1,
    reluctance: 0.05,
  };
}

function ankleHinges({ build, sprawled }: Limb): HingeShape[] {
  return [
    { motion: 'pitch', axis: X, low: -1.7, high: 2, reluctance: 0.1 },
    ...(build === 'biped' || sprawled ? [{ motion: 'roll', axis: Z, low: -0.8, high: 0.8 } as const] : []),
    ...(sprawled ? [{ motion: 'yaw', axis: Y, low: -1.1, high: 1.1 } as const] : []),
  ];
}

/** The hinge of the leg's `index`th fold, from 1, which is at this height and is bent by this angle at rest. */
function foldHinge({ sprawled, fore, belly, normal }: Limb, index: number, height: number, bend: number): HingeShape {
  const custom = customaryFold(index, height, fore, belly);
  const showsItsWay = Math.abs(bend) > (fore && custom > 0 ? 1.7 : 1) * STRAIGHT || sprawled;
  const way = showsItsWay ? Math.sign(bend) || 1 : custom;
  const [open, shut] = [way * clamp(way * bend, 0, 0.06) - bend, way * FULL_FOLD - bend];
  const wrist = fore && way > 0 && !sprawled;
  return {
    motion: 'pitch',
    axis: normal,
    low: Math.min(open, shut),
    high: Math.max(open, shut),
    reluctance: wrist ? 2 : 1,
    fold: way * (wrist ? 1.1 : 0.2),
    spring: wrist || sprawled ? 0 : 2.6 * way,
  };
}

/** The joints between the hip and the foot. `corners` are the hip, the pivots of the `inner` bones, and the leg's end. */
function foldsOf(limb: Limb, inner: Bone[], corners: Vec3[]): LegJoint[] {
  const candidates = inner.map((bone, at) => {
    const [above, below] = [subtract(corners[at + 1], corners[at]), subtract(corners[at + 2], corners[at + 1])];
    return { bone, bend: atan2(dot(cross(above, below), limb.normal), dot(above, below)) };
  });
  // Bones that only spread a twist along a limb lie dead in line with their parents. Of those, only a knee is kept.
  const leastBend = limb.build === 'biped' ? STRAIGHT : limb.fore ? 0.005 : 0.03;
  const bent = candidates.filter(({ bend }) => Math.abs(bend) > leastBend);
  const middle = (corners[0][1] + corners[corners.length - 1][1]) / 2;
  const knee = candidates.toSorted((a, b) => Math.abs(a.bone.pivot[1] - middle) - Math.abs(b.bone.pivot[1] - middle));
  return (bent.length > 0 ? bent : knee.slice(0, 1)).map(({ bone, bend }, at) => ({
    bone,
    hinges: [foldHinge(limb, at + 1, bone.pivot[1], bend)],
  }));
}

/** How far a leg with its joints at these points can reach. It stops short of straight. */
function reachOf(corners: Vec3[]): number {
  const straight = sum(corners.slice(1).map((corner, at) => distance(corner, corners[at])));
  const atRest = distance(corners[0], corners[corners.length - 1]);
  return Math.min(0.996 * straight, mean([straight, straight, straight, atRest]));
}

/** `fore` is whether it is a foreleg, and `belly` is the height of the trunk's underside. */
export function shapeLeg(bones: Bone[], build: Build, fore: boolean, belly: number): LegShape {
  const sole = soleOf(bones, build);
  const sprawled = build === 'sprawled legs';
  const flat = sole.pads.length > 1;
  const [hip, last] = [bones[0], bones[bones.length - 1]];
  const hasAnkle = bones.length >= 3 && (flat || (!sprawled && last.pivot[1] < 0.45 * hip.pivot[1]));
  // A bone at the very tip of a pointed leg has nothing to turn.
  const leg = !hasAnkle && bones.length > 2 && distance(last.pivot, sole.toe) < 0.08 ? bones.slice(0, -1) : bones;
  const cornersOf = (chain: Bone[]): Vec3[] => [...chain.map(({ pivot }) => pivot), ...(hasAnkle ? [] : [sole.toe])];
  const normal = sprawled ? unit(cross(subtract(sole.toe, hip.pivot), Y)) : X;
  const limb = { build, sprawled, fore, belly, normal };

  const folds = foldsOf(limb, leg.slice(1, hasAnkle ? -1 : undefined), cornersOf(leg));
  // With no elbow, only the wrist could shorten a foreleg, and it would never be straight. The shoulder gives instead.
  const shrugs = fore && folds.length > 0 && folds.every(({ hinges }) => (hinges[0].fold as number) > 0);
  const joints = [
    { bone: hip, hinges: [...(shrugs ? [shrugHinge(hip.pivot)] : []), ...hipHinges(limb)] },
    ...folds,
    ...(hasAnkle ? [{ bone: last, hinges: ankleHinges(limb) }] : []),
  ];
  const reach = (shrugs ? 0.025 : 0) + reachOf(cornersOf(joints.map(({ bone }) => bone)));
  return { ...sole, joints, hasAnkle, reach };
}
