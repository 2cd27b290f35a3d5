import { expect, test } from 'vitest';
import { dot } from '../../src/core/vector.ts';
import {
  AXES,
  BALL,
  bench,
  centreOf,
  clamp,
  dice,
  expectMatch,
  moved,
  range,
  sidesOf,
  sum,
  toBall,
} from './support.ts';

const start = (fields) => bench({ method: 'grid', ...fields });

test.each(AXES)('the level set is carried along axis %i as limited straight pieces', async (axis) => {
  const { run, grid, cells, faces, open, phi, fill, shift } = await start({ obstacles: [BALL] });
  const roll = dice();
  phi.set(cells, (cell) => (cell[0] > 5 ? 3 : Math.sin(sum(cell)) + roll(-0.3, 0.3)));
  shift.set(faces, () => roll(-3, 3));
  run.carryLevelSet(grid.nz, grid.address, grid.phi, grid.fill, axis, 0.5);

  const next = (cell, way) => (open([...moved(cell, axis, way > 0 ? 1 : 0), axis]) > 0 ? moved(cell, axis, way) : cell);
  function slopeOf(cell) {
    const [low, high] = [phi(cell) - phi(next(cell, -1)), phi(next(cell, 1)) - phi(cell)];
    return low * high > 0 ? Math.sign(low) * Math.min(...[2 * low, 2 * high, (low + high) / 2].map(Math.abs)) : 0;
  }
  // The new value is the mean of the old pieces over the cell, moved back along the flow.
  expectMatch(
    cells,
    fill,
    (cell) => {
      const travel = clamp((0.5 * (shift([...cell, axis]) + shift([...moved(cell, axis, 1), axis]))) / 2, -1, 1);
      const [way, part] = [travel > 0 ? 1 : -1, Math.abs(travel)];
      const upwind = next(cell, -way);
      const entering = phi(upwind) + (way * slopeOf(upwind) * (1 - part)) / 2;
      const staying = phi(cell) - (way * slopeOf(cell) * part) / 2;
      return part * entering + (1 - part) * staying;
    },
    1e-5,
  );
});

test('redistancing rescales cells beside the surface, relaxes the rest, and looks across open faces only', async () => {
  const { run, grid, cells, open, phi, fill } = await start({ obstacles: [BALL] });
  const roll = dice();
  phi.set(cells, ([i, j]) => 0.7 * (i + j - 7) + roll(-0.6, 0.6));
  run.redistance(grid.nz, grid.address, grid.phi, grid.fill);
  expectMatch(cells, fill, (cell) => {
    const [sign, own] = [Math.sign(phi(cell)), Math.abs(phi(cell))];
    const around = sidesOf(cell).map(({ face, other }) => (open(face) > 0 ? sign * phi(other) : own));
    const pairs = AXES.map((axis) => around.slice(2 * axis, 2 * axis + 2));
    const falls = pairs.map((pair) => own - Math.min(own, ...pair));
    const slopes = pairs.map(([low, high], axis) => (Math.min(low, high) < 0 ? falls[axis] : (high - low) / 2));
    const slope = Math.max(0.1, Math.hypot(...slopes));
    const rescaled = own * (0.75 + (0.25 * clamp(slope, 0.8, 1.2)) / slope);
    const relaxed = Math.max(0, own + (1 - Math.hypot(...falls)) / 2);
    return sign * Math.min(3, Math.min(...around) < 0 ? rescaled : relaxed);
  });
});

const toPlane = (point) => dot(point, [0.36, 0.8, 0.48]) - 9.1;
const ORB = { sphere: { center: [7.2, 6.9, 7.1], radius: 4.2 } };

test.each([
  ['a plane', 1, 1, toPlane, 1e-4],
  // The slope beside the surface is only brought within a fifth of 1.
  ['a plane', 0.4, 10, toPlane, 0.25],
  ['a plane', 2, 10, toPlane, 0.25],
  ['a ball', 0.5, 10, (point) => toBall(point, ORB), 0.45],
])(
  'redistancing %s of steepness %f gives a distance, and no cell changes side',
  async (_name, steepness, rounds, exact, tolerance) => {
    const { run, grid, cells, phi } = await start({ size: [14, 14, 14] });
    const twin = (cell) => exact(centreOf(cell));
    phi.set(cells, (cell) => clamp(steepness * twin(cell), -3, 3));
    for (const _round of range(rounds)) {
      run.redistance(grid.nz, grid.address, grid.phi, grid.fill);
      run.redistance(grid.nz, grid.address, grid.fill, grid.phi);
    }
    expect(cells.filter((cell) => phi(cell) < 0 !== twin(cell) < 0 || Math.abs(phi(cell)) > 3)).toEqual([]);
    const near = cells.filter((cell) => cell.every((index) => index > 2 && index < 11) && Math.abs(twin(cell)) < 2);
    expectMatch(near, phi, twin, tolerance);
  },
);

test('a buried cell continues the level set from its roomier neighbours, by the room gained and the opening', async () => {
  const { run, grid, cells, open, room, phi, fill } = await start({ obstacles: [BALL] });
  const roll = dice();
  phi.set(cells, () => roll(-3, 3));
  run.extendIntoSolids(grid.nz, grid.address, grid.phi, grid.fill, 0.45);

  function continued({ other }, side) {
    const { face, other: beyond } = sidesOf(other)[side];
    return open(face) > 0 ? clamp(2 * phi(other) - phi(beyond), -3, 3) : phi(other);
  }
  expectMatch(
    cells,
    fill,
    (cell) => {
      if (room(cell) >= 0.45) return phi(cell);
      const weightOf = ({ other, face }) => Math.max(0, room(other) - room(cell) - 0.01) * (open(face) + 1e-5);
      const whole = sum(sidesOf(cell), weightOf);
      return whole > 0 ? sum(sidesOf(cell), (side, n) => weightOf(side) * continued(side, n)) / whole : 3;
    },
    1e-3,
  );
});

test.each([0, 0.3, -0.1])('swelling a ball by %f gives the volume and the area of the new one', async (swell) => {
  const { run, grid, cells, phi } = await start({ size: [14, 14, 14], liquid: [ORB] });
  const before = phi.copy(cells);
  run.swellLevelSet(grid.nz, grid.address, swell);
  const radius = ORB.sphere.radius + swell;
  expectMatch(cells, phi, (cell) => before(cell) - swell);
  expect(grid.block.sum(grid.tallies, 0) / ((4 / 3) * Math.PI * radius ** 3)).toBeCloseTo(1.015, 1.7);
  expect(grid.block.sum(grid.tallies, 1) / (4 * Math.PI * radius ** 2)).toBeCloseTo(1.01, 1.7);
});

test('only the room in a cell counts towards the volume', async () => {
  const { run, grid, cells, room, phi } = await start({ obstacles: [BALL] });
  const roll = dice();
  phi.set(cells, () => roll(-2, 2));
  run.swellLevelSet(grid.nz, grid.address, 0);
  expect(grid.block.sum(grid.tallies, 0)).toBeCloseTo(
    sum(cells, (cell) => room(cell) * clamp(0.5 - phi(cell))),
    3,
  );
});
