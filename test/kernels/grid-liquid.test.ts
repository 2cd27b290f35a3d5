import { expect, test } from 'vitest';
import { subtract } from '../../src/core/vector.ts';
import {
  AXES,
  BALL,
  bench,
  centreOf,
  clamp,
  dice,
  distance,
  expectMatch,
  isWithin,
  largest,
  sum,
  tent,
  toBall,
} from './support.ts';

const start = (fields) => bench({ method: 'grid', ...fields });

test('the level set starts as the distance to the liquid, which has its velocity', async () => {
  const { counts, cells, faces, phi, velocity } = await start({ liquid: [{ ...BALL, velocity: [1, 2, 3] }] });
  expectMatch(cells, phi, (cell) => Math.min(3, toBall(centreOf(cell))), 2e-4);
  const near = faces.filter((face) => isWithin(counts, face) && toBall(centreOf(face)) < 2);
  expectMatch(near, velocity, (face) => face[3] + 1);
});

test('a face takes the velocity from where the midpoint rule says that its liquid came', async () => {
  const { run, grid, counts, cells, faces, phi, velocity, impulse, shift, known } = await start();
  const roll = dice();
  phi.set(cells, () => roll(-1, 3));
  for (const each of [velocity, impulse, shift]) each.set(faces, () => roll(-1.5, 1.5));
  known.set(faces, () => [0, 1, 3, 128, 130, 255][Math.floor(roll(0, 6))]);
  run.carryVelocity(grid.nz, grid.address);

  const facesOn = AXES.map((axis) => faces.filter((face) => face[3] === axis));
  function vectorAt(field, point) {
    const inside = point.map((part, axis) => clamp(part, 0, counts[axis] - 0.001));
    const near = (face) => distance(face, inside) < 3;
    return facesOn.map((all) => sum(all.filter(near), (face) => tent(counts, face, inside) * field(face)));
  }
  function arriving(face) {
    if ([0, 128, 255].includes(known(face))) return [0, 0, 0];
    const point = centreOf(face);
    return vectorAt(impulse, subtract(point, vectorAt(shift, point)));
  }
  const lowFaces = faces.filter((face) => isWithin(counts, face));
  const twins = lowFaces.map(arriving);
  expectMatch(lowFaces, velocity, (face, n) => twins[n][face[3]], 1e-4);
  const fastest = largest(lowFaces, (face, n) => (phi(face.slice(0, 3)) < 1 ? Math.hypot(...twins[n]) : 0));
  expect(grid.block.highest(grid.tallies)).toBeCloseTo(fastest, 4);
});

test.each([[[3.3, 2.6, 1.45]], [[0.3, 0.4, 0.5]], [[8.7, 6.5, 5.25]]])(
  'a drop at %j wets a small ball, and sets it moving',
  async (point) => {
    const { team, grid, counts, cells, faces, phi, velocity } = await start();
    const drop = team.heap.scratch(32);
    team.heap.f32(drop, 8).set([...point, 0, 1, 2, 3, 0]);
    team.alone.wetCells(1, grid.address, drop, drop + 16, 0, 0);
    const away = (entry) => distance(centreOf(entry), point);
    expectMatch(
      cells,
      (cell) => Math.min(0.9, phi(cell)),
      (cell) => Math.min(0.9, away(cell) - 0.6),
    );
    const lowFaces = faces.filter((face) => isWithin(counts, face));
    expectMatch(lowFaces, velocity, (face) => (away(face) < 1.2 ? face[3] + 1 : 0));
  },
);

test('a drop wets nothing beyond a thin wall', async () => {
  const { team, grid, obstacles, cells, phi } = await start({
    obstacles: [{ box: { min: [3.9, -1, -1], max: [3.9, 8, 8] } }],
  });
  const drop = team.heap.scratch(32);
  team.heap.f32(drop, 8).set([3.3, 2.5, 2.5, 0, 1, 2, 3, 0]);
  const before = phi.copy(cells);
  team.alone.wetCells(1, grid.address, drop, drop + 16, obstacles.address, obstacles.count);
  expect(phi([2, 2, 2])).toBeCloseTo(0.2);
  expectMatch(
    cells.filter(([i]) => i > 3),
    phi,
    before,
    0,
  );
});

test('a drain is cut out of the level set', async () => {
  const { run, grid, plumbing, cells, phi } = await start({ outflows: [BALL] });
  const roll = dice();
  phi.set(cells, () => roll(-3, 3));
  const before = phi.copy(cells);
  run.drainLevelSet(grid.nz, grid.address, plumbing.openDrains({ time: 0, dt: 1 })[0], 1);
  expectMatch(cells, phi, (cell) => Math.max(before(cell), -toBall(centreOf(cell))));
});
