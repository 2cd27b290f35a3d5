import type { Random } from '../../../core/random.ts';
import { scale } from '../../../core/vector.ts';
import { massMean, shift } from '../arrays.ts';
import { type Members, normalVector } from './group.ts';

/** The motion of the centre of mass is not heat, and so does not count. */
export const degreesOfFreedom = (count: number, dimensions: 2 | 3): number => dimensions * Math.max(0, count - 1);

/** Draws Maxwell's velocities for groups that share a temperature. Each has no momentum, and together they have it exactly. */
export function heat(groups: Members[], temperature: number, random: Random): void {
  let [count, twiceKinetic] = [0, 0];
  for (const { count: size, dimensions, velocities, masses } of groups) {
    for (let particle = 0; particle < size; particle++)
      velocities.set(scale(normalVector(random, dimensions), 1 / Math.sqrt(masses[particle])), 3 * particle);
    shift(velocities, massMean(velocities, masses), -1);
    if (size === 1) velocities.fill(0);
    for (let at = 0; at < velocities.length; at++)
      twiceKinetic += masses[Math.floor(at / 3)] * velocities[at] * velocities[at];
    count += size;
  }
  const wanted = temperature * degreesOfFreedom(count, groups[0].dimensions);
  const factor = twiceKinetic > 0 ? Math.sqrt(wanted / twiceKinetic) : 0;
  // Adding 0 turns −0 into 0.
  for (const { velocities } of groups)
    for (let at = 0; at < velocities.length; at++) velocities[at] = factor * velocities[at] + 0;
}
