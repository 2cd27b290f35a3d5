// All but the weights that a collision model holds.
import * as z from 'zod';
import { clamp, least, most } from '../../core/numbers.ts';

export const FORMULATIONS = ['contact', 'world'] as const;
export type Formulation = (typeof FORMULATIONS)[number];

const MOST_UNITS = 64;

export const layersSchema = z.array(z.int().min(1).max(MOST_UNITS)).min(1).max(2);

export type Range = [least: number, most: number];

const range = z.tuple([z.number(), z.number()]).refine(([low, high]) => low <= high);

const shared = {
  layers: layersSchema,
  dimensions: z.literal([2, 3]),
  /** Whether it reads and changes spins. */
  spin: z.boolean(),
  /** What it was trained on. Speeds are closing speeds, and the masses leave out fixed spheres. */
  speeds: range,
  masses: range,
  radii: range,
};

export const designSchema = z.discriminatedUnion('formulation', [
  z.strictObject({
    formulation: z.literal('contact'),
    ...shared,
    /** The range of each feature over the training data. */
    inputs: z.array(range).length(3),
    typicalSpeed: z.number().positive(),
  }),
  z.strictObject({
    formulation: z.literal('world'),
    ...shared,
    dimensions: z.literal(2),
    spin: z.literal(false),
    inputs: z.array(range).length(6),
    outputs: z.array(range).length(6),
  }),
]);

export type CollisionDesign = z.output<typeof designSchema>;
export type ContactDesign = Extract<CollisionDesign, { formulation: 'contact' }>;
export type WorldDesign = Extract<CollisionDesign, { formulation: 'world' }>;

/** What the two formulations have in common. */
export type Outline = Pick<CollisionDesign, keyof typeof shared>;

/** Adding 0 turns −0, which JSON loses, into 0. */
export const rangeOf = (values: readonly number[]): Range =>
  values.length > 0 ? [least(values) + 0, most(values) + 0] : [0, 0];

/** The range of each column. */
export const rangesOf = (rows: readonly number[][]): Range[] =>
  rows[0].map((_, column) => rangeOf(rows.map((row) => row[column])));

export const middleOf = ([low, high]: Range): number => (low + high) / 2;

/** The factor that makes a range 2 wide. A range that is only rounding is ignored. */
export const gainOf = ([low, high]: Range): number => (high - low > 1e-9 * Math.abs(high) ? 2 / (high - low) : 0);

/** A network's inputs, as [input][sample], with each range brought to −1 to 1 and nothing beyond ± `limit`. */
export function scaledInputs(rows: readonly number[][], ranges: readonly Range[], limit = Infinity): Float64Array {
  const inputs = new Float64Array(ranges.length * rows.length);
  for (const [input, range] of ranges.entries())
    for (const [sample, row] of rows.entries())
      inputs[input * rows.length + sample] = clamp((row[input] - middleOf(range)) * gainOf(range), -limit, limit);
  return inputs;
}
