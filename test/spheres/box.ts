import type { Bounds } from '../../src/core/vector.ts';
import type { Boundary, Soonest } from '../../src/engines/spheres/boundary.ts';
import type { Contact } from '../../src/engines/spheres/contact.ts';
import type { Spheres } from '../../src/engines/spheres/spheres.ts';

/** A walled box. Feature `2 * axis` is the low wall, and the next is the high one. */
export class Box implements Boundary {
  readonly bounds: Bounds;
  readonly features = 6;

  constructor(bounds: Bounds) {
    this.bounds = bounds;
  }

  predict({ position, velocity, radius }: Spheres, ball: number, soonest: Soonest): void {
    const { min, max } = this.bounds;
    for (let axis = 0; axis < 3; axis++) {
      const speed = velocity[3 * ball + axis];
      if (speed === 0) continue;
      const stop = speed > 0 ? max[axis] - radius[ball] : min[axis] + radius[ball];
      soonest.offer((stop - position[3 * ball + axis]) / speed, 2 * axis + (speed > 0 ? 1 : 0));
    }
  }

  describe(_spheres: Spheres, contact: Contact): void {
    const axis = contact.other >> 1;
    const side = contact.other & 1 ? 1 : -1;
    contact.type = 'wall';
    contact.hollow = false;
    contact.aim(axis === 0 ? side : 0, axis === 1 ? side : 0, axis === 2 ? side : 0);
  }
}
