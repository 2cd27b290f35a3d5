// Collisions under a law that is written out plainly, to fit to and to compare with.
import { sum, times } from '../../src/core/numbers.ts';
import { Random } from '../../src/core/random.ts';
import { add, addScaled, byAxis, cross, dot, length, scale, subtract, unit, type Vec3 } from '../../src/core/vector.ts';
import type { CollisionLaw, CollisionSample, Meeting, Motion } from '../../src/learn/collisions/sample.ts';

const inertiaIn = (dimensions: number): number => (dimensions === 3 ? 0.4 : 0.5);

/** Two spheres of different masses and radii that touch, and approach at about `speed`. */
export function randomMeeting(random: Random, dimensions: number, speed = 1): Meeting {
  const vector = (): Vec3 => byAxis((axis) => (axis < dimensions ? speed * random.normal() : 0));
  const spin = (): Vec3 => (dimensions === 3 ? vector() : [0, 0, speed * random.normal()]);
  const size = (): number => 0.5 + 2 * random.uniform();
  const before: [Motion, Motion] = [
    { velocity: vector(), spin: spin() },
    { velocity: vector(), spin: spin() },
  ];
  const radii: [number, number] = [size(), size()];
  const direction = unit(vector());
  const sign = Math.sign(dot(subtract(before[0].velocity, before[1].velocity), direction));
  return { offset: scale(direction, sign * sum(radii)), masses: [size(), size()], radii, before };
}

export const coulombLaw =
  (dimensions: number, restitution: (closing: number) => number, friction: number): CollisionLaw =>
  ({ offset, masses, radii, before }) => {
    const normal = unit(offset);
    const arms = [scale(normal, radii[0]), scale(normal, -radii[1])];
    const [first, second] = before.map(({ velocity, spin }, k) => add(velocity, cross(spin, arms[k])));
    const closing = dot(subtract(first, second), normal);
    const slip = addScaled(subtract(first, second), normal, -closing);
    const give = 1 / masses[0] + 1 / masses[1];
    const push = ((1 + restitution(closing)) * closing) / give;
    const rub = Math.min(friction * push, length(slip) / (give * (1 + 1 / inertiaIn(dimensions))));
    const impulse = addScaled(scale(normal, push), unit(slip), rub);
    const hit = (k: number, sign: number): Motion => ({
      velocity: addScaled(before[k].velocity, impulse, sign / masses[k]),
      spin: addScaled(
        before[k].spin,
        cross(arms[k], impulse),
        sign / (inertiaIn(dimensions) * masses[k] * radii[k] ** 2),
      ),
    });
    return { after: [hit(0, -1), hit(1, 1)], shift: [0, 0, 0] };
  };

export function samplesOf(law: CollisionLaw, dimensions: number, count: number, seed: number): CollisionSample[] {
  const random = new Random(seed);
  return times(count, () => randomMeeting(random, dimensions)).map((meeting) => ({ ...meeting, ...law(meeting) }));
}

export const closingOf = ({ offset }: Meeting, [first, second]: Motion[]): number =>
  dot(subtract(first.velocity, second.velocity), unit(offset));

/** The angular momentum is about the first centre. */
export function totalsOf({ offset, masses, radii }: Meeting, motions: Motion[], dimensions: number) {
  const moments = masses.map((mass, k) => inertiaIn(dimensions) * mass * radii[k] ** 2);
  const momenta = motions.map(({ velocity }, k) => scale(velocity, masses[k]));
  const spins = motions.map(({ spin }, k) => scale(spin, moments[k]));
  return {
    momentum: add(momenta[0], momenta[1]),
    angularMomentum: add(cross(offset, momenta[1]), add(spins[0], spins[1])),
    energy: sum(motions.map(({ velocity, spin }, k) => dot(velocity, momenta[k]) + dot(spin, spins[k]))) / 2,
  };
}
