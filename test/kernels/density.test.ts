import { expect, test } from 'vitest';
import {
  AXES,
  BALL,
  bench,
  cellsOf,
  clamp,
  dice,
  expectMatch,
  fieldIn,
  isWithin,
  moved,
  particlesOf,
  putParticles,
  randomParticles,
  SIZE,
  sum,
  tableOf,
  tent,
  toBall,
} from './support.ts';

const POOL = { box: { min: [0, 0, 0], max: SIZE } };

/** A world round a ball, with the fields of its lattice, which a first surface has left full of rubbish. */
async function start(fields = { obstacles: [BALL] }) {
  const world = await bench({ liquid: [POOL], ...fields });
  world.surfacer.build(world.carrier, 0);
  const { lattice } = world.surfacer;
  const { block, spacing } = lattice;
  const [clearance, narrow, wide] = ['clearance', 'narrow', 'wide'].map((name) =>
    fieldIn(world.team.heap, block, lattice[name]),
  );
  const share = (node) => (isWithin(block.counts, node) ? clamp(0.5 + 2 * clearance(node)) : 0);
  const width = (node, axis) => spacing[axis] / (node[axis] % (block.counts[axis] - 1) === 0 ? 2 : 1);
  return {
    ...world,
    lattice,
    clearance,
    narrow,
    wide,
    share,
    nodes: cellsOf(block.counts),
    pointOf: (node) => node.map((index, axis) => index * spacing[axis]),
    volumeOf: (node) => width(node, 0) * width(node, 1) * width(node, 2),
    /** The nodes round a point, with their trilinear weights. */
    around: (point) =>
      cellsOf([2, 2, 2]).map((corner) => {
        const node = corner.map((step, axis) => step + Math.floor(point[axis] / spacing[axis]));
        return {
          node,
          weight: AXES.reduce((all, axis) => all * (1 - Math.abs(point[axis] / spacing[axis] - node[axis])), 1),
        };
      }),
  };
}

test('density is the tent-weighted mass over the open volume of a node', async () => {
  const world = await start();
  const { run, grid, lattice, nodes, clearance, narrow, share, pointOf, volumeOf, around } = world;
  const { particles } = world.carrier;
  putParticles(world, randomParticles(dice(), 2000));
  particles.sort();
  run.copyPlanes(lattice.nz, 0, lattice.narrow, lattice.slab);
  for (const parity of [0, 1])
    run.splatDensity(
      Math.ceil(grid.nz / 4),
      parity,
      grid.address,
      lattice.address,
      particles.positions,
      particles.velocities,
      particles.starts,
    );
  run.divideByVolume(lattice.nz, lattice.address);

  const masses = {};
  for (const { position, mass } of particlesOf(world))
    for (const { node, weight } of around(position)) masses[node] = (masses[node] ?? 0) + weight * mass;
  expectMatch(nodes, clearance, (node) => Math.min(1, toBall(pointOf(node))));
  expectMatch(nodes, narrow, (node) => (masses[node] ?? 0) / (volumeOf(node) * Math.max(0.25, share(node))), 1e-4);
});

test.each([9, 8.5, 8, 7.5])('the blur is ¼ ½ ¼ on each axis, from open nodes only (%f cells wide)', async (width) => {
  const { run, lattice, nodes, wide, share } = await start({ size: [width, 9, 2.3], obstacles: [BALL] });
  const roll = dice();
  wide.set(nodes, ([, j]) => (j > 9 ? 0 : roll()));
  let twin = wide.copy(nodes);
  run.blurPlanes(lattice.nz, lattice.address, lattice.wide, 2);
  run.blurAcrossPlanes(lattice.ny, lattice.address, lattice.wide, 2);

  for (const axis of [0, 0, 1, 1, 2, 2]) {
    const old = twin;
    const gift = (node, other) => (share(other) * (old(other) - old(node))) / 4;
    twin = tableOf(nodes, (node) => old(node) + gift(node, moved(node, axis, -1)) + gift(node, moved(node, axis, 1)));
  }
  expectMatch(nodes, wide, twin);
});

test('inside is a body or a sheet, cut by the obstacles, and its volume is measured beforehand', async () => {
  const { run, lattice, nodes, clearance, narrow, wide, share, volumeOf } = await start();
  const [smoothing, swell, roll] = [0.7, 0.2, dice()];
  for (const each of [narrow, wide]) each.set(nodes, () => roll());
  const inside = tableOf(nodes, (node) => {
    const body = (1 - smoothing) * narrow(node) + smoothing * wide(node) - 0.5 + 0.32 * swell;
    return Math.max(body, narrow(node) - wide(node) - 0.13);
  });
  run.measureEnclosed(lattice.nz, lattice.address, smoothing, swell);
  run.findInside(lattice.nz, lattice.address, smoothing, swell);

  const volume = sum(nodes, (node) => volumeOf(node) * share(node) * clamp(0.5 + inside(node) / 0.16));
  expect(lattice.block.sum(lattice.tallies)).toBeCloseTo(volume, 3);
  expectMatch(nodes, wide, (node) => Math.min(inside(node), clearance(node) + 0.05));
});

test('a droplet is a particle that is near no body and in no sheet', async () => {
  const world = await start();
  const { run, team, lattice, nodes, narrow, wide, around } = world;
  const { particles } = world.carrier;
  const roll = dice();
  const list = randomParticles(roll, 500);
  putParticles(world, list);
  narrow.set(nodes, () => roll(0, 0.6));
  wide.set(nodes, () => roll(0, 0.4));
  run.findDroplets(list.length, lattice.address, particles.positions, particles.places);

  const marks = list.map(({ position }) => {
    const [near, far] = [narrow, wide].map((field) =>
      sum(around(position), ({ node, weight }) => weight * field(node)),
    );
    return Number(far < 0.2 && near - far < 0.13);
  });
  expect(sum(marks)).toBeGreaterThan(50);
  expect([...team.heap.u8(particles.places, list.length)]).toEqual(marks);
});

test('a level set becomes a density of ½ at its surface, with little say for cells inside a wall', async () => {
  const world = await start({ method: 'grid', obstacles: [BALL] });
  const { run, grid, counts, cells, phi, room, lattice, nodes, clearance, narrow, pointOf } = world;
  const roll = dice();
  phi.set(cells, () => roll(-3, 3));
  run.sampleLevelSet(lattice.nz, grid.address, lattice.address);
  expectMatch(
    nodes,
    narrow,
    (node) => {
      const point = pointOf(node);
      const near = cells.filter((cell) => Math.abs(cell[0] - point[0]) < 2 && Math.abs(cell[1] - point[1]) < 2);
      const weightOf = (cell) => tent(counts, cell, point) * (clearance(node) < 1 && room(cell) <= 0.4 ? 0.01 : 1);
      return clamp(0.5 - (0.32 * sum(near, (cell) => weightOf(cell) * phi(cell))) / sum(near, weightOf));
    },
    1e-4,
  );
});
