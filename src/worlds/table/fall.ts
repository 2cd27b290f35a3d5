// The fall into a pocket is drawn, and not simulated: the ball has already left the game.
import { clamp, square, times } from '../../core/numbers.ts';
import { sinCosDegrees } from '../../core/trigonometry.ts';
import type { Pose, Quaternion, Vec2 } from '../../core/vector.ts';
import type { Disc } from '../../engines/spheres/arena.ts';
import { lift, roll } from './path.ts';
import { apart, lengthOf } from './plane.ts';

const GRAVITY = 9.81;
const KEYS = 16;

/** A place on a pocket's floor for one more ball: clear of those there if it can be, and far from where it comes in. */
export function restingPlace({ position: [x, y], radius }: Disc, ballRadius: number, entry: Vec2, taken: Vec2[]): Vec2 {
  const room = Math.max(0, radius - ballRadius);
  const places = times(24, (k) => sinCosDegrees(15 * k)).map(([sin, cos]): Vec2 => [x + room * cos, y + room * sin]);
  const score = (place: Vec2): number =>
    Math.min(2 * ballRadius, ...taken.map((other) => apart(place, other))) + apart(place, entry) / 100;
  return places.reduce((best, place) => (score(place) > score(best) ? place : best));
}

interface Drop {
  time: number;
  /** x, y, vx and vy. */
  state: number[];
  rotation: Quaternion;
  radius: number;
  pocket: Disc;
  depth: number;
  rest: Vec2;
  /** The time of the take's last frame. A fall that it would cut short is hurried, so that the ending is seen. */
  lastTime: number;
}

/** A ball rolls over a pocket's lip, falls, and slows to its resting place. */
export class Fall {
  readonly start: number;
  readonly end: number;
  readonly keyTimes: number[];
  private readonly drop: Drop;
  /** How long it takes to cross to its resting place. */
  private readonly crossing: number;
  /** The middle control point of its way there, which leaves in the direction that it came in. */
  private readonly bend: Vec2;
  /** How long it would take if it were not hurried. */
  private readonly length: number;

  constructor(drop: Drop) {
    const [x, y, vx, vy] = drop.state;
    const { position, radius } = drop.pocket;
    const falling = Math.sqrt((2 * drop.depth) / GRAVITY);
    const speed = lengthOf(vx, vy) || Number.MIN_VALUE;
    const halfChord = ((position[0] - x) * vx + (position[1] - y) * vy) / speed;
    const lead = clamp(speed * falling, 0, Math.max(halfChord, radius / 4));
    this.drop = drop;
    this.crossing = Math.min((2 * lead) / speed, 2 * falling) || falling;
    this.bend = [x + (vx / speed) * lead, y + (vy / speed) * lead];
    this.start = drop.time;
    this.length = Math.max(this.crossing, falling);
    this.end = Math.min(drop.time + this.length, drop.time < drop.lastTime ? drop.lastTime : Infinity);
    const at = (share: number): number => (share < 1 ? drop.time + share * (this.end - drop.time) : this.end);
    const spread = (span: number): number[] => times(KEYS, (k) => at((span / this.length) * ((k + 1) / KEYS)));
    this.keyTimes = [...spread(this.crossing), ...(falling > this.crossing ? spread(falling) : [])].sort(
      (a, b) => a - b,
    );
  }

  poseAt(time: number): Pose {
    const { state, rotation, radius, pocket, depth, rest } = this.drop;
    const elapsed = this.length * (time < this.end ? (time - this.start) / (this.end - this.start) : 1);
    const share = Math.min(1, elapsed / this.crossing);
    const eased = share * (1 + share * (1 - share));
    const [x, y] = [0, 1].map(
      (axis) =>
        square(1 - eased) * state[axis] + 2 * eased * (1 - eased) * this.bend[axis] + square(eased) * rest[axis],
    );
    const pastLip = Math.max(0, pocket.radius - apart([x, y], pocket.position));
    // The lip holds the ball up until it is clear, and then lets go gradually. A pocket too small for it holds nothing.
    const isHeld = pastLip < radius && share < 1 && pocket.radius > radius;
    const onLip = isHeld ? Math.sqrt(square(radius) - square(pastLip)) : 0;
    const lowest = onLip - (depth - radius) * square(square(share));
    const height = Math.max(radius - (GRAVITY * square(elapsed)) / 2, lowest, radius - depth);
    return { position: lift(x, y, height), rotation: roll(rotation, x - state[0], y - state[1], radius) };
  }
}
