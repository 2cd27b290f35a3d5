import { badInput } from '../../../core/errors.ts';
import { brief } from '../../../core/numbers.ts';
import { addScaled, dot, length, scale, unit, type Vec3 } from '../../../core/vector.ts';
import type { System } from '../system.ts';

/** The furthest image that a sphere can meet, in cells. */
export const FURTHEST = 2;
const SPAN = 2 * FURTHEST + 1;
const IMAGES = SPAN * SPAN * SPAN;

/** Numbers the image that is so many cells along each edge. */
export const imageAt = (a: number, b: number, c: number): number =>
  a + FURTHEST + SPAN * (b + FURTHEST + SPAN * (c + FURTHEST));
export const oppositeOf = (image: number): number => IMAGES - 1 - image;
const HOME = imageAt(0, 0, 0);

/** The part of a vector that is square to some others. */
function heightOver(vector: Vec3, [first, ...rest]: Vec3[]): Vec3 {
  if (!first) return vector;
  const normal = unit(first);
  const flatten = (other: Vec3): Vec3 => addScaled(other, normal, -dot(other, normal));
  return heightOver(flatten(vector), rest.map(flatten));
}

/** The periodic images of a cell, which may be skewed. Where nothing repeats there is only the one. */
export class Images {
  /** x, y, z of the shift to each image. */
  readonly shifts = new Float64Array(3 * IMAGES);
  /** For each edge, the distance between the faces that it joins, or infinity if it does not repeat. */
  readonly widths = [Infinity, Infinity, Infinity];
  readonly narrowest: number;
  /** Zero where the cell does not repeat, as is the matching row of `duals`. */
  readonly edges: Vec3[];
  private readonly duals = new Float64Array(9);
  private readonly origin: Vec3;
  /** Whether a sphere might touch an image that is not the nearest by its fractions of the edges. */
  private readonly narrow: boolean;

  constructor({ cell, dimensions, radii }: System) {
    const repeating = [0, 1, 2].filter((edge) => edge < dimensions && cell?.periodic[edge]);
    const edges = [0, 1, 2].map((edge): Vec3 => (cell && repeating.includes(edge) ? cell.vectors[edge] : [0, 0, 0]));
    for (const edge of repeating) {
      const others = repeating.filter((other) => other !== edge).map((other) => edges[other]);
      const height = heightOver(edges[edge], others);
      this.widths[edge] = length(height);
      this.duals.set(scale(height, 1 / dot(height, height)), 3 * edge);
    }
    for (let image = 0; image < IMAGES; image++) {
      const steps = [1, SPAN, SPAN * SPAN].map((stride) => (Math.floor(image / stride) % SPAN) - FURTHEST);
      const shift = edges.reduce((sum, edge, k): Vec3 => addScaled(sum, edge, steps[k]), [0, 0, 0]);
      this.shifts.set(shift, 3 * image);
    }
    this.edges = edges;
    this.origin = cell?.origin ?? [0, 0, 0];
    this.narrowest = Math.min(...this.widths);
    this.narrow = radii.some((radius) => 4.5 * radius > this.narrowest);
    const wide = radii.findIndex((radius) => 2 * radius > this.narrowest);
    if (wide >= 0)
      throw badInput(
        `particle ${wide} is ${brief(2 * radii[wide])} across, and the periodic cell only ${brief(this.narrowest)} from face to face. Use a smaller radius, or a larger or less skewed cell.`,
        { place: 'particles' },
      );
  }

  /** How far along an edge a point is, from 0 to 1 inside the cell. */
  fraction(edge: number, points: Float64Array, at: number): number {
    const { origin } = this;
    return this.along(edge, points[at] - origin[0], points[at + 1] - origin[1], points[at + 2] - origin[2]);
  }

  /** The image that makes an offset shortest, for spheres that are near enough to touch. */
  nearest(x: number, y: number, z: number): number {
    if (this.narrowest === Infinity) return HOME;
    if (!this.narrow)
      return imageAt(this.stepsBack(0, x, y, z), this.stepsBack(1, x, y, z), this.stepsBack(2, x, y, z));
    const { shifts } = this;
    let best = HOME;
    let least = Infinity;
    for (let image = 0; image < IMAGES; image++) {
      const distance = length([x + shifts[3 * image], y + shifts[3 * image + 1], z + shifts[3 * image + 2]]);
      if (distance < least) [best, least] = [image, distance];
    }
    return best;
  }

  private stepsBack(edge: number, x: number, y: number, z: number): number {
    return Math.max(-FURTHEST, Math.min(FURTHEST, Math.floor(0.5 - this.along(edge, x, y, z))));
  }

  private along(edge: number, x: number, y: number, z: number): number {
    const { duals } = this;
    return duals[3 * edge] * x + duals[3 * edge + 1] * y + duals[3 * edge + 2] * z;
  }
}
