import { expect, test } from 'vitest';
import { AXES, BALL, bench, distance, expectMatch, largest, particlesOf, range, SIZE, sum, toBall } from './support.ts';

const box = (min, max, velocity) => ({ box: { min, max }, velocity });
const TANK = box([0, 0, 0], SIZE);
const BALL_VOLUME = (4 / 3) * Math.PI * BALL.sphere.radius ** 3;
const massOf = (particles) => sum(particles, ({ mass }) => mass);
const seeded = async (fields, threads) => particlesOf(await bench(fields, threads));

test('each eighth of a cell has one particle, with the mass and the centroid of its wet part', async () => {
  const top = [9, 3.35, 5.3];
  const particles = await seeded({ liquid: [box([0, 0, 0], top, [1, 2, 3])] });
  const eighthOf = ({ position }) => position.map((part) => Math.floor(2 * part) / 2);
  const sidesOf = (particle) => eighthOf(particle).map((low, axis) => Math.min(0.5, top[axis] - low));
  const centroid = (particle) => eighthOf(particle).map((low, axis) => low + sidesOf(particle)[axis] / 2);
  const volume = (particle) => sidesOf(particle).reduce((product, side) => product * side);

  expect(new Set(particles.map((each) => String(eighthOf(each)))).size).toBe(18 * 7 * 11);
  expect(particles.map(({ id }) => id).sort((a, b) => a - b)).toEqual(range(18 * 7 * 11));
  expectMatch(
    particles,
    ({ mass, velocity }) => [mass, ...velocity],
    (each) => [volume(each), 1, 2, 3],
  );
  const positionOf = ({ position }) => position;
  expectMatch(particles, positionOf, centroid, 0.1001);
  // Only deep particles are jittered, so that the surface starts level.
  expectMatch(
    particles.filter(({ position }) => position[1] > 2.5),
    positionOf,
    centroid,
    0.0011,
  );
  expect(largest(particles, (each) => distance(each.position, centroid(each)))).toBeGreaterThan(0.1);
});

test.each([
  ['a ball', { liquid: [BALL] }, BALL_VOLUME, 0.02],
  ['a tank round a ball', { liquid: [TANK], obstacles: [BALL] }, 9 * 6.6 * 5.3 - BALL_VOLUME, 0.003],
  ['boxes that touch', { liquid: [box([0, 0, 0], [3.25, 3, 5.3]), box([3.25, 0, 0], [7, 3, 5.3])] }, 7 * 3 * 5.3, 1e-4],
  ['boxes that overlap', { liquid: [box([0, 0, 0], [5.1, 3, 5.3]), box([2.2, 0, 0], [7, 3, 5.3])] }, 7 * 3 * 5.3, 1e-4],
])('the particles of %s have its volume', async (_name, fields, volume, tolerance) => {
  expect(Math.abs(massOf(await seeded(fields)) / volume - 1)).toBeLessThan(tolerance);
});

test('particles start inside their liquid and outside obstacles', async () => {
  expect(largest(await seeded({ liquid: [BALL] }), ({ position }) => toBall(position))).toBeLessThan(0);
  const around = await seeded({ liquid: [TANK], obstacles: [BALL] });
  expect(largest(around, ({ position }) => -toBall(position))).toBeLessThan(0);
  expect(around.every(({ position }) => AXES.every((axis) => position[axis] > 0 && position[axis] < SIZE[axis]))).toBe(
    true,
  );
});

test('the particles depend on the seed, and not on the number of threads', async () => {
  const first = await seeded({ liquid: [BALL] });
  expect(await seeded({ liquid: [BALL] }, 3)).toEqual(first);
  expect(await seeded({ liquid: [BALL], seed: 2 })).not.toEqual(first);
});
