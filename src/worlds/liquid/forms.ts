// Turns the shapes of a scene into the forms that kernels measure. What a shape is for decides how.
import {
  add,
  type Bounds,
  byAxis,
  intersection,
  inverseOf,
  length,
  type Pose,
  rotate,
  scale,
  subtract,
  transformBounds,
  union,
  type Vec3,
  widen,
} from '../../core/vector.ts';
import { type DistanceFieldOptions, distanceField } from '../../geometry/distance-field.ts';
import type { Shape } from '../../geometry/shape.ts';
import type { Obstacle } from './setting.ts';
import { FAR, type Form } from './shape-table.ts';
import type { Tank } from './tank.ts';

/** In cells. A wall at least twice this thick covers a corner of every cell that it crosses, and so cannot leak. */
const LEAST_HALF_THICKNESS = 0.55;
/** Nodes of a mesh's distance field to a cell. */
const NODES_PER_CELL = 2;

type Mesh = Extract<Shape, { type: 'mesh' }>;

const tankBounds = ({ extent, cell }: Tank): Bounds => ({ min: [0, 0, 0], max: scale(extent, cell) });

/** A mesh is sampled only where it can be in the tank, in any of `poses`. */
function meshForm(mesh: Mesh, role: DistanceFieldOptions['role'], tank: Tank, poses: Pose[]): Form {
  const { cell, gravity } = tank;
  const seen = poses.map((pose) => transformBounds(inverseOf(pose), tankBounds(tank))).reduce(union);
  const near = intersection(widen(mesh.bounds, (FAR + 1) * cell), widen(seen, (poses.length > 1 ? FAR : 1) * cell));
  const region = { min: near.min, max: byAxis((axis) => Math.max(near.min[axis], near.max[axis])) };
  const up: Vec3 = length(gravity) > 0 ? scale(gravity, -1 / length(gravity)) : [0, 1, 0];
  const field = distanceField(mesh.parts, {
    role,
    region,
    spacing: cell / NODES_PER_CELL,
    band: FAR * cell,
    minHalfThickness: LEAST_HALF_THICKNESS * cell,
    up: rotate(inverseOf(poses[0]).rotation, up),
  });
  return { pose: poses[0], bounds: intersection(widen(mesh.bounds, cell), region), field };
}

/** `least` is the least half side or radius, in metres. */
function plainForm(shape: Exclude<Shape, Mesh>, least: number, shell = 0): Form {
  const radius = shape.type === 'sphere' ? Math.max(least, shape.radius) : 0;
  const half = byAxis((axis) => (shape.type === 'box' ? Math.max(least, shape.half[axis]) : 0));
  const bounds = widen({ min: scale(half, -1), max: half }, radius + 2 * shell);
  return { pose: shape.pose, bounds, half, radius, shell };
}

/** A box that is flush with a wall has no surface there, so it is carried on through the wall. */
function throughWalls(box: Extract<Shape, { type: 'box' }>, tank: Tank): Extract<Shape, { type: 'box' }> {
  if (Math.abs(box.pose.rotation[3]) !== 1) return box;
  const [low, high] = [subtract(box.pose.position, box.half), add(box.pose.position, box.half)];
  const [size, slack, beyond] = [tankBounds(tank).max, 1e-3 * tank.cell, FAR * tank.cell];
  const min = byAxis((axis) => (low[axis] < slack && high[axis] > slack ? -beyond : low[axis]));
  const max = byAxis((axis) =>
    high[axis] > size[axis] - slack && low[axis] < size[axis] - slack ? size[axis] + beyond : high[axis],
  );
  return { ...box, half: scale(subtract(max, min), 0.5), pose: { ...box.pose, position: scale(add(min, max), 0.5) } };
}

export function liquidForm(shape: Shape, velocity: Vec3, tank: Tank): Form {
  if (shape.type === 'mesh') return { ...meshForm(shape, 'volume', tank, [shape.pose]), velocity };
  return { ...plainForm(shape.type === 'box' ? throughWalls(shape, tank) : shape, 0), velocity };
}

export function obstacleForm({ shape, motion, spec }: Obstacle, tank: Tank): Form {
  const least = LEAST_HALF_THICKNESS * tank.cell;
  if (shape.type !== 'mesh') return { ...plainForm(shape, least, spec.hollow ? least : 0), motion };
  const poses = [motion.poseAt(0), ...(motion.moves ? motion.keysBetween(0, spec.keyframes.at(-1)?.time ?? 0) : [])];
  return { ...meshForm(shape, spec.hollow ? 'shell' : 'solid', tank, poses), motion };
}

/** A drain is thickened as a wall is, so that a flat one on the floor still catches liquid. */
export function drainForm(shape: Shape, tank: Tank): Form {
  if (shape.type === 'mesh') return meshForm(shape, 'solid', tank, [shape.pose]);
  return plainForm(shape, LEAST_HALF_THICKNESS * tank.cell);
}
