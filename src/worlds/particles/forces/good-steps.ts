// Default steps for the forces whose pace depends on how near the particles come.

import { square, times } from '../../../core/numbers.ts';
import { cross, distance, dot, subtract, vectorAt } from '../../../core/vector.ts';
import { longest, massMean, rangeOf } from '../arrays.ts';
import { makePairTable } from '../lennard-jones/pair-table.ts';
import type { System } from '../system.ts';
import type { SpecOf } from './schema.ts';

/** Up to this many bodies, every orbit is followed closely. */
const FEW_BODIES = 200;
const SAMPLE = 1000;

/** The customary 0.005 in reduced units, or less where atoms are hot enough to run far up the repulsive wall. */
export function lennardJonesStep(spec: SpecOf<'lennard-jones'>, system: System): number {
  const { masses, velocities } = system;
  const { pairs } = makePairTable(spec, system);
  const epsilon = Math.max(...pairs.map((pair) => pair.epsilon));
  const sigma = Math.min(...pairs.map((pair) => pair.sigma));
  return sigma * Math.min(0.005 * Math.sqrt(rangeOf(masses)[0] / epsilon), 0.04 / longest(velocities).length);
}

/** The time in which two bodies, left to themselves, would turn a radian at their nearest. */
function passingTime({ constant, softening, cutoff }: SpecOf<'gravity'>, system: System, a: number, b: number): number {
  const { positions, velocities, masses, radii, count } = system;
  const offset = subtract(vectorAt(positions, b), vectorAt(positions, a));
  const velocity = subtract(vectorAt(velocities, b), vectorAt(velocities, a));
  const pull = constant * (masses[a] + masses[b]);
  const apart = Math.sqrt(dot(offset, offset));
  if (apart === 0) return Infinity;
  const sweep = cross(offset, velocity);
  const latus = dot(sweep, sweep) / pull;
  const eccentricity = Math.sqrt(Math.max(0, 1 + latus * (dot(velocity, velocity) / pull - 2 / apart)));
  // Among many bodies, others turn a pair aside long before it gets so near.
  const limit = apart * (count <= 10 ? 0.02 : count <= FEW_BODIES ? 0.3 : 1);
  const nearest = Math.max(latus / (1 + eccentricity), limit, cutoff, Math.min(apart, radii[a] + radii[b]));
  const softened = Math.sqrt(square(nearest) + square(softening));
  return softened * Math.sqrt(softened / pull);
}

export function gravityStep(spec: SpecOf<'gravity'>, system: System): number {
  const { count, positions, masses } = system;
  if (spec.constant === 0) return Infinity;
  const heaviest = masses.indexOf(rangeOf(masses)[1]);
  let passing = Infinity;
  for (const a of count <= FEW_BODIES ? times(count, (body) => body) : [heaviest])
    for (let b = 0; b < count; b++) passing = Math.min(passing, passingTime(spec, system, a, b));
  if (count <= FEW_BODIES) return 0.02 * passing;

  const center = massMean(positions, masses);
  const reaches = times(SAMPLE, (at) => distance(center, vectorAt(positions, Math.floor((at * count) / SAMPLE))));
  const middle = Math.max(reaches.sort((a, b) => a - b)[SAMPLE / 2], spec.softening);
  const crossing = middle * Math.sqrt(middle / (spec.constant * masses.reduce((total, mass) => total + mass, 0)));
  return Math.min(0.01 * crossing, 0.15 * passing) || Infinity;
}
