// Measures and moves of arrays that hold a number, or x, y, z, for each particle.
import type { Vec3 } from '../../core/vector.ts';

/** The mean of a vector of each particle, weighted by mass. */
export function massMean(values: Float64Array, masses: Float64Array): Vec3 {
  let [x, y, z, total] = [0, 0, 0, 0];
  for (let particle = 0; particle < masses.length; particle++) {
    const mass = masses[particle];
    x += mass * values[3 * particle];
    y += mass * values[3 * particle + 1];
    z += mass * values[3 * particle + 2];
    total += mass;
  }
  return total > 0 ? [x / total, y / total, z / total] : [0, 0, 0];
}

export function shift(values: Float64Array, by: Vec3, factor = 1): void {
  for (let axis = 0; axis < 3; axis++)
    if (by[axis] !== 0) for (let at = axis; at < values.length; at += 3) values[at] += factor * by[axis];
}

/** The least and the greatest of some values. */
export function rangeOf(values: ArrayLike<number>, first = 0, stride = 1): [least: number, most: number] {
  let [least, most] = [Infinity, -Infinity];
  for (let at = first; at < values.length; at += stride) {
    least = Math.min(least, values[at]);
    most = Math.max(most, values[at]);
  }
  return [least, most];
}

/** The length of the longest of some vectors. */
export function longest(values: Float64Array): { particle: number; length: number } {
  let [particle, most] = [0, 0];
  for (let at = 0; at < values.length; at += 3) {
    const square = values[at] * values[at] + values[at + 1] * values[at + 1] + values[at + 2] * values[at + 2];
    if (Number.isNaN(square)) return { particle: at / 3, length: square };
    if (square <= most) continue;
    particle = at / 3;
    most = square;
  }
  return { particle, length: Math.sqrt(most) };
}

/** The longest side of the box round some points. */
export const extentOf = (positions: Float64Array): number =>
  Math.max(...[0, 1, 2].map((axis) => rangeOf(positions, axis, 3)).map(([least, most]) => most - least));
