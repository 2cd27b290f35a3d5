// Fields and numbers that several parts of a particle scene share.
import * as z from 'zod';
import { exp, log } from '../../core/exponential.ts';
import type { Bounds, Vec3 } from '../../core/vector.ts';

const VECTOR_HELP = 'must have 2 or 3 numbers. Give [x, y] or [x, y, z].';

export const vector = z.array(z.number()).refine(({ length }) => length === 2 || length === 3, { error: VECTOR_HELP });

export const toVec3 = (given: readonly number[] = []): Vec3 => [given[0] ?? 0, given[1] ?? 0, given[2] ?? 0];

export const boxField = z.strictObject({
  min: vector.describe('The lowest corner.'),
  max: vector.describe('The highest corner.'),
});

export type BoxSpec = z.output<typeof boxField>;

export const toBounds = ({ min, max }: BoxSpec): Bounds => ({ min: toVec3(min), max: toVec3(max) });

/** The side of a square or a cube. Not `Math.cbrt`, which differs between JavaScript engines. */
export function sideOf(volume: number, dimensions: 2 | 3): number {
  if (dimensions === 2 || volume === 0) return Math.sqrt(volume);
  const guess = exp(log(volume) / 3);
  return (2 * guess + volume / (guess * guess)) / 3;
}

/** The area of a disc, or the volume of a ball. */
export const ballVolume = (radius: number, dimensions: 2 | 3): number =>
  Math.PI * radius * radius * (dimensions === 2 ? 1 : (4 * radius) / 3);
