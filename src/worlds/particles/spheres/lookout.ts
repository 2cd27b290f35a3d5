import { square } from '../../../core/numbers.ts';
import type { Bounds } from '../../../core/vector.ts';
import type { Boundary, Soonest } from '../../../engines/spheres/boundary.ts';
import { NONE } from '../../../engines/spheres/cells.ts';
import { type Contact, ROUNDING_SQUARED } from '../../../engines/spheres/contact.ts';
import type { PairSearch } from '../../../engines/spheres/engine.ts';
import type { Spheres } from '../../../engines/spheres/spheres.ts';
import type { Bodies } from './bodies.ts';
import type { LastingContacts } from './lasting.ts';
import { IMAGE_BITS, IMAGE_MASK, type Neighbours } from './neighbours.ts';
import { WALLS } from './walls.ts';

/** The feature that a ball meets when it has used up its skin. */
export const EXPIRY = WALLS;

const ROUNDING = 1e-14;

/** Tells the engine what a ball will meet next: a neighbour, a wall, or the end of its own bound. */
export class Lookout implements Boundary, PairSearch {
  readonly bounds: Bounds = { min: [-Infinity, -Infinity, -Infinity], max: [Infinity, Infinity, Infinity] };
  readonly features = WALLS + 1;
  partner = NONE;
  wait = Infinity;
  private readonly bodies: Bodies;
  private readonly neighbours: Neighbours;
  private readonly lasting: LastingContacts;

  constructor(bodies: Bodies, neighbours: Neighbours, lasting: LastingContacts) {
    this.bodies = bodies;
    this.neighbours = neighbours;
    this.lasting = lasting;
  }

  predict({ position, velocity, radius }: Spheres, ball: number, soonest: Soonest): void {
    const { walls } = this.bodies;
    soonest.offer(this.neighbours.expiry(ball), EXPIRY);
    for (let axis = 0; axis < 3; axis++) {
      const speed = velocity[3 * ball + axis];
      if (speed === 0) continue;
      const wall = 2 * axis + (speed > 0 ? 1 : 0);
      const wait = (walls[wall] - position[3 * ball + axis]) / speed - radius[ball] / Math.abs(speed);
      if (wait < soonest.wait && !this.lasting.excusesWall(ball, wall, Math.abs(speed))) soonest.offer(wait, wall);
    }
  }

  describe(_spheres: Spheres, contact: Contact): void {
    contact.type = 'wall';
  }

  find(ball: number): void {
    const { position, velocity, clock, radius, now, images } = this.bodies;
    const { shifts } = images;
    const { lists } = this.neighbours;
    const { entries } = lists;
    const x = position[3 * ball];
    const y = position[3 * ball + 1];
    const z = position[3 * ball + 2];
    const ownX = velocity[3 * ball];
    const ownY = velocity[3 * ball + 1];
    const ownZ = velocity[3 * ball + 2];
    const ownRadius = radius[ball];
    this.partner = NONE;
    this.wait = Infinity;
    for (let k = lists.begin(ball), end = lists.end(ball); k < end; k++) {
      const other = entries[k] >>> IMAGE_BITS;
      const shift = 3 * (entries[k] & IMAGE_MASK);
      const at = 3 * other;
      const elapsed = now - clock[other];
      // Rounded as `Bodies.aim` rounds it, so that the two agree on whether a grazing pair approaches.
      const dx = position[at] + velocity[at] * elapsed - x + shifts[shift];
      const dy = position[at + 1] + velocity[at + 1] * elapsed - y + shifts[shift + 1];
      const dz = position[at + 2] + velocity[at + 2] * elapsed - z + shifts[shift + 2];
      const vx = ownX - velocity[at];
      const vy = ownY - velocity[at + 1];
      const vz = ownZ - velocity[at + 2];
      const reach = ownRadius + radius[other];
      const toward = dx * vx + dy * vy + dz * vz;
      const squared = dx * dx + dy * dy + dz * dz;
      const speedSquared = vx * vx + vy * vy + vz * vz;
      const gap = squared - reach * reach;
      // One test, which a processor can predict, passes over most of those that part or miss.
      if (toward * Math.abs(toward) - speedSquared * gap < -ROUNDING * speedSquared * squared || toward <= 0) continue;
      // The cross product gives the miss distance even for small spheres that are very far apart.
      const miss = square(dy * vz - dz * vy) + square(dz * vx - dx * vz) + square(dx * vy - dy * vx);
      const discriminant = speedSquared * reach * reach - miss;
      if (discriminant <= 0) continue;
      const wait = gap > 0 ? gap / (toward + Math.sqrt(discriminant)) : 0;
      if (wait >= this.wait) continue;
      const noise = ROUNDING_SQUARED * (ownX * ownX + ownY * ownY + ownZ * ownZ + speedSquared);
      if (toward * toward <= noise * reach * reach) continue;
      if (this.lasting.excusesPair(ball, other, toward / Math.sqrt(squared), dx, dy, dz)) continue;
      this.wait = wait;
      this.partner = other;
    }
  }
}
