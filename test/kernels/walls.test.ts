import { expect, test } from 'vitest';
import { dot, scale, subtract } from '../../src/core/vector.ts';
import {
  AXES,
  BALL,
  bench,
  cellsBeside,
  centreOf,
  dice,
  distance,
  expectMatch,
  isWithin,
  sum,
  tent,
} from './support.ts';

const [KICK, KEEP, DT] = [[0.1, -0.4, 0.2], 0.8, 0.25];

/** A world with random liquid and flow. `before` is a copy of the flow. */
async function stirred(fields) {
  const world = await bench(fields);
  const { cells, faces, phi, velocity, impulse, shift } = world;
  const roll = dice();
  phi.set(cells, () => roll(-1, 2));
  for (const each of [velocity, impulse, shift]) each.set(faces, () => roll(-1, 1));
  const before = { impulse: impulse.copy(faces), shift: shift.copy(faces) };
  return { ...world, before, flow: (face) => [impulse(face), shift(face)] };
}

test("the tank's walls stop liquid both ways, and spray only on its way in", async () => {
  const { run, grid, counts, faces, phi, velocity, before, flow } = await stirred();
  run.slipOnTank(grid.nz, grid.address, ...KICK, KEEP);
  expectMatch(faces, flow, (face) => {
    const inside = cellsBeside(face).filter((cell) => isWithin(counts, cell));
    const isEntering = before.shift(face) < 0 === (face[face[3]] === 0);
    if (inside.length === 2 || !(phi(inside[0]) < 0 || isEntering)) return [before.impulse(face), before.shift(face)];
    return [0 - KEEP * (velocity(face) - KICK[face[3]]), 0];
  });
});

test('faces inside a moving obstacle lose the part of the flow that crosses its surface', async () => {
  const { center } = BALL.sphere;
  const target = [5, 3, 2];
  const world = await stirred({ obstacles: [{ ...BALL, keyframes: [{ time: 1, position: target }] }] });
  const { run, grid, counts, faces, obstacles, open, phi, known, before, flow } = world;
  const roll = dice(2);
  world.solids.move({ time: 0, dt: DT });
  known.set(faces, (face) => (Object.is(open(face), -0) ? 128 : 0) + [0, 2, 3, 4, 5][Math.floor(roll(0, 5))]);
  run.findSlip(grid.nz, grid.address, obstacles.address, obstacles.count, DT);
  run.applySlip(grid.nz, grid.address, KEEP, DT);

  function changeAt(face) {
    const layer = known(face) - 129;
    if (layer < 1 || layer > 3) return 0;
    const point = centreOf(face);
    const normal = scale(subtract(point, center), 1 / distance(point, center));
    const shift = AXES.map((axis) =>
      sum(faces, (other) => (other[3] === axis ? tent(counts, other, point) * before.shift(other) : 0)),
    );
    const outward = dot(normal, subtract(shift, scale(subtract(target, center), DT)));
    return outward < 0 || cellsBeside(face).some((cell) => phi(cell) < 0) ? -outward * normal[face[3]] : 0;
  }
  const changes = faces.map(changeAt);
  expect(changes.filter(Boolean).length).toBeGreaterThan(15);
  const twin = (face, n) => [before.impulse(face) + ((1 - KEEP) * changes[n]) / DT, before.shift(face) + changes[n]];
  expectMatch(faces, flow, twin, 0.01);
});
