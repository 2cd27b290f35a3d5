// A scene's `obstacles`, from their fields to the props and keys of a take.
import { linearColor } from '../core/color.ts';
import { badInput, GambolError, locate } from '../core/errors.ts';
import type { Material, PoseKey, Prop } from '../core/take.ts';
import type { WorldContext } from '../core/world.ts';
import { Motion } from './motion.ts';
import { buildShape, type Shape, shapeParts } from './shape.ts';
import type { MotionSpec, ObstacleSpec, ShapeSpec } from './shape-schema.ts';

/** Where an obstacle is at each time. */
export type Trajectory = Pick<Motion, 'moves' | 'poseAt' | 'topSpeed' | 'keysBetween'>;

export interface Obstacle<Spec extends ObstacleSpec = ObstacleSpec> {
  spec: Spec;
  name: string;
  /** The field that gave it. */
  place: string;
  shape: Shape;
  motion: Trajectory;
  opacity: number;
}

/** In metres. The cube of such a length still fits in a 32-bit float. */
const FARTHEST = 1e12;

const GREY: Material = { name: 'obstacle', color: [0.5, 0.5, 0.5, 1], roughness: 0.7 };

/** `place` is that of the item that holds the shape's field. */
export async function loadShape(spec: ShapeSpec, { loadModel }: WorldContext, place?: string): Promise<Shape> {
  const field = spec.box ? 'box' : spec.sphere ? 'sphere' : 'mesh';
  const site = { place: place ? `${place}.${field}` : field };
  const shape = await buildShape(spec, loadModel).catch((error) => Promise.reject(locate(error, site)));
  if ([...shape.pose.position, ...shape.bounds.min, ...shape.bounds.max].every((part) => Math.abs(part) <= FARTHEST))
    return shape;
  throw badInput(
    `reaches over ${FARTHEST.toExponential()} m, the limit for a shape. Check its size and its place.`,
    site,
  );
}

/** `place` is that of the item that holds the keyframes. */
export function motionOf(shape: ShapeSpec, spec: MotionSpec, place: string): Motion {
  try {
    return new Motion(shape, spec);
  } catch (error) {
    throw error instanceof GambolError ? badInput(error.detail, { place: `${place}.${error.place}` }) : error;
  }
}

export const obstacleName = ({ name }: ObstacleSpec, index: number): string => name ?? `obstacle-${index}`;

export async function loadObstacles<Spec extends ObstacleSpec>(
  specs: Spec[],
  context: WorldContext,
): Promise<Obstacle<Spec>[]> {
  const obstacles: Obstacle<Spec>[] = [];
  for (const [index, spec] of specs.entries()) {
    const place = `obstacles[${index}]`;
    const shape = await loadShape(spec, context, place);
    const motion = motionOf(spec, spec, place);
    obstacles.push({ spec, name: obstacleName(spec, index), place, shape, motion, opacity: spec.opacity ?? 1 });
  }
  return obstacles;
}

/** Those that appear in the take, in the order of `Stage.props`. */
export const shownObstacles = (obstacles: Obstacle[]): Obstacle[] => obstacles.filter(({ opacity }) => opacity > 0);

/** The stage's `props`. */
export function obstacleProps(obstacles: Obstacle[], colorOf = linearColor): Prop[] {
  return shownObstacles(obstacles).map(({ spec, name, shape, motion, opacity }) => {
    const painted = spec.color ? { ...GREY, color: colorOf(spec.color) } : undefined;
    const parts = shapeParts(shape).map((part) => {
      const material = painted ?? part.material ?? GREY;
      const [red, green, blue, alpha] = material.color;
      const color: Material['color'] = [red, green, blue, alpha * opacity];
      return { ...part, material: { ...material, color } };
    });
    return { name, parts, pose: motion.poseAt(0) };
  });
}

/** A frame's `poses`. */
export const obstacleKeys = (obstacles: Obstacle[], frame: number, fps: number): PoseKey[] =>
  shownObstacles(obstacles).flatMap(({ motion }, prop) =>
    motion.moves ? motion.keysBetween(Math.max(0, frame - 1) / fps, frame / fps).map((key) => ({ ...key, prop })) : [],
  );
