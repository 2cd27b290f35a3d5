// Spheres that a force presses together would hit without end. So a slow hit begins a lasting contact. Before each
// drift the lasting contacts are solved together, and the engine then passes over the little that they still close.
import type { Keeper } from '../../../core/keeper.ts';
import { clamp, square } from '../../../core/numbers.ts';
import { Contact } from '../../../engines/spheres/contact.ts';
import type { Bodies } from './bodies.ts';
import type { Crowding } from './crowding.ts';
import { closingOf } from './law.ts';
import { WALLS } from './walls.ts';

// These lengths are shares of the smaller sphere's size.
/** A hit is slow if it could not bounce this high against the force, or if two kicks would give its speed. */
const REST_HEIGHT = 1e-3;
/** The most that a lasting contact may close in one step without a hit. */
const CREEP = 2e-3;
/** One that has sunk so far may creep only so much. */
const SUNK = 3e-3;
const SUNK_CREEP = 2e-4;
/** A contact ends at a gap of one step at the rest speed, within these limits. */
const LEAST_MARGIN = 0.02;
const MOST_MARGIN = 0.3;

/** Two spheres, or a sphere and a wall, in lasting contact. `ball` and `other` are set by `refresh`. */
class Touch extends Contact {
  id = 0;
  /** The other's id, or the wall. */
  otherId = 0;
  /** Between the centres, or from the centre to the wall. */
  distance = 0;
  /** Negative for an overlap. */
  gap = 0;
  /** The overlap that it began with, or the least since. Pushing that out would add energy. */
  overlap = 0;
  size = 0;
  /** The larger of the two kicks. */
  kick = 0;
  /** x, y, z of the last step's friction, beside the `impulse` along the normal. */
  rubX = 0;
  rubY = 0;
  rubZ = 0;
}

export class LastingContacts {
  readonly touches = new Map<number, Touch>();
  /** For each id, 1 if lasting contacts pushed it in this step. */
  readonly held: Uint8Array;
  private readonly bodies: Bodies;
  private readonly crowding: Crowding;
  private step = 0;

  constructor(bodies: Bodies, crowding: Crowding) {
    this.bodies = bodies;
    this.crowding = crowding;
    this.held = new Uint8Array(bodies.count);
  }

  holds(ball: number): boolean {
    return this.held[this.bodies.idOf[ball]] === 1;
  }

  /** The speed below which a hit is slow. For a wall, give the ball twice. */
  restSpeed(ball: number, other: number): number {
    const kick = this.kickOf(ball, other);
    return Math.max(2 * kick, Math.sqrt((2 * kick * REST_HEIGHT * this.sizeOf(ball, other)) / this.step));
  }

  /** Makes a contact last, if it does not already. Its balls' stored positions must be up to date. */
  begin({ type, ball, other }: Contact): void {
    const { idOf } = this.bodies;
    const key = type === 'ball' ? this.pairKey(ball, other) : this.wallKey(ball, other);
    if (this.touches.has(key)) return;
    const touch = new Touch();
    touch.type = type;
    touch.id = idOf[ball];
    touch.otherId = type === 'ball' ? idOf[other] : other;
    touch.overlap = Infinity;
    this.measure(touch);
    this.touches.set(key, touch);
  }

  /** Measures every contact for a new step, and ends those that have opened, or that are about to be struck. */
  refresh(step: number): void {
    const { bodies, touches } = this;
    this.step = step;
    for (const [key, touch] of touches) {
      this.measure(touch);
      const { ball, gap, size } = touch;
      const rest = this.restSpeed(ball, touch.type === 'ball' ? touch.other : ball);
      const margin = clamp(rest * step, LEAST_MARGIN * size, MOST_MARGIN * size);
      const struck = gap >= 0 && touch.impulse === 0 && closingOf(bodies, touch) > 2 * rest;
      if (gap > margin || struck || (touch.distance === 0 && touch.type === 'ball')) touches.delete(key);
    }
  }

  measureAll(): void {
    for (const touch of this.touches.values()) this.measure(touch);
  }

  excusesWall(ball: number, wall: number, closing: number): boolean {
    return this.creeps(ball, ball, closing) && this.excuses(this.touches.get(this.wallKey(ball, wall)), closing);
  }

  /** x, y and z lead from `ball` to `other`, which in a narrow periodic cell may touch it on two sides. */
  excusesPair(ball: number, other: number, closing: number, x: number, y: number, z: number): boolean {
    const touch = this.creeps(ball, other, closing) ? this.touches.get(this.pairKey(ball, other)) : undefined;
    if (!touch || !this.excuses(touch, closing)) return false;
    const side = touch.id === this.bodies.idOf[ball] ? 1 : -1;
    return side * (touch.x * x + touch.y * y + touch.z * z) > 0;
  }

  keepState(keeper: Keeper): void {
    const kept = keeper.value([...this.touches]);
    if (keeper.restores) for (const [key, touch] of kept) this.touches.set(key, Object.assign(new Touch(), touch));
  }

  private excuses(touch: Touch | undefined, closing: number): boolean {
    if (!touch) return false;
    return -touch.gap - touch.overlap < SUNK * touch.size || closing * this.step < SUNK_CREEP * touch.size;
  }

  private creeps(ball: number, other: number, closing: number): boolean {
    const { crowding } = this;
    if (this.touches.size === 0 || closing * this.step > CREEP * this.sizeOf(ball, other)) return false;
    return crowding.isCrowded(ball) || crowding.isCrowded(other) || closing < this.restSpeed(ball, other);
  }

  private measure(touch: Touch): void {
    const { bodies } = this;
    const { ballOf, radius } = bodies;
    const paired = touch.type === 'ball';
    touch.ball = ballOf[touch.id];
    touch.other = paired ? ballOf[touch.otherId] : touch.otherId;
    const other = paired ? touch.other : touch.ball;
    touch.distance = bodies.aim(touch);
    touch.gap = touch.distance - radius[touch.ball] - (paired ? radius[other] : 0);
    touch.overlap = Math.min(touch.overlap, Math.max(0, -touch.gap));
    touch.size = this.sizeOf(touch.ball, other);
    touch.kick = this.kickOf(touch.ball, other);
  }

  private sizeOf(ball: number, other: number): number {
    return Math.min(this.bodies.size[ball], this.bodies.size[other]);
  }

  private kickOf(ball: number, other: number): number {
    const { kick } = this.bodies;
    const own = square(kick[3 * ball]) + square(kick[3 * ball + 1]) + square(kick[3 * ball + 2]);
    return Math.sqrt(
      Math.max(own, square(kick[3 * other]) + square(kick[3 * other + 1]) + square(kick[3 * other + 2])),
    );
  }

  private wallKey(ball: number, wall: number): number {
    return this.bodies.idOf[ball] * (this.bodies.count + WALLS) + this.bodies.count + wall;
  }

  private pairKey(ball: number, other: number): number {
    const { idOf, count } = this.bodies;
    return Math.min(idOf[ball], idOf[other]) * (count + WALLS) + Math.max(idOf[ball], idOf[other]);
  }
}
