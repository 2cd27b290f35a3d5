// Smoothing for evenly spaced samples.
import { MathUtils } from 'three';

const gaussian = (offset: number, deviation: number): number => Math.exp(-0.5 * (offset / deviation) ** 2);

/** The values within `reach` of each, with the first and the last repeated beyond the ends. */
export const neighbours = (values: number[], reach: number): number[][] =>
  values.map((_, at) =>
    Array.from({ length: 2 * reach + 1 }, (_, k) => values[MathUtils.clamp(at + k - reach, 0, values.length - 1)]),
  );

export function blur(values: number[], deviation: number): number[] {
  const reach = Math.ceil(3 * deviation);
  const weights = Array.from({ length: 2 * reach + 1 }, (_, k) => gaussian(k - reach, deviation));
  const total = weights.reduce((sum, weight) => sum + weight);
  return neighbours(values, reach).map((near) => near.reduce((sum, value, k) => sum + value * weights[k], 0) / total);
}
