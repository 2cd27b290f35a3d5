/**
 * x, y and z.
 *
 * @example
 * const gravity: Vec3 = [0, -9.81, 0];
 */
export type Vec3 = [x: number, y: number, z: number];

export type Vec2 = [x: number, y: number];

/** A unit quaternion, in glTF's order. */
export type Quaternion = [x: number, y: number, z: number, w: number];

/** An axis-aligned box. */
export interface Bounds {
  min: Vec3;
  max: Vec3;
}

/** A rigid placement: rotate about the origin, then move. */
export interface Pose {
  position: Vec3;
  rotation: Quaternion;
}

export const X: Vec3 = [1, 0, 0];
export const Y: Vec3 = [0, 1, 0];
export const Z: Vec3 = [0, 0, 1];
export const AXES = [X, Y, Z];

/** One vector of an array that holds x, y, z for each. */
export const vectorAt = (values: ArrayLike<number>, index: number): Vec3 => [
  values[3 * index],
  values[3 * index + 1],
  values[3 * index + 2],
];

/** Builds a vector from a function of the axis. */
export const byAxis = (component: (axis: number) => number): Vec3 => [component(0), component(1), component(2)];

export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vec3, factor: number): Vec3 => [a[0] * factor, a[1] * factor, a[2] * factor];
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** Not `Math.hypot`, whose last bit differs between JavaScript engines. */
export const length = (a: Vec3): number => Math.sqrt(dot(a, a));

export const distance = (a: Vec3, b: Vec3): number => length(subtract(a, b));

/** The direction of a vector. A zero vector stays zero. */
export const unit = (a: Vec3): Vec3 => scale(a, 1 / (length(a) || 1));

/** `a` plus a multiple of `b`. */
export const addScaled = (a: Vec3, b: Vec3, factor: number): Vec3 => [
  a[0] + b[0] * factor,
  a[1] + b[1] * factor,
  a[2] + b[2] * factor,
];

/** Part of the way from `a` to `b`. */
export const mix = (a: Vec3, b: Vec3, share: number): Vec3 => addScaled(a, subtract(b, a), share);

export function rotate(q: Quaternion, point: Vec3): Vec3 {
  const x = 2 * (q[1] * point[2] - q[2] * point[1]);
  const y = 2 * (q[2] * point[0] - q[0] * point[2]);
  const z = 2 * (q[0] * point[1] - q[1] * point[0]);
  return [
    point[0] + x * q[3] + (q[1] * z - q[2] * y),
    point[1] + y * q[3] + (q[2] * x - q[0] * z),
    point[2] + z * q[3] + (q[0] * y - q[1] * x),
  ];
}

export const applyPose = (pose: Pose, point: Vec3): Vec3 => add(rotate(pose.rotation, point), pose.position);

/** The rotation `first`, and then `second`. */
export function multiply(second: Quaternion, first: Quaternion): Quaternion {
  const a = second;
  const b = first;
  return [
    a[0] * b[3] + b[0] * a[3] + (a[1] * b[2] - a[2] * b[1]),
    a[1] * b[3] + b[1] * a[3] + (a[2] * b[0] - a[0] * b[2]),
    a[2] * b[3] + b[2] * a[3] + (a[0] * b[1] - a[1] * b[0]),
    a[3] * b[3] - (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]),
  ];
}

export function inverseOf({ position, rotation: [x, y, z, w] }: Pose): Pose {
  const rotation: Quaternion = [-x, -y, -z, w];
  return { position: scale(rotate(rotation, position), -1), rotation };
}

export const union = (a: Bounds, b: Bounds): Bounds => ({
  min: byAxis((axis) => Math.min(a.min[axis], b.min[axis])),
  max: byAxis((axis) => Math.max(a.max[axis], b.max[axis])),
});

/** Where two boxes overlap. If they do not, `min` is above `max` on some axis. */
export const intersection = (a: Bounds, b: Bounds): Bounds => ({
  min: byAxis((axis) => Math.max(a.min[axis], b.min[axis])),
  max: byAxis((axis) => Math.min(a.max[axis], b.max[axis])),
});

export const widen = ({ min, max }: Bounds, by: number): Bounds => ({
  min: subtract(min, [by, by, by]),
  max: add(max, [by, by, by]),
});

/** The smallest axis-aligned box round a box that has been given a pose. */
export function transformBounds(pose: Pose, { min, max }: Bounds): Bounds {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((corner) => byAxis((axis) => ((corner >> axis) & 1 ? max : min)[axis]));
  return corners
    .map((corner) => applyPose(pose, corner))
    .map((point) => ({ min: point, max: point }))
    .reduce(union);
}
