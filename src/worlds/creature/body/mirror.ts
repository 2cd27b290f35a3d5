// Finds the plane between a figure's left and right. The pose may be lopsided, and a hand may hold a sword, so the
// plane is the one that mirrors the most joints exactly, rather than all of them roughly.
import { best, mean, square, sum } from '../../../core/numbers.ts';
import { cos, DEGREE } from '../../../core/trigonometry.ts';
import {
  addScaled,
  byAxis,
  distance,
  dot,
  length,
  mix,
  subtract,
  unit,
  type Vec3,
  X,
  Z,
} from '../../../core/vector.ts';
import { areaOf, type Bone, branchOf, centreOf, type Figure, pointsOfBranch } from './figure.ts';

interface Mirror {
  /** The plane's normal, which is level. */
  across: Vec3;
  /** A point on the plane. */
  middle: Vec3;
}

const LEVEL_AXES = [X, Z];

/** Of planes to try, and of bones to try them on. The largest are taken. */
const MOST = { planes: 40, bones: 100 };

export const meanPivot = (bones: Bone[]): Vec3 => byAxis((axis) => mean(bones.map(({ pivot }) => pivot[axis])));

/** The level direction of a vector, put on the X or Z axis if it is within two degrees of it. */
export function levelDirection([x, , z]: Vec3): Vec3 {
  const direction = unit([x, 0, z]);
  const axis = LEVEL_AXES.find((axis) => Math.abs(dot(axis, direction)) > cos(2 * DEGREE));
  return axis ? byAxis((at) => axis[at] * Math.sign(dot(axis, direction)) + 0) : direction;
}

/** The planes between branches that share a parent and are about as large as each other, the largest first. */
function planesBetweenTwins(bones: Bone[], areas: Map<Bone, number>, tolerance: number): Mirror[] {
  const marksOf = (top: Bone): Vec3[] => [...branchOf(top).map(({ pivot }) => pivot), centreOf(pointsOfBranch(top))];
  const twins = bones.flatMap((a, index) =>
    bones
      .slice(index + 1)
      .filter((b) => a.parent === b.parent && (areas.get(b) as number) > 0.7 * (areas.get(a) as number))
      .map((b) => [a, b]),
  );
  return twins.slice(0, MOST.planes).flatMap((pair) => {
    const [a, b] = pair.map(marksOf);
    const at = a.findIndex((mark, at) => b[at] && length([mark[0] - b[at][0], 0, mark[2] - b[at][2]]) > 3 * tolerance);
    return at < 0
      ? []
      : { across: unit([a[at][0] - b[at][0], 0, a[at][2] - b[at][2]]), middle: mix(a[at], b[at], 0.5) };
  });
}

export function findMirror({ root, points }: Figure): Mirror {
  const areas = new Map(branchOf(root).map((bone) => [bone, areaOf(pointsOfBranch(bone))]));
  const bones = [...areas.keys()]
    .sort((a, b) => (areas.get(b) as number) - (areas.get(a) as number))
    .slice(0, MOST.bones);
  const tolerance = 0.004 * Math.sqrt(areaOf(points));
  const marks = bones.flatMap((bone) =>
    (bone.points.length > 0 ? [bone.pivot, centreOf(bone.points)] : [bone.pivot]).map((position) => ({
      position,
      weight: Math.sqrt(areas.get(bone) as number),
    })),
  );
  const closeness = (a: Vec3, b: Vec3): number => 1 / (1 + square(distance(a, b) / tolerance));
  const symmetry = ({ across, middle }: Mirror): number =>
    sum(
      marks.map(({ position, weight }) => {
        const image = addScaled(position, across, -2 * dot(subtract(position, middle), across));
        const match = marks.reduce((most, other) => Math.max(most, closeness(image, other.position)), 0);
        // Lying on the plane says little: all of a person in a T lies on the plane between front and back.
        return weight * (match - 0.9 * closeness(image, position));
      }),
    );
  const middle = meanPivot(bones);
  const planes = [...planesBetweenTwins(bones, areas, tolerance), ...LEVEL_AXES.map((across) => ({ across, middle }))];
  const found = best(planes, symmetry);
  // Joints placed by hand are a little off true, and do not mean that the figure is turned.
  const squared = { ...found, across: levelDirection(found.across) };
  return symmetry(squared) >= 0.75 * symmetry(found) ? squared : found;
}
