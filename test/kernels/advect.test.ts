import { expect, test } from 'vitest';
import { add, scale } from '../../src/core/vector.ts';
import {
  AXES,
  BALL,
  bench,
  clamp,
  dice,
  expectMatch,
  largest,
  particlesOf,
  putParticles,
  randomParticles,
  range,
  SIZE,
  sum,
  tent,
  toBall,
} from './support.ts';

const inTank = (point) => point.map((part, axis) => clamp(part, 0.02, SIZE[axis] - 0.02));
const stateOf = ({ position, velocity, id, mass }) => [...position, ...velocity, id, mass];
const WALL = { box: { min: [4.4, -1, -1], max: [4.5, 8, 8] } };

/** Puts particles in a world, and returns them in its order. */
function sorted(world, list) {
  putParticles(world, list);
  world.carrier.particles.sort();
  return particlesOf(world);
}

test('particles take their velocity from the grid, move by the midpoint rule, and fall freely as spray', async () => {
  const world = await bench();
  const { counts, cells, faces, phi, fill, impulse, shift } = world;
  const [kick, keep, dt] = [[0.1, -0.4, 0.2], 0.8, 0.3];
  const roll = dice();
  phi.set(cells, () => roll(-1, 1));
  fill.set(cells, () => roll(0, 0.65));
  impulse.set(faces, () => roll(-1.5, 1.5));
  shift.set(faces, ([, , , axis]) => roll(-1.5, 1.5) + (axis === 0 ? 4 : 0));
  const before = sorted(world, randomParticles(roll, 400));
  const speed = world.carrier.move({ kick, keep, dt, solidTravel: 0 });

  const sample = (entries, field, point) =>
    sum(entries, (entry) => {
      const weight = tent(counts, entry, point);
      return weight && weight * field(entry);
    });
  const facesOn = AXES.map((axis) => faces.filter((face) => face[3] === axis));
  const vectorAt = (field, point) => facesOn.map((entries) => sample(entries, field, point));
  const twins = before.map(({ position, velocity: old, ...rest }) => {
    const grip = phi(position.map(Math.floor)) < 0 ? 1 : clamp((sample(cells, fill, position) - 0.25) / 0.15);
    const blend = (held, free) => add(scale(held, grip), scale(free, 1 - grip));
    const velocity = blend(add(scale(old, keep), vectorAt(impulse, position)), add(old, kick));
    const hop = vectorAt(shift, position).map((part) => clamp(part, -4, 4));
    const midpoint = scale(add(position, inTank(add(position, hop))), 0.5);
    const wanted = add(position, blend(vectorAt(shift, midpoint), scale(velocity, dt)));
    const allowed = inTank(wanted);
    const stopped = velocity.map((part, axis) => ((wanted[axis] - allowed[axis]) * part > 0 ? 0 : part));
    return { ...rest, position: allowed, velocity: stopped };
  });
  expectMatch(particlesOf(world), stateOf, (_, n) => stateOf(twins[n]), 1e-4);
  expect(speed).toBeCloseTo(
    largest(twins, ({ velocity }) => Math.hypot(...velocity)),
    4,
  );
});

/** Flies the particles that `isKept` in straight lines for a second, and returns them as they were and as they are. */
async function fly(obstacle, isKept, solidTravel = 0) {
  const world = await bench({ obstacles: [obstacle] });
  const list = randomParticles(dice(), 3000).map((each) => ({ ...each, velocity: scale(each.velocity, 2) }));
  const before = sorted(
    world,
    list.filter(({ position }) => isKept(position)),
  );
  world.solids.move({ time: 0, dt: 1 });
  world.phi.set(world.cells, () => 1);
  world.carrier.move({ kick: [0, 0, 0], keep: 1, dt: 1, solidTravel });
  return { before, after: particlesOf(world) };
}

