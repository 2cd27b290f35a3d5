// `Math.sin` and its kin differ in the last bit between JavaScript engines, and a simulation magnifies that bit.
// Whatever feeds a simulation uses these, which need only operations that IEEE 754 defines exactly.
import type { Quaternion, Vec3 } from './vector.ts';

/** The sine and cosine of an angle in degrees. Exact at multiples of 90°. */
export function sinCosDegrees(degrees: number): [sin: number, cos: number] {
  const quarters = Math.round(degrees / 90);
  const x = (degrees - 90 * quarters) * (Math.PI / 180);
  let sin = 1;
  let cos = 1;
  for (let n = 18; n > 0; n -= 2) {
    sin = 1 - (sin * x * x) / (n * (n + 1));
    cos = 1 - (cos * x * x) / (n * (n - 1));
  }
  sin *= x;
  const turn = ((quarters % 4) + 4) % 4;
  return [[sin, cos, 0 - sin, -cos][turn], [cos, 0 - sin, -cos, sin][turn]];
}

/** XYZ Euler angles in degrees, as three.js reads them: the matrix is Rx · Ry · Rz. */
export function quaternionFromEuler(degrees: Vec3): Quaternion {
  const [[sx, cx], [sy, cy], [sz, cz]] = degrees.map((angle) => sinCosDegrees(angle / 2));
  return [
    sx * cy * cz + cx * sy * sz,
    cx * sy * cz - sx * cy * sz,
    cx * cy * sz + sx * sy * cz,
    cx * cy * cz - sx * sy * sz,
  ];
}
