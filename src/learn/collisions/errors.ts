// The errors of Larionov's Tables 4.1 and 4.2.
import { mean } from '../../core/numbers.ts';
import { distance } from '../../core/vector.ts';
import type { CollisionLaw, CollisionSample, Parting } from './sample.ts';

interface CollisionErrors {
  /** How far the two velocities are from the true ones, on average. */
  velocity: number;
  /** The same for the positions, which differ only by the shift. */
  position: number;
}

export const collisionErrors = (found: Parting, exact: Parting): CollisionErrors => ({
  velocity: mean(found.after.map(({ velocity }, sphere) => distance(velocity, exact.after[sphere].velocity))),
  position: distance(found.shift, exact.shift),
});

export function meanErrors(law: CollisionLaw, samples: readonly CollisionSample[]): CollisionErrors {
  const errors = samples.map((sample) => collisionErrors(law(sample), sample));
  return { velocity: mean(errors.map((each) => each.velocity)), position: mean(errors.map((each) => each.position)) };
}
