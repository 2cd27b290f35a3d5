import { expect, test } from 'vitest';
import { BALL, bench, cellsBeside, dice, expectMatch, sidesOf, sum } from './support.ts';

test('gravity adds to every face', async () => {
  const { projection, faces, velocity } = await bench();
  const roll = dice();
  velocity.set(faces, () => roll(-1, 1));
  const before = velocity.copy(faces);
  const kick = [0.3, 0, -2];
  projection.addGravity({ kick });
  expectMatch(faces, velocity, (face) => before(face) + kick[face[3]]);
});

test('the equations have open shares between liquid cells, and a ghost pressure across the surface', async () => {
  const world = await bench({ obstacles: [BALL] });
  const { run, grid, cells, faces, field, open, phi, velocity, wallFlux, pressure, excess, relief } = world;
  const { level } = world.projection;
  const roll = dice();
  // The first system leaves values that the second, whose top rows are dry, must clear.
  phi.set(cells, () => roll(-1, 0.2));
  run.buildSystem(grid.nz, grid.address, level.address, 1);
  phi.set(cells, ([, j]) => (j > 4 ? 1 : roll(-1, 0.5)));
  for (const each of [velocity, wallFlux]) each.set(faces, () => roll(-1, 1));
  for (const each of [pressure, excess, relief]) each.set(cells, () => roll(-1, 1));
  const [oldPressure, oldExcess] = [pressure.copy(cells), excess.copy(cells)];
  run.buildSystem(grid.nz, grid.address, level.address, 0.75);

  const inLiquid = (term) => (cell) =>
    phi(cell) < 0 && sidesOf(cell).some(({ face }) => open(face) > 0) ? term(cell) : 0;
  const wetShare = (cell, air) => Math.max(0.02, phi(cell) / (phi(cell) - phi(air)));
  const leak = (cell) =>
    sum(sidesOf(cell), ({ other, face }) => (phi(other) < 0 ? 0 : open(face) / wetShare(cell, other)));
  const inflow = (cell) => sum(sidesOf(cell), ({ face, out }) => -out * (open(face) * velocity(face) + wallFlux(face)));
  const coupling = (face) => (cellsBeside(face).every((cell) => phi(cell) < 0) ? open(face) : 0);
  const guess = inLiquid((cell) => 0.75 * oldPressure(cell));
  expectMatch(faces, field(level.coupling), coupling, 0);
  expectMatch(cells, field(level.leak), inLiquid(leak), 1e-4);
  expectMatch(cells, world.inflow, inLiquid(inflow));
  expectMatch(cells, pressure, guess);
  expectMatch(cells, excess, inLiquid(oldExcess), 0);
  expectMatch(cells, relief, () => 0, 0);
  expect(grid.block.sum(grid.tallies)).toBeCloseTo(sum(cells, inLiquid(leak)), 1);
});

test.each([[[0, -1, 0]], [[0.48, 0.6, -0.64]]])('liquid sucked to a ceiling is released (down is %j)', async (down) => {
  const { run, grid, cells, open, phi, pressure } = await bench({ obstacles: [BALL] });
  const roll = dice();
  phi.set(cells, () => -1);
  pressure.set(cells, () => roll(-1, 0.5));
  run.releaseCeilings(grid.nz, grid.address, ...down, 0.25);

  // By the divergence theorem, this is the area of wall in a cell that faces down.
  const ceiling = (cell) => sum(sidesOf(cell), ({ face, axis, out }) => open(face) * out * down[axis]);
  const hangs = (cell) => pressure(cell) < -0.25 && ceiling(cell) > 0.3;
  expect(cells.filter(hangs).length).toBeGreaterThan(20);
  expectMatch(cells, phi, (cell) => (hangs(cell) ? 0.1 : -1));
  expect(grid.block.sum(grid.tallies)).toBe(cells.filter(hangs).length);
});
