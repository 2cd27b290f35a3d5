import { type Heap, sizeOf } from '../../compute/heap.ts';
import {
  add,
  type Bounds,
  byAxis,
  cross,
  inverseOf,
  length,
  multiply,
  type Pose,
  rotate,
  scale,
  subtract,
  transformBounds,
  union,
  type Vec3,
  widen,
} from '../../core/vector.ts';
import type { DistanceField } from '../../geometry/distance-field.ts';
import type { Trajectory } from '../../geometry/obstacles.ts';
import { SHAPE } from './kernels.generated.ts';
import { inCells, type Tank } from './tank.ts';

/** Kernels know distances up to this many cells. */
export const FAR = 4;

/** A shape as kernels measure it, in metres and in its own frame. A sphere is a box with no sides and a radius. */
export interface Form {
  pose: Pose;
  motion?: Trajectory;
  /** Holds all that is inside. */
  bounds: Bounds;
  half?: Vec3;
  radius?: number;
  /** Half the thickness of a hollow box's or sphere's wall. */
  shell?: number;
  field?: DistanceField;
  /** The velocity of a body of liquid, in m/s. */
  velocity?: Vec3;
}

const ZERO: Vec3 = [0, 0, 0];
const STRIDE = sizeOf(SHAPE);

const reachOf = ({ min, max }: Bounds): number => length(byAxis((axis) => Math.max(-min[axis], max[axis])));

/** Interpolating at the last node reads one plane, one row and one node further, with a weight of zero. */
const lengthOf = ({ counts }: DistanceField): number => counts[0] * (counts[1] * (counts[2] + 1) + 1) + 1;

/** Forms as an array of the kernels' `Shape`. */
export class ShapeTable {
  address = 0;
  count = 0;
  anyMoves = false;
  private readonly heap: Heap;
  private readonly tank: Tank;
  private forms: Form[] = [];
  private values: number[] = [];

  constructor(heap: Heap, tank: Tank) {
    this.heap = heap;
    this.tank = tank;
  }

  /** Takes memory for the forms, commits the heap, and writes them as they are at time 0. */
  load(forms: Form[]): void {
    this.forms = forms;
    this.count = forms.length;
    this.anyMoves = forms.some(({ motion }) => motion?.moves);
    this.address = this.heap.reserve(STRIDE * forms.length);
    this.values = forms.map(({ field }) => (field ? this.heap.reserve(4 * lengthOf(field)) : 0));
    this.heap.commit();
    this.forms.forEach(({ field }, index) => {
      this.write(index, 0, 0);
      if (!field) return;
      const values = this.heap.f32(this.values[index], field.values.length);
      for (let node = 0; node < values.length; node++) values[node] = field.values[node] / this.tank.cell;
    });
  }

  /** Places the forms that move for a step of `dt` seconds, which may be 0. */
  place(time: number, dt: number): void {
    this.forms.forEach(({ motion }, index) => {
      if (motion?.moves) this.write(index, time, dt);
    });
  }

  /** Where the floats of each distance field are. */
  fields(): { address: number; length: number }[] {
    return this.forms.flatMap(({ field }, index) =>
      field ? [{ address: this.values[index], length: lengthOf(field) }] : [],
    );
  }

  addressOf(index: number): number {
    return this.address + STRIDE * index;
  }

  /** The highest speed of any form between two times, in cells a second. */
  topSpeed(from: number, to: number): number {
    const speeds = this.forms.map(({ motion, bounds }) => motion?.topSpeed(from, to, reachOf(bounds)) ?? 0);
    return speeds.reduce((top, speed) => Math.max(top, speed), 0) / this.tank.cell;
  }

  /** For each form that has moved between two times, the cells in which its distance may differ. */
  changes(from: number, to: number): Bounds[] {
    return this.forms
      .filter(({ motion }) => motion?.moves && motion.topSpeed(from, to, 1) > 0)
      .map((form) => this.reach(form, from, to));
  }

  private reach({ motion, pose, bounds }: Form, from: number, to: number): Bounds {
    const [start, end] = [from, to].map((time) => transformBounds(motion?.poseAt(time) ?? pose, bounds));
    return widen(inCells(this.tank, union(start, end)), FAR);
  }

  private write(index: number, time: number, dt: number): void {
    const form = this.forms[index];
    const { motion, field } = form;
    const perMetre = 1 / this.tank.cell;
    const [start, end] = [time, time + dt].map((when) => motion?.poseAt(when) ?? form.pose);
    const [from, to] = [start, end].map(inverseOf);
    const originOf = ({ position }: Pose): Vec3 => scale(subtract(position, field?.origin ?? ZERO), perMetre);
    const { velocity, spin } = dt > 0 ? rigidMotion(start, end, dt) : { velocity: form.velocity ?? ZERO, spin: ZERO };
    const { min, max } = this.reach(form, time, time + dt);
    this.heap.write(this.addressOf(index), SHAPE, {
      low: min,
      high: max,
      extent: field ? subtract(field.counts, [1, 1, 1]) : scale(form.half ?? ZERO, perMetre),
      startX: rotate(from.rotation, [1, 0, 0]),
      startY: rotate(from.rotation, [0, 1, 0]),
      startZ: rotate(from.rotation, [0, 0, 1]),
      startOrigin: originOf(from),
      endX: rotate(to.rotation, [1, 0, 0]),
      endY: rotate(to.rotation, [0, 1, 0]),
      endZ: rotate(to.rotation, [0, 0, 1]),
      endOrigin: originOf(to),
      velocity: scale(velocity, perMetre),
      spin,
      sampled: field ? 1 : 0,
      radius: (form.radius ?? 0) * perMetre,
      shell: (form.shell ?? 0) * perMetre,
      values: this.values[index],
      row: field ? 4 * field.counts[0] : 0,
      slab: field ? 4 * field.counts[0] * field.counts[1] : 0,
      density: field ? this.tank.cell / field.spacing : 0,
    });
  }
}

/** The steady motion, `velocity + spin × p`, that takes a body from one pose to another a short time later. */
function rigidMotion(start: Pose, end: Pose, dt: number): { velocity: Vec3; spin: Vec3 } {
  const [x, y, z, w] = multiply(end.rotation, inverseOf(start).rotation);
  const spin = scale([x, y, z], (w < 0 ? -2 : 2) / dt);
  const middle = scale(add(start.position, end.position), 0.5);
  return { velocity: subtract(scale(subtract(end.position, start.position), 1 / dt), cross(spin, middle)), spin };
}