test('a thin wall stops particles from either side, and lets them slide', async () => {
  const { before, after } = await fly(WALL, ([x]) => Math.abs(x - 4.45) > 0.6);
  const twin = (_, n) => {
    const { position, velocity } = before[n];
    const [x, y, z] = inTank(add(position, velocity));
    const end = [position[0] < 4.45 ? Math.min(x, 3.88) : Math.max(x, 5.02), y, z];
    return [...end, Math.abs(end[0] - position[0] - velocity[0]) > 1e-6 ? 0 : velocity[0]];
  };
  // One that would end within the wall's skin may be stopped or not.
  const isClear = ({ position, velocity }) => Math.abs(Math.abs(position[0] + velocity[0] - 4.45) - 0.565) > 0.006;
  const kernel = ({ position, velocity }, n) => (isClear(before[n]) ? [...position, velocity[0]] : twin(0, n));
  expectMatch(after, kernel, twin, 2e-3);
});

test('a moving wall sweeps particles ahead of it at its own speed', async () => {
  const piston = { ...WALL, keyframes: [{ time: 1, position: [6.45, 3.5, 3.5] }] };
  const { before, after } = await fly(piston, ([x]) => x > 5.05, 2);
  const swept = after.filter((_, n) => before[n].position[0] + before[n].velocity[0] < 7);
  expectMatch(
    swept,
    ({ position, velocity }) => [position[0], velocity[0]],
    () => [7.02, 2],
    2e-3,
  );
});

test('no particle ends inside a ball or gains speed from it, and those that miss it fly straight', async () => {
  const { before, after } = await fly(BALL, (position) => toBall(position) > 0.02);
  expect(largest(after, ({ position }) => -toBall(position))).toBeLessThan(0);
  expect(largest(after, ({ velocity }, n) => Math.hypot(...velocity) - Math.hypot(...before[n].velocity))).toBeLessThan(
    1e-5,
  );
  const pathOf = ({ position, velocity }) => range(41).map((n) => inTank(add(position, scale(velocity, n / 40))));
  const misses = range(before.length).filter((n) => pathOf(before[n]).every((point) => toBall(point) > 0.05));
  expectMatch(
    misses,
    (n) => after[n].position,
    (n) => pathOf(before[n])[40],
  );
});

test('drops are launched as far as the tank and the obstacles allow', async () => {
  const world = await bench({ obstacles: [WALL] });
  const drops = randomParticles(dice(), 200)
    .filter(({ position }) => position[0] < 3.8)
    .map(({ position, velocity }) => ({ start: position, shift: scale(velocity, 2), velocity }));
  world.carrier.exchange({ dt: 0.1, solidTravel: 0 }, drops, []);
  expect(world.carrier.volume).toBe(drops.length / 8);
  expectMatch(
    particlesOf(world),
    stateOf,
    ({ id }) => {
      const [x, y, z] = inTank(add(drops[id].start, drops[id].shift));
      return stateOf({ position: [Math.min(x, 3.88), y, z], velocity: drops[id].velocity, id, mass: 1 / 8 });
    },
    0.011,
  );
});

test('a drain takes the particles whose paths ran through it, and none that missed it', async () => {
  const world = await bench({ outflows: [BALL] });
  const step = { time: 0, dt: 2 };
  const before = sorted(world, randomParticles(dice(), 1000));
  world.carrier.exchange(step, [], world.plumbing.openDrains(step));
  const left = new Set(particlesOf(world).map(({ id }) => id));

  const behind = ({ position, velocity }, share) => toBall(add(position, scale(velocity, -step.dt * share)));
  const depthOf = (each) => largest(range(41), (n) => -behind(each, n / 40));
  // A path is tried a cell at a time, so it may graze the drain. Where it starts was tried in the step before.
  const caught = before.filter((each) => behind(each, 0) < 0 || (depthOf(each) > 0.1 && behind(each, 1) > 0));
  const missed = before.filter((each) => depthOf(each) < -0.01);
  const isLeft = ({ id }) => Number(left.has(id));
  expectMatch(caught, isLeft, () => 0);
  expectMatch(missed, isLeft, () => 1);
});
