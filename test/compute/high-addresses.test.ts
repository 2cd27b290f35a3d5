// An address past 2 GiB is negative as a signed integer, so one signed shift, division or comparison would break it.
import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { LiquidWorld } from '../../src/worlds/liquid/world.ts';
import { assembled, range, startTeam } from '../kernels/support.ts';

const LINE = 2 ** 31;

const SCENE = {
  size: [13, 10.6, 9.3],
  fps: 5,
  liquid: [{ box: { min: [0, 0, 0], max: [9, 5, 9.3] }, velocity: [2, 0, 0] }],
  obstacles: [
    { box: { min: [2, 1, 1], max: [3, 6, 4] }, keyframes: [{ time: 1, position: [5, 3, 3], rotation: [0, 40, 0] }] },
    { mesh: { file: 'ball.obj', position: [9, 2, 3], scale: 1.5 } },
    // The liquid in this one is sealed.
    { box: { min: [2, 1, 6], max: [5, 3, 8] }, hollow: true },
  ],
  inflows: [{ sphere: { center: [10, 8, 4], radius: 1 }, velocity: [-1, -6, 0] }],
  outflows: [{ box: { min: [6, 0, 6], max: [8, 1, 8] } }],
};

/** Plays the scene after `skipped` bytes that are never touched, and so cost nothing. */
async function play(method, skipped) {
  const team = await startTeam(2);
  team.heap.reserve(skipped);
  const parts = await assembled(team, { ...SCENE, method });
  const world = new LiquidWorld(parts);
  const hash = createHash('sha256');
  for (const _frame of range(3)) {
    world.step();
    const arrays = [world.surface(), method === 'flip' ? world.points() : {}].flatMap(Object.values);
    for (const array of arrays) {
      expect(array.length).toBeGreaterThan(1000);
      hash.update(array);
    }
  }
  world.dispose();
  return { parts, hash: hash.digest('hex') };
}

describe.each(['flip', 'grid'])('%s gives the same bytes', (method) => {
  test('wholly past 2 GiB, and near 4 GiB', async () => {
    const { hash } = await play(method, 0);
    for (const gibibytes of [2.2, 3.99]) expect((await play(method, gibibytes * 2 ** 30)).hash).toBe(hash);
  });

  test('wherever the 2 GiB line falls', async () => {
    const { hash, parts } = await play(method, 0);
    const { grid, projection, surfacer, obstacles, carrier, team } = parts;
    const middle = 3 * grid.slab + 2 * grid.row + 16;
    const places = {
      open: grid.open + grid.field + middle,
      mass: grid.mass + 256,
      phi: grid.phi + middle,
      flow: grid.flow + 2 * (grid.field + middle),
      known: grid.known + (grid.field + middle) / 4,
      pressure: grid.pressure + middle,
      batches: grid.batches + 4096 * 4 + 1024,
      coupling: projection.level.coupling + middle,
      lattice: surfacer.lattice.wide + 5.5 * surfacer.lattice.slab,
      shapes: obstacles.addressOf(1),
      particles: (carrier.particles?.positions ?? team.heap.size) + 16_000,
    };
    for (const [name, address] of Object.entries(places))
      expect((await play(method, LINE - address)).hash, name).toBe(hash);
  });
});
