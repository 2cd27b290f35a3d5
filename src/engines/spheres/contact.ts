import type { Spheres } from './spheres.ts';

/** Two spheres meet, or one meets a wall, leaves through a sink, comes to rest, or is wedged so that time cannot go on. */
type EventType = 'ball' | 'wall' | 'sink' | 'stop' | 'jam';

/** The latest event. An engine has one, and writes over it. */
export class Contact {
  type: EventType = 'stop';
  /** Of two spheres, the one with the lower index. */
  ball = 0;
  /** The other sphere, or the feature of the boundary. */
  other = 0;
  /** The unit normal, from `ball` toward what it meets. */
  x = 0;
  y = 0;
  z = 0;
  /** How fast they were closing along the normal. */
  speed = 0;
  /** Set by the response. */
  impulse = 0;
  /** Whether the wall curves round the sphere, as the inside of a circle does. */
  hollow = false;
  /** Whether one of them has had many hits without moving. Losing energy now could lead to endless collisions. */
  crowded = false;

  /** Sets the normal, from a vector of any length. */
  aim(x: number, y: number, z: number): void {
    const length = Math.sqrt(x * x + y * y + z * z);
    this.x = x / length;
    this.y = y / length;
    this.z = z / length;
  }

  /** How fast the two are closing along a direction. */
  closingAlong({ velocity }: Spheres, x: number, y: number, z: number): number {
    const own = 3 * this.ball;
    const speed = velocity[own] * x + velocity[own + 1] * y + velocity[own + 2] * z;
    if (this.type !== 'ball') return speed;
    const other = 3 * this.other;
    return speed - (velocity[other] * x + velocity[other + 1] * y + velocity[other + 2] * z);
  }
}

/** The law of a collision. */
export interface Response {
  /** Changes the velocities, so that the two no longer approach, and sets the contact's `impulse`. */
  respond(spheres: Spheres, contact: Contact): void;
}

/** An approach slower than this share of the speed is rounding error. Squared. */
export const ROUNDING_SQUARED = 1e-24;
