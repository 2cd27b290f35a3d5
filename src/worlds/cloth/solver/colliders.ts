// The floor and the obstacles, as the kernels see them.

import { type Fields, sizeOf } from '../../../compute/heap.ts';
import {
  AXES,
  add,
  applyPose,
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
} from '../../../core/vector.ts';
import { distanceField } from '../../../geometry/distance-field.ts';
import type { Trajectory } from '../../../geometry/obstacles.ts';
import type { Shape } from '../../../geometry/shape.ts';
import { OBSTACLE } from '../kernels.generated.ts';
import type { Obstacle } from '../obstacles.ts';
import type { Setting } from '../setting.ts';
import type { Model } from './model.ts';

type Form = Pick<Fields<typeof OBSTACLE>, 'form' | 'half' | 'padding' | 'field' | 'cell' | 'row' | 'slab'>;

const PLAIN = { half: [0, 0, 0], padding: 0, field: 0, cell: 0, row: 0, slab: 0 };
const FIELD_NODES = 2_000_000;
/** A sampled distance is too long beside a sharp corner, by up to about this share of a cell. */
const FIELD_ERROR = 0.35;

/** The part of a mesh that the cloth can reach, in the mesh's own frame. */
function regionOf({ shape, motion }: Obstacle, { bounds, size, pins, scene }: Setting): Bounds {
  if (motion.moves || pins.some((group) => group.motion?.moves)) return shape.bounds;
  const isHeld = pins.some(({ vertices }) => vertices.length > 0);
  const travel = isHeld ? 0 : scene.duration * (length(scene.wind) + 0.5 * scene.duration * length(scene.gravity));
  const reached = transformBounds(inverseOf(motion.poseAt(0)), widen(bounds, 2 * size + travel));
  const near = intersection(shape.bounds, reached);
  return near.min.every((low, axis) => low <= near.max[axis]) ? near : shape.bounds;
}

/** `centre` is where the kernels' frame is in the shape's own. */
function formOf(obstacle: Obstacle, setting: Setting, { heap }: Model): Form & { centre: Vec3 } {
  const { shape } = obstacle;
  if (shape.type === 'box') return { ...PLAIN, form: 1, half: shape.half, centre: [0, 0, 0] };
  if (shape.type === 'sphere') return { ...PLAIN, form: 1, padding: shape.radius, centre: [0, 0, 0] };
  const bandOf = (cell: number): number => setting.thickness + Math.max(3 * cell, setting.spacing);
  const region = regionOf(obstacle, setting);
  const sides = subtract(region.max, region.min);
  let cell = Math.max(setting.thickness / 2, setting.spacing / 16);
  while (sides.reduce((nodes, side) => nodes * ((side + 2 * bandOf(cell)) / cell + 2), 1) > FIELD_NODES) cell *= 1.1;
  const band = bandOf(cell);
  const { origin, counts, values } = distanceField(shape.parts, {
    spacing: cell,
    region: widen(region, band),
    band,
    role: 'solid',
  });
  const field = heap.reserve(values.byteLength);
  heap.commit();
  heap.f32(field, values.length).set(values);
  const half = byAxis((axis) => (cell * (counts[axis] - 1)) / 2);
  const padding = Math.max(0, FIELD_ERROR * cell - setting.thickness / 4);
  return {
    form: 2,
    half,
    padding,
    field,
    cell,
    row: 4 * counts[0],
    slab: 4 * counts[0] * counts[1],
    centre: add(origin, half),
  };
}

export class Collider {
  readonly address: number;
  private readonly model: Model;
  private readonly form: Form & { centre: Vec3; friction: number };
  private readonly body?: { shape: Shape; motion: Trajectory };
  /** Where it is in the coming round. */
  private swept: Bounds;

  /** `source` is an obstacle, or the height of the floor. */
  constructor(source: Obstacle | number, setting: Setting, model: Model) {
    const { friction } = setting.scene;
    this.model = model;
    this.address = model.heap.reserve(sizeOf(OBSTACLE));
    model.heap.commit();
    if (typeof source === 'number') {
      const pose: Pose = { position: [0, source, 0], rotation: [0, 0, 0, 1] };
      this.form = { ...PLAIN, form: 0, centre: [0, 0, 0], friction };
      this.swept = { min: [-Infinity, -Infinity, -Infinity], max: [Infinity, source, Infinity] };
      this.write(pose, pose, 1);
    } else {
      const pose = source.motion.poseAt(0);
      this.body = source;
      this.form = { ...formOf(source, setting, model), friction: source.spec.friction ?? friction };
      this.swept = transformBounds(pose, source.shape.bounds);
      this.write(pose, pose, 1);
    }
  }

  /** Sets it moving between two times in so many steps. */
  move(from: number, to: number, steps: number): void {
    if (!this.body?.motion.moves) return;
    const { motion, shape } = this.body;
    const [start, end] = [motion.poseAt(from), motion.poseAt(to)];
    this.swept = union(transformBounds(start, shape.bounds), transformBounds(end, shape.bounds));
    this.write(start, end, steps);
  }

  meets(bounds: Bounds): boolean {
    return [0, 1, 2].every(
      (axis) => bounds.min[axis] <= this.swept.max[axis] && bounds.max[axis] >= this.swept.min[axis],
    );
  }

  private write(start: Pose, end: Pose, steps: number): void {
    const frameOf = (pose: Pose): Vec3[] => [
      subtract(applyPose(pose, this.form.centre), this.model.origin),
      ...AXES.map((axis) => rotate(pose.rotation, axis)),
    ];
    const frame = frameOf(start);
    const [origin, axisX, axisY, axisZ] = frame;
    const [originDrift, driftX, driftY, driftZ] = frameOf(end).map((part, index) =>
      scale(subtract(part, frame[index]), 1 / steps),
    );
    this.model.heap.write(this.address, OBSTACLE, {
      ...this.form,
      origin,
      axisX,
      axisY,
      axisZ,
      originDrift,
      driftX,
      driftY,
      driftZ,
    });
  }
}
