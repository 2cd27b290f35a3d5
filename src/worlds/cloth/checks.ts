// Catches the slips that people make in placing a cloth and in looping it.

import { badInput } from '../../core/errors.ts';
import { brief, toFigures } from '../../core/numbers.ts';
import { applyPose, distance, inverseOf, length, type Vec3 } from '../../core/vector.ts';
import type { WorldContext } from '../../core/world.ts';
import { longestSide } from '../../geometry/mesh-measure.ts';
import type { Shape } from '../../geometry/shape.ts';
import type { Setting } from './setting.ts';

type Draft = Omit<Setting, 'substeps'>;

/** A mesh this many times as long as the cloth is perhaps in other units. */
const OUTSIZED = 40;

function isDeepIn(shape: Shape, point: Vec3, depth: number): boolean {
  if (shape.type === 'sphere') return length(point) < shape.radius - depth;
  return shape.type === 'box' && point.every((part, axis) => Math.abs(part) < shape.half[axis] - depth);
}

function checkLoop({ scene, obstacles, pins, size, period }: Draft): void {
  if (!period) return;
  const seconds = period / scene.fps;
  for (const { motion, place } of [...obstacles, ...pins]) {
    if (!motion?.moves) continue;
    const [first, last] = [motion.poseAt(0), motion.poseAt(seconds)];
    const marks: Vec3[] = [
      [size, 0, 0],
      [0, size, 0],
      [0, 0, size],
    ];
    if (marks.some((mark) => distance(applyPose(first, mark), applyPose(last, mark)) > 1e-5 * size))
      throw badInput(
        `at ${brief(seconds)} s it is not back where it started, so the take cannot loop. End its keyframes with ` +
          `"position": [${first.position.map((part) => toFigures(part, 8)).join(', ')}] and its first rotation, or change "duration".`,
        { place: `${place}.keyframes` },
      );
  }
}

export function checkPlacement(setting: Draft, warn: WorldContext['warn']): void {
  const { scene, fabric, obstacles, pinned, floor, bounds, size, thickness } = setting;
  checkLoop(setting);
  const isLoose = !pinned.includes(1) && floor === undefined && obstacles.length === 0;
  if (scene.loop && isLoose && length(scene.gravity) + length(scene.wind) > 0)
    warn('loop: nothing holds the cloth, so it is dragged back to where it began. Add "pins" or a "floor".');
  if (floor !== undefined && bounds.min[1] < floor - thickness)
    warn(`floor: the cloth starts ${brief(floor - bounds.min[1])} m below it, and is pushed up. Raise the cloth.`);
  if (scene.mesh?.scale === 1 && size > OUTSIZED)
    warn(`mesh: ${scene.mesh.file} is ${brief(size)} m long. If it is in centimetres, add "scale": 0.01.`);
  for (const { shape, motion, place } of obstacles) {
    const long = longestSide(shape.bounds);
    if (shape.type === 'mesh' && long > OUTSIZED * size)
      warn(
        `${place}.mesh: ${shape.file} is ${brief(long)} m long and the cloth is ${brief(size)} m. Check its "scale".`,
      );
    const toOwn = inverseOf(motion.poseAt(0));
    const buried = fabric.points.findIndex(
      (point, vertex) => !pinned[vertex] && isDeepIn(shape, applyPose(toOwn, point), thickness),
    );
    if (buried >= 0)
      warn(`${place}: vertex ${buried} of the cloth starts inside it, and may be caught there. Move them apart.`);
  }
}
