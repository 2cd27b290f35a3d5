import { expect, test } from 'vitest';
import { BALL, bench, clamp, dice, expectMatch, SIZE, sidesOf, sum } from './support.ts';

test('without gravity, fill is mass over room, which a cut cell shares with the neighbours to which it is open', async () => {
  const { run, grid, cells, mass, room, open, fill } = await bench({ obstacles: [BALL] });
  const roll = dice();
  mass.set(cells, (cell) => room(cell) * roll(0, 1.5));
  run.measureFill(grid.nz, grid.address, 0, 0, 0);

  expectMatch(cells, fill, (cell) => {
    const reliance = 2 * (1 - room(cell)) ** 2;
    const votes = [[cell, 1], ...sidesOf(cell).map(({ other, face }) => [other, reliance * open(face)])];
    const pooled = (field) => sum(votes, ([voter, weight]) => weight * room(voter) ** 2 * field(voter));
    return pooled(mass) / Math.max(0.02 ** 3, pooled(room));
  });
});

test('the level set inverts the tent, skips lone gaps, and the excess counts a lack only under the surface', async () => {
  const { run, grid, cells, room, open, fill, phi, excess } = await bench({ obstacles: [BALL] });
  const roll = dice();
  fill.set(cells, () => (roll() < 0.2 ? roll(0, 0.6) : roll(0.6, 2.2)));
  run.findLevelSet(grid.nz, grid.address);

  const around = (cell) => sidesOf(cell).flatMap(({ other, face }) => (open(face) > 0 ? [fill(other)] : []));
  const emptiest = (cell) => Math.min(...around(cell));
  const isGap = (cell) => fill(cell) <= 0.5 && emptiest(cell) > 0.5 && emptiest(cell) < 2;
  /** What a tent gathers from under a flat surface that lies `depth` above its centre. */
  const gathered = (depth) => (depth > 0 ? 1 - (1 - depth) ** 2 / 2 : (1 + depth) ** 2 / 2);
  expect(cells.filter(isGap).length).toBeGreaterThan(5);
  expectMatch(
    cells,
    (cell) => gathered(-phi(cell)),
    (cell) => clamp(isGap(cell) ? emptiest(cell) : fill(cell)),
  );
  expectMatch(cells, excess, (cell) => room(cell) * clamp((fill(cell) - 1) / 2, emptiest(cell) > 0.7 ? -0.5 : 0, 0.5));
});

test.each([3, 3.2, 3.5, 3.85])('the surface of a pool %f cells deep is found at that height', async (depth) => {
  const { carrier, cells, phi } = await bench({ liquid: [{ box: { min: [0, 0, 0], max: SIZE.with(1, depth) } }] });
  carrier.toGrid();
  const height = ([, j]) => j + 0.5 - depth;
  const nearSurface = cells.filter((cell) => Math.abs(height(cell)) < 0.7);
  expectMatch(nearSurface, phi, height, 0.05);
});

test.each([3.2, 3.45, 3.7, 3.95])('on a beach, the surface of a pool %f cells deep is found level', async (depth) => {
  const liquid = [{ box: { min: [0, 0, 0], max: SIZE.with(1, depth) } }];
  const obstacles = [{ sphere: { center: [SIZE[0] / 2 + 20, 3.5 - 45, SIZE[2] / 2], radius: Math.hypot(20, 45) } }];
  const { carrier, cells, room, phi } = await bench({ liquid, obstacles });
  carrier.toGrid();
  const height = ([, j]) => j + 0.5 - depth;
  const shore = cells.filter((cell) => Math.abs(height(cell)) < 0.5 && room(cell) > 0.6 && room(cell) < 0.98);
  expect(shore.length).toBeGreaterThan(5);
  expectMatch(shore, phi, height, 0.12);
});
