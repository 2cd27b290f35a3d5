import type { Bounds } from '../../core/vector.ts';
import type { Contact } from './contact.ts';
import type { Spheres } from './spheres.ts';

/** The soonest of the things offered so far. Of two at the same time, the first stays. */
export class Soonest {
  wait = Infinity;
  feature = 0;

  offer(wait: number, feature: number): void {
    if (wait >= this.wait || this.wait === 0) return;
    this.wait = Math.max(wait, 0);
    this.feature = feature;
  }
}

/** Everything fixed that spheres can meet. Its features, such as walls and sinks, count from 0. */
export interface Boundary {
  /** Holds every centre. It has no depth in two dimensions. */
  readonly bounds: Bounds;
  readonly features: number;
  /** Offers the wait until each feature that a sphere will meet, in order. Its stored position is up to date. */
  predict(spheres: Spheres, ball: number, soonest: Soonest): void;
  /** For the contact's `ball`, which is at the feature `other`, sets `type` (a wall or a sink), the normal and `hollow`. */
  describe(spheres: Spheres, contact: Contact): void;
}
