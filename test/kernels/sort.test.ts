import { expect, test } from 'vitest';
import { bench, dice, particlesOf, putParticles, randomParticles, range, sum } from './support.ts';

test.each([
  [1, 1000],
  [3, 1000],
  [3, 5],
  [1, 0],
])('sorting by row is stable and drops the drained (%i threads, %i particles)', async (threads, count) => {
  const world = await bench({}, threads);
  const { ny, nz } = world.grid;
  const { particles } = world.carrier;
  const list = randomParticles(dice(), count);
  const drained = list.filter(({ id }) => id % 7 === 3);
  for (const { position } of drained) position[0] = -1;
  putParticles(world, list);
  const lost = particles.sort();

  const rowOf = ({ position: [, y, z] }) => Math.floor(y) + ny * Math.floor(z);
  const kept = list.filter((particle) => !drained.includes(particle));
  expect(particlesOf(world)).toEqual(kept.toSorted((a, b) => rowOf(a) - rowOf(b)));
  expect([...world.team.heap.u32(particles.starts, ny * nz + 1)]).toEqual(
    range(ny * nz + 1).map((row) => kept.filter((particle) => rowOf(particle) < row).length),
  );
  expect(lost).toBeCloseTo(sum(drained, ({ mass }) => mass));
});

test('making room keeps the particles, and they are read out in order of id', async () => {
  const world = await bench();
  const { particles } = world.carrier;
  const list = randomParticles(dice(), 200).map((particle) => ({ ...particle, id: 20_000_003 * particle.id }));
  putParticles(world, list);
  particles.sort();
  particles.makeRoom(5000);
  const { ids, positions, velocities } = particles.points(2);
  expect([...ids]).toEqual(list.map(({ id }) => id));
  expect([...positions]).toEqual(list.flatMap(({ position }) => position.map((part) => 2 * part)));
  expect([...velocities]).toEqual(list.flatMap(({ velocity }) => velocity.map((part) => 2 * part)));
});
