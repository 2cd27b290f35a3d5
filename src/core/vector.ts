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

/** The rotation `first`, and then `second`. */
export function multiply(second: Quaternion, first: Quaternion): Quaternion {
  const [a, b] = [byAxis((axis) => second[axis]), byAxis((axis) => first[axis])];
  return [...add(add(scale(a, first[3]), scale(b, second[3])), cross(a, b)), second[3] * first[3] - dot(a, b)];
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
