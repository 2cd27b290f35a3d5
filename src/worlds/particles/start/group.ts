import type { ParticleFile } from '../../../core/particle-file.ts';
import type { Random } from '../../../core/random.ts';
import type { Bounds, Vec3 } from '../../../core/vector.ts';
import type { Form, Item } from './schema.ts';

/** One item of the scene's `particles`: a single particle, or many. */
export interface Group {
  item: Item;
  form: Form;
  /** Its field, such as `particles[2]`. */
  place: string;
  /** The id of its first particle. */
  first: number;
  count: number;
  file?: ParticleFile;
  /** What a lattice or a gas fills, in the scene's coordinates. */
  box?: Bounds;
}

/** A group's own stretch of the system's arrays. */
export interface Members {
  count: number;
  dimensions: 2 | 3;
  positions: Float64Array;
  velocities: Float64Array;
  masses: Float64Array;
  radii: Float64Array;
}

export const normalVector = (random: Random, dimensions: 2 | 3): Vec3 => [
  random.normal(),
  random.normal(),
  dimensions === 3 ? random.normal() : 0,
];
