// The simulator of Larionov (2013), section 4 and appendix A, with its quirks: discs sit on whole pixels, meet only
// once they overlap by two pixels, and collide whether or not they are closing. Lengths are pixels, and time is frames.
import { sum, times } from '../../core/numbers.ts';
import type { Random } from '../../core/random.ts';
import { add, addScaled, distance, dot, length, scale, subtract, unit, type Vec3 } from '../../core/vector.ts';
import type { CollisionLaw, CollisionSample, Meeting, Motion } from '../collisions/sample.ts';

export const RADIUS = 20;
/** The most that each component of a velocity is at the start. */
const TOP_SPEED = 8;
const CONTACT = 2 * RADIUS - 2;

interface BoxSize {
  side: number;
  discs: number;
}

/** Where the paper trains and scores its networks. */
export const SMALL_BOX: BoxSize = { side: 256, discs: 5 };
/** Where it shows them off. */
export const LARGE_BOX: BoxSize = { side: 512, discs: 20 };

export const moving = (velocity: Vec3): Motion => ({ velocity, spin: [0, 0, 0] });

/** The nearest pixel, with halves rounded away from zero, as MATLAB does. */
export const toPixel = ([x, y]: Vec3): Vec3 => [
  Math.sign(x) * Math.round(Math.abs(x)),
  Math.sign(y) * Math.round(Math.abs(y)),
  0,
];

/** Equations 4.1 to 4.3, with the shift floored and along the normal, as the appendix has it. */
export const exactLaw: CollisionLaw = ({ offset, before: [first, second] }) => {
  const normal = unit(offset);
  const exchanged = dot(subtract(second.velocity, first.velocity), normal);
  return {
    after: [
      moving(addScaled(first.velocity, normal, exchanged)),
      moving(addScaled(second.velocity, normal, -exchanged)),
    ],
    shift: scale(normal, Math.floor(RADIUS - length(offset) / 2)),
  };
};

/** Told of each collision, with the pair's places before it, and the pair's index among all pairs. */
export type Witness = (sample: CollisionSample, places: [Vec3, Vec3], pair: number) => void;

/** Equal discs in a square box. A step replaces the vectors in the two lists, and never changes one. */
export class PixelBox {
  readonly positions: Vec3[] = [];
  readonly velocities: Vec3[];
  readonly side: number;

  constructor({ side, discs }: BoxSize, random: Random) {
    this.side = side;
    const coordinate = (): number => RADIUS + (side - 2 * RADIUS) * random.uniform();
    while (this.positions.length < discs) {
      const place = toPixel([coordinate(), coordinate(), 0]);
      if (this.positions.every((other) => distance(place, other) >= 2 * RADIUS)) this.positions.push(place);
    }
    const component = (): number => TOP_SPEED * (2 * random.uniform() - 1);
    this.velocities = times(discs, () => [component(), component(), 0]);
  }

  get energy(): number {
    return sum(this.velocities.map((velocity) => dot(velocity, velocity) / 2));
  }

  /** Whether a disc is so fast that it would cross the box a thousand times in a frame. */
  get isLost(): boolean {
    return !this.velocities.every((velocity) => length(velocity) < 1000 * this.side);
  }

  /** Advances by one frame. */
  step(law: CollisionLaw, witness?: Witness): void {
    this.move();
    this.collide(law, witness);
    this.bounceOffWalls();
  }

  private move(): void {
    const { positions, velocities } = this;
    for (let disc = 0; disc < positions.length; disc++)
      positions[disc] = toPixel(add(positions[disc], velocities[disc]));
  }

  private collide(law: CollisionLaw, witness?: Witness): void {
    const { positions, velocities } = this;
    let pair = 0;
    for (let first = 0; first < positions.length; first++)
      for (let second = first + 1; second < positions.length; second++, pair++) {
        const x = positions[second][0] - positions[first][0];
        const y = positions[second][1] - positions[first][1];
        if (!(x * x + y * y < CONTACT * CONTACT)) continue;
        const meeting: Meeting = {
          offset: [x, y, 0],
          masses: [1, 1],
          radii: [RADIUS, RADIUS],
          before: [moving(velocities[first]), moving(velocities[second])],
        };
        const { after, shift } = law(meeting);
        witness?.({ ...meeting, after, shift }, [positions[first], positions[second]], pair);
        positions[first] = toPixel(subtract(positions[first], shift));
        positions[second] = toPixel(add(positions[second], shift));
        velocities[first] = after[0].velocity;
        velocities[second] = after[1].velocity;
      }
  }

  private bounceOffWalls(): void {
    const { positions, velocities, side } = this;
    for (let disc = 0; disc < positions.length; disc++)
      for (let axis = 0; axis < 2; axis++) {
        const place = positions[disc][axis];
        if (place >= RADIUS && place <= side - RADIUS) continue;
        positions[disc] = [...positions[disc]];
        velocities[disc] = [...velocities[disc]];
        positions[disc][axis] = place < RADIUS ? RADIUS : side - RADIUS;
        velocities[disc][axis] *= -1;
      }
  }
}

/** The first `count` collisions of one run of the small box under the exact law. */
export function collectSamples(count: number, random: Random): CollisionSample[] {
  const samples: CollisionSample[] = [];
  const box = new PixelBox(SMALL_BOX, random);
  while (samples.length < count) box.step(exactLaw, (sample) => samples.push(sample));
  return samples.slice(0, count);
}
