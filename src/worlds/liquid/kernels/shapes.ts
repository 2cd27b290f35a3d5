// Signed distances to a table of `Shape`s. `when` runs from 0 at the start of the step to 1 at its end.
import {
  add,
  all,
  allX,
  allY,
  allZ,
  clamp,
  cross,
  mix,
  most,
  mul,
  norm,
  sub,
  times,
  vector,
  xOf,
  yOf,
  zOf,
} from '../../../compute/kernels/lanes';
import { interpolate } from './cells';
import { Shape } from './structs';

/** Distances are only known up to this many cells. */
export const FAR: f32 = 4;

export function shapeAt(shapes: usize, index: i32): Shape {
  return changetype<Shape>(shapes + usize(index) * ((offsetof<Shape>() + 15) & ~15));
}

function mapped(point: v128, x: v128, y: v128, z: v128, origin: v128): v128 {
  return add(add(mul(x, allX(point)), mul(y, allY(point))), add(mul(z, allZ(point)), origin));
}

export function distanceTo(shape: Shape, point: v128, when: f32): f32 {
  let local = mapped(point, shape.startX, shape.startY, shape.startZ, shape.startOrigin);
  if (when > 0) local = mix(local, mapped(point, shape.endX, shape.endY, shape.endZ, shape.endOrigin), all(when));
  if (shape.sampled) {
    const node = times(local, shape.density);
    const inside = clamp(node, all(0), shape.extent);
    return interpolate(shape.values, shape.row, shape.slab, inside) + norm(sub(node, inside)) / shape.density;
  }
  const beyond = sub(f32x4.abs(local), shape.extent);
  const deepest = xOf(most(beyond, most(allY(beyond), allZ(beyond))));
  const distance = (deepest > 0 ? norm(most(all(0), beyond)) : deepest) - shape.radius;
  return shape.shell > 0 ? abs(distance - shape.shell) - shape.shell : distance;
}

export function isNear(shape: Shape, point: v128): bool {
  return (i32x4.bitmask(v128.and(f32x4.ge(point, shape.low), f32x4.le(point, shape.high))) & 7) === 7;
}

/** The distance to the shape that `nearestShape` last returned, or `FAR`. Each thread has its own. */
export let distanceThere: f32 = 0;

export function nearestShape(shapes: usize, count: i32, point: v128, when: f32): Shape {
  let nearest = 0;
  let least = FAR;
  for (let index = 0; index < count; index++) {
    const shape = shapeAt(shapes, index);
    if (!isNear(shape, point)) continue;
    const distance = distanceTo(shape, point, when);
    if (distance >= least) continue;
    least = distance;
    nearest = index;
  }
  distanceThere = least;
  return shapeAt(shapes, nearest);
}

export function distanceToAny(shapes: usize, count: i32, point: v128, when: f32): f32 {
  nearestShape(shapes, count, point, when);
  return distanceThere;
}

/** The outward unit normal, from four samples on a tetrahedron, or zero where the distance has no slope. */
export function normalAt(shape: Shape, point: v128, when: f32): v128 {
  let slope = all(0);
  for (let corner = 0; corner < 4; corner++) {
    const x: f32 = corner & 1 ? 1 : -1;
    const y: f32 = corner & 2 ? 1 : -1;
    const offset = vector(x, y, x * y);
    slope = add(slope, times(offset, distanceTo(shape, add(point, times(offset, 0.01)), when)));
  }
  const steepness = abs(xOf(slope)) + abs(yOf(slope)) + abs(zOf(slope));
  return steepness > 1e-3 ? times(slope, 1 / norm(slope)) : all(0);
}

export function velocityAt(shape: Shape, point: v128): v128 {
  return add(shape.velocity, cross(shape.spin, point));
}
