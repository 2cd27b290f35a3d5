import { expect, test } from 'vitest';
import { bench, dice, expectMatch, putParticles, randomParticles, sum, tent } from './support.ts';

// The dense cloud fills more than one batch in a slab, and the sparse one leaves faces that no particle reaches.
test.each([900, 40])('%i particles give each cell and face their tent-weighted sums', async (count) => {
  const world = await bench();
  const { carrier, counts, cells, faces, mass, velocity } = world;
  const roll = dice(count);
  const [stale, list] = [randomParticles(roll, 500), randomParticles(roll, count)];
  for (const particles of [stale, list]) {
    putParticles(world, particles);
    carrier.particles.sort();
    carrier.toGrid();
  }

  const gathered = (entry, term) => sum(list, (each) => tent(counts, entry, each.position) * each.mass * term(each));
  const massAt = (entry) => gathered(entry, () => 1);
  expectMatch(cells, mass, massAt);
  expect(sum(cells, mass)).toBeCloseTo(
    sum(list, (each) => each.mass),
    4,
  );
  expectMatch(faces, velocity, (face) => gathered(face, (each) => each.velocity[face[3]]) / (massAt(face) || 1), 2e-4);
});
