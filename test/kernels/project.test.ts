import { expect, test } from 'vitest';
import { BALL, bench, cellsBeside, clamp, dice, expectMatch, isWithin, sidesOf, sum } from './support.ts';

const STEP = { kick: [0.1, -0.4, 0.2], keep: 0.8, dt: 0.3 };

test('projection subtracts the gradients of pressure and relief, and marks each face', async () => {
  const world = await bench({ obstacles: [BALL] });
  const { run, grid, counts, cells, faces, open, phi, velocity, pressure, relief } = world;
  const { kick, keep, dt } = STEP;
  const roll = dice();
  phi.set(cells, ([, j]) => (j > 4 ? 1 : roll(-1, 0.7)));
  velocity.set(faces, () => roll(-1, 1));
  for (const each of [pressure, relief]) each.set(cells, (cell) => (phi(cell) < 0 ? roll(-0.5, 0.5) : 0));
  run.project(grid.nz + 1, grid.address, ...kick, keep, dt);

  const isSolved = (face) => open(face) > 0 && cellsBeside(face).some((cell) => phi(cell) < 0);
  function gradient(potential, face) {
    if (!isSolved(face)) return 0;
    const [low, high] = cellsBeside(face);
    const [wet, dry] = [phi(low), phi(high)].sort((a, b) => a - b);
    return (potential(high) - potential(low)) / (dry < 0 ? 1 : Math.max(0.02, wet / (wet - dry)));
  }
  const after = (face) => velocity(face) - gradient(pressure, face);
  expectMatch(faces, world.impulse, (face) => after(face) - keep * (velocity(face) - kick[face[3]]));
  expectMatch(faces, world.shift, (face) => dt * after(face) - clamp(gradient(relief, face), -0.5, 0.5));
  expectMatch(faces, world.known, (face) => {
    if (!cellsBeside(face).every((cell) => isWithin(counts, cell))) return 255;
    return open(face) > 0 ? Number(isSolved(face)) : 128;
  });
});

test('after the whole projection nothing flows into a liquid cell, even beside a moving obstacle', async () => {
  const obstacles = [{ ...BALL, keyframes: [{ time: 1, position: [5, 3, 2] }] }];
  const world = await bench({ obstacles, pressure: { tolerance: 1e-6 } });
  const { cells, faces, open, phi, velocity, wallFlux, shift } = world;
  const roll = dice();
  world.solids.move({ time: 0, dt: STEP.dt });
  phi.set(cells, ([, j]) => j - 4 + roll(-1, 1));
  velocity.set(faces, () => roll(-1, 1));
  world.projection.makeIncompressible(STEP, false);

  const liquid = cells.filter((cell) => phi(cell) < 0 && sidesOf(cell).some(({ face }) => open(face) > 0));
  const flux = (face) => (open(face) * shift(face)) / STEP.dt + wallFlux(face);
  const outflow = (cell) => sum(sidesOf(cell), ({ face, out }) => out * flux(face));
  expect(faces.some(wallFlux)).toBe(true);
  expectMatch(liquid, outflow, () => 0, 2e-5);
});
