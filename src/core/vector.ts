export type Vec3 = [x: number, y: number, z: number];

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

export function rotate([x, y, z, w]: Quaternion, point: Vec3): Vec3 {
  const twice = scale(cross([x, y, z], point), 2);
  return add(add(point, scale(twice, w)), cross([x, y, z], twice));
}

export const applyPose = (pose: Pose, point: Vec3): Vec3 => add(rotate(pose.rotation, point), pose.position);
