// Inverse kinematics of one leg, by damped least squares (Wampler 1986).
import { solveLinear } from '../../../core/linear.ts';
import { clamp, times } from '../../../core/numbers.ts';
import { undo } from '../../../core/rotation.ts';
import { cross, length, multiply, type Quaternion, subtract, type Vec3 } from '../../../core/vector.ts';
import type { Leg } from './body.ts';
import type { Placed } from './posture.ts';

/** Three of position and three of rotation. */
export const FOOT_FREEDOMS = 6;

export interface FootGoal {
  /** A point of the foot, where it is in the relaxed pose. */
  point: Vec3;
  /** Where that point should be, and how the foot should be turned. */
  position: Vec3;
  rotation: Quaternion;
  /** What a radian of the foot's rotation is worth, in leg lengths. */
  firmness: number;
}

/** The angle that each of a leg's hinges would take if it could, and how much that counts. */
interface Preference {
  angles: number[];
  weight: number;
}

const DAMPING = 4e-4;
const HELD = 1e3;
const LONGEST_STEP = 0.35;
/** A joint in the ground counts for less than a foot out of place. */
const GROUND_WEIGHT = 0.3;
/** The damping with which a plan's legs answer small corrections. It keeps a straight knee from snapping. */
const RESPONSE_DAMPING = 4e-3;

export const footOf = ({ links }: Leg): number => links[links.length - 1];

/** How much each freedom counts. An ankle with one hinge can only pitch, so its yaw and roll count for little. */
function weightsOf({ body }: Placed, leg: Leg, firmness: number): number[] {
  const pitch = leg.hasAnkle ? firmness : 0;
  const free = body.links[footOf(leg)].hinges.length > 1;
  return [1, 1, 1, pitch, pitch * (free ? 0.5 : 0.3), pitch * (free ? 1 : 0.1)];
}

/** For each hinge, the weighted motion of the foot for each radian, and a place for `keepOffGround`. */
function jacobian({ axes, anchors }: Placed, leg: Leg, point: Vec3, weights: number[]): number[][] {
  return leg.hinges.map(({ hinge }) => {
    const axis = axes[hinge];
    const [x, y, z] = cross(axis, subtract(point, anchors[hinge]));
    return [x, y, z, axis[0] * weights[3], axis[1] * weights[4], axis[2] * weights[5], 0];
  });
}

const inner = (a: number[], b: number[]): number =>
  a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] + a[4] * b[4] + a[5] * b[5] + a[6] * b[6];

const scratch = new Float64Array(32 * 32);

function solveDamped(columns: number[][], damping: number[], sides: number[][]): void {
  const size = columns.length;
  const matrix = size <= 32 ? scratch : new Float64Array(size * size);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < row; column++)
      matrix[row * size + column] = matrix[column * size + row] = inner(columns[row], columns[column]);
    matrix[row * size + row] = inner(columns[row], columns[row]) + damping[row];
  }
  solveLinear(matrix, size, sides);
}

/** If a knee, an elbow or a hock is in the ground, adds its rise to `columns`, and returns the rise that it needs. */
function keepOffGround({ body, pivots, axes, anchors }: Placed, leg: Leg, columns: number[][]): number {
  let [lowest, depth] = [0, 0];
  for (let at = 1; at < leg.links.length - (leg.hasAnkle ? 1 : 0); at++) {
    const { pivot, shape } = body.links[leg.links[at]];
    const short = Math.min(1.25 * shape.radius + 0.02, 0.8 * pivot[1]) - pivots[leg.links[at]][1];
    if (short > depth) [lowest, depth] = [leg.links[at], short];
  }
  if (depth === 0) return 0;
  for (const [at, { hinge }] of leg.hinges.entries())
    if (body.hinges[hinge].link < lowest)
      columns[at][6] = GROUND_WEIGHT * cross(axes[hinge], subtract(pivots[lowest], anchors[hinge]))[1];
  return GROUND_WEIGHT * depth;
}

/** Bends a leg, within its limits, to bring its foot to a goal. Returns how far short it falls. */
export function reach(placed: Placed, leg: Leg, goal: FootGoal, preference: Preference, rounds: number): number {
  const { angles } = placed.posture;
  const { hinges } = placed.body;
  const foot = footOf(leg);
  const weights = weightsOf(placed, leg, goal.firmness);
  for (let round = 0; ; round++) {
    for (const link of leg.links) placed.place(link);
    const point = placed.pointOf(foot, goal.point);
    const miss = subtract(goal.position, point);
    if (round === rounds) return length(miss);
    const turn = multiply(goal.rotation, undo(placed.rotations[foot]));
    const twice = turn[3] < 0 ? -2 : 2;
    const error = [
      miss[0],
      miss[1],
      miss[2],
      twice * turn[0] * weights[3],
      twice * turn[1] * weights[4],
      twice * turn[2] * weights[5],
    ];
    const columns = jacobian(placed, leg, point, weights);
    error.push(keepOffGround(placed, leg, columns));
    const pulls = leg.hinges.map(
      ({ hinge, reluctance }, at) =>
        inner(columns[at], error) + preference.weight * reluctance * (preference.angles[at] - angles[hinge]),
    );
    const damping = leg.hinges.map(({ reluctance }) => preference.weight * reluctance + DAMPING);
    const isStopped = (step: number, at: number): boolean => {
      const { hinge } = leg.hinges[at];
      return (
        damping[at] < HELD && (step < 0 ? angles[hinge] <= hinges[hinge].low : angles[hinge] >= hinges[hinge].high)
      );
    };
    // A hinge that would be pushed past its limit is held, and the others try again without it.
    let steps = [...pulls];
    solveDamped(columns, damping, [steps]);
    for (let at = steps.findIndex(isStopped); at >= 0; at = steps.findIndex(isStopped)) {
      damping[at] = HELD;
      steps = [...pulls];
      solveDamped(columns, damping, [steps]);
    }
    const share = LONGEST_STEP / steps.reduce((longest, step) => Math.max(longest, Math.abs(step)), LONGEST_STEP);
    for (let at = 0; at < steps.length; at++) {
      const { hinge } = leg.hinges[at];
      angles[hinge] = clamp(angles[hinge] + share * steps[at], hinges[hinge].low, hinges[hinge].high);
    }
  }
}

/** For a small move of a point of the foot in each freedom, the change in each of the leg's hinges that makes it. */
export function responseOf(placed: Placed, leg: Leg, point: Vec3): number[][] {
  const weights = weightsOf(placed, leg, 0.5);
  const columns = jacobian(placed, leg, point, weights);
  const sides = times(FOOT_FREEDOMS, (freedom) => columns.map((column) => column[freedom] * weights[freedom]));
  solveDamped(
    columns,
    leg.hinges.map(({ reluctance }) => RESPONSE_DAMPING * reluctance),
    sides,
  );
  return sides;
}
