import { square } from '../../../core/numbers.ts';
import type { Random } from '../../../core/random.ts';
import { distance, scale as times, unit, vectorAt } from '../../../core/vector.ts';
import { massMean, shift } from '../arrays.ts';
import { sideOf } from '../fields.ts';
import type { GravitySpec } from '../gravity/schema.ts';
import { type Members, normalVector } from './group.ts';
import type { Item } from './schema.ts';

/** The outermost mass is left out: it would lie beyond 39 radii. */
const MASS_KEPT = 0.999;
const SAMPLED_PAIRS = 20_000;

/** A speed as a share of the escape speed, from the density q² (1 − q²)^3.5, whose peak is under 0.1. */
function drawSpeed(random: Random): number {
  for (;;) {
    const share = random.uniform();
    const rest = 1 - share * share;
    if (0.1 * random.uniform() < share * share * rest * rest * rest * Math.sqrt(rest)) return share;
  }
}

/** How much of the virial is left by softening or a cutoff. */
function softenedShare({ count, positions }: Members, { softening, cutoff }: GravitySpec, random: Random): number {
  let [soft, hard] = [0, 0];
  for (let pair = 0; pair < SAMPLED_PAIRS && softening + cutoff > 0; pair++) {
    const apart = distance(
      vectorAt(positions, random.integer() % count),
      vectorAt(positions, random.integer() % count),
    );
    if (apart === 0) continue;
    const softened = square(apart) + square(softening);
    hard += 1 / apart;
    if (apart >= cutoff) soft += square(apart) / softened / Math.sqrt(softened);
  }
  return hard > 0 ? soft / hard : 1;
}

/** Plummer's cluster in equilibrium, drawn as by Aarseth, Hénon and Wielen (1974), at rest at the origin. */
export function makePlummer(members: Members, item: Item, gravity: GravitySpec, random: Random): void {
  const { count, positions, velocities, masses } = members;
  const { scale = 1 } = item;
  const totalMass = item.mass ? item.mass * count : (item.totalMass ?? 1);
  masses.fill(totalMass / count);
  for (let star = 0; star < count; star++) {
    const root = sideOf(MASS_KEPT * random.uniform(), 3);
    const radius = root / Math.sqrt(1 - root * root);
    const escapeSpeed = Math.sqrt((2 * gravity.constant * totalMass) / (scale * Math.sqrt(1 + radius * radius)));
    positions.set(times(unit(normalVector(random, 3)), scale * radius), 3 * star);
    velocities.set(times(unit(normalVector(random, 3)), escapeSpeed * drawSpeed(random)), 3 * star);
  }
  const slowing = Math.sqrt(softenedShare(members, gravity, random));
  for (let at = 0; at < velocities.length; at++) velocities[at] *= slowing;
  shift(positions, massMean(positions, masses), -1);
  shift(velocities, massMean(velocities, masses), -1);
}
