// Measures of limbs, in a figure whose mirror plane is x = 0. A limb is a run of bones, from the trunk outwards.
import { square, sum } from '../../../core/numbers.ts';
import { cross, distance, dot, subtract, unit, type Vec3 } from '../../../core/vector.ts';
import { areaOf, type Bone, branchOf, centreOf, pathLength, pointsOfBranch } from './figure.ts';

const mirrored = ([x, y, z]: Vec3): Vec3 => [-x, y, z];

/** The middle of a bone's skin, or of the skin beyond it if it has none. */
export function middleOf(bone: Bone): Vec3 {
  const points = bone.points.length > 0 ? bone.points : pointsOfBranch(bone);
  return points.length > 0 ? centreOf(points) : bone.pivot;
}

export const tipOf = (limb: Bone[]): Vec3 => middleOf(limb[limb.length - 1]);

/** 1 for the creature's left, and -1 for its right. */
export const sideOf = (limb: Bone[]): number => Math.sign(tipOf(limb)[0]) || 1;

/** From the first joint to the middle of the last bone's skin. */
export const limbLength = (limb: Bone[]): number =>
  pathLength(limb) + distance(limb[limb.length - 1].pivot, tipOf(limb));

/** Across a bone, the thickness of its skin as a share of the width: 1 for a round tube. */
function roundness(bone: Bone, end: Vec3): number {
  const centre = middleOf(bone);
  const along = unit(subtract(end, bone.pivot));
  const first = unit(cross(along, Math.abs(along[1]) < 0.7 ? [0, 1, 0] : [1, 0, 0]));
  const second = cross(along, first);
  const moment = (a: Vec3, b: Vec3): number =>
    sum(
      bone.points.map(
        ({ position, area }) => area * dot(subtract(position, centre), a) * dot(subtract(position, centre), b),
      ),
    );
  const [a, b, both] = [moment(first, first), moment(second, second), moment(first, second)];
  const difference = Math.sqrt(square(a - b) + 4 * square(both));
  return a + b > 0 ? Math.sqrt(Math.max(0, a + b - difference) / (a + b + difference)) : 1;
}

/** Whether a limb's skin is flat, as that of a cape, a skirt, a fin or a wing is. */
export const isSheet = (limb: Bone[]): boolean =>
  sum(limb.map((bone, at) => areaOf(bone.points) * (roundness(bone, limb[at + 1]?.pivot ?? middleOf(bone)) - 0.25))) <
  0;

/** Those of the pairs that are not sheets, if there are any. */
export function preferSolid(pairs: Bone[][][]): Bone[][][] {
  const solid = pairs.filter((pair) => !pair.every(isSheet));
  return solid.length > 0 ? solid : pairs;
}

/** How much the lengths of two limbs' bones differ. No pose changes it, so it tells neighbours from true pairs. */
const unlikeness = (a: Bone[], b: Bone[]): number =>
  sum(a.map((_, at) => Math.abs(pathLength(a.slice(at, at + 2)) - pathLength(b.slice(at, at + 2)))));

/** Matches limbs on the left with their likes on the right, the best match first. The rest are dropped. */
export function pairUp(limbs: Bone[][]): [Bone[], Bone[]][] {
  const measured = limbs.map((limb) => ({ limb, tip: tipOf(limb), size: limbLength(limb) }));
  const matches = measured
    .filter(({ tip }) => tip[0] > 0)
    .flatMap((left) =>
      measured
        .filter(({ tip, size }) => tip[0] < 0 && Math.abs(size - left.size) < 0.2 * left.size)
        .map((right) => ({
          pair: [left.limb, right.limb] as [Bone[], Bone[]],
          error:
            distance(mirrored(left.limb[0].pivot), right.limb[0].pivot) + 0.3 * distance(mirrored(left.tip), right.tip),
          size: left.size,
          unlike: unlikeness(left.limb, right.limb),
        })),
    );
  const taken = new Set<Bone[]>();
  return matches
    .filter(({ error, size }) => error < 0.6 * size)
    .sort((a, b) => a.error + 5 * a.unlike - (b.error + 5 * b.unlike))
    .map(({ pair }) => pair)
    .filter((pair) => pair.every((limb) => !taken.has(limb)) && pair.every((limb) => taken.add(limb)));
}

/** Whether a bone has its like beside it, as an arm or an ear has. The head may be turned, or one hand may be full. */
export function hasTwin(bone: Bone): boolean {
  const { parent } = bone;
  if (!parent) return false;
  const alike = (a: number, b: number, share: number): boolean => Math.abs(a - b) <= share * Math.max(a, b);
  const isTwin = (other: Bone, placeOf: (bone: Bone) => Vec3): boolean => {
    const [a, b] = [placeOf(bone), placeOf(other)];
    const apart = distance(a, b);
    if (apart <= 0.02 * distance(bone.pivot, middleOf(bone))) return false;
    if (distance(mirrored(a), b) < 0.2 * apart) return true;
    const level = Math.abs(a[0] - b[0]) > 0.5 * apart && Math.abs(a[1] - b[1]) < 0.25 * apart;
    const asFar = alike(distance(a, parent.pivot), distance(b, parent.pivot), 0.05);
    return level && asFar && branchOf(bone).length === branchOf(other).length;
  };
  return parent.children.some(
    (other) =>
      other !== bone &&
      alike(areaOf(bone.points), areaOf(other.points), 0.3) &&
      (isTwin(other, ({ pivot }) => pivot) || isTwin(other, middleOf)),
  );
}
