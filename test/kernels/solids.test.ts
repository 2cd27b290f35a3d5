import { expect, test } from 'vitest';
import { add, cross, subtract } from '../../src/core/vector.ts';
import {
  AXES,
  BALL,
  bench,
  cellsBeside,
  cellsOf,
  centreOf,
  clamp,
  distance,
  expectMatch,
  isWithin,
  range,
  SIZE,
  sidesOf,
  sum,
  tent,
  toBall,
} from './support.ts';

/** A box turned about z, with its exact distance: to the nearest point from outside, and the nearest side from inside. */
function turnedBox(centre, half, degrees) {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  function exact(point) {
    const [x, y, z] = subtract(point, centre);
    const local = [cos * x + sin * y, cos * y - sin * x, z];
    const nearest = local.map((part, axis) => clamp(part, -half[axis], half[axis]));
    return distance(local, nearest) || -Math.min(...local.map((part, axis) => half[axis] - Math.abs(part)));
  }
  return { box: { min: subtract(centre, half), max: add(centre, half), rotation: [0, 0, degrees] }, exact };
}

const { box, exact: toBox } = turnedBox([3, 3, 2], [2.2, 0.9, 1.3], 25);
const { center, radius } = BALL.sphere;
const RAMP = turnedBox([4, -5, 3], [20, 7, 20], 25);
const isInTank = (point) => AXES.every((axis) => point[axis] >= 0 && point[axis] < SIZE[axis]);
const isInner = (counts) => (face) => cellsBeside(face).every((cell) => isWithin(counts, cell));

test.each([
  ['a ball', [BALL], toBall, 1e-5],
  ['a turned box', [{ box }], toBox, 1e-5],
  ['two shapes', [BALL, { box }], (point) => Math.min(toBall(point), toBox(point)), 1e-5],
  ['a hollow ball', [{ ...BALL, hollow: true }], (point) => Math.max(-toBall(point), toBall(point) - 1.1), 1e-5],
  ['a mesh', [{ mesh: { file: 'ball.obj', position: center, scale: radius, rotation: [20, 30, 40] } }], toBall, 0.15],
])('each corner has its distance to %s, up to four cells', async (_name, obstacles, exact, tolerance) => {
  const { counts, solid } = await bench({ obstacles });
  expectMatch(cellsOf(add(counts, [1, 1, 1])), solid, (corner) => Math.min(4, exact(corner)), tolerance);
});

// Faces know distances only at their corners, so they cut across a curve. Room is summed in half cells.
test.each([
  ['an empty tank', [], () => 1, 0.005, 0.005],
  ['a ramp', [{ box: RAMP.box }], RAMP.exact, 0.02, 0.04],
  ['a ball', [BALL], toBall, 0.2, 0.04],
])('open shares and room match sampling, in %s', async (_name, obstacles, exact, faceTolerance, roomTolerance) => {
  const { counts, cells, faces, open, room } = await bench({ obstacles });
  const isFree = (point) => isInTank(point) && exact(point) > 0;
  const spots = range(377).map((n) => [0, (n + 0.5) / 377, (((233 * n) % 377) + 0.5) / 377]);
  const pointOn = (face, spot) => AXES.map((axis) => face[axis] + spot[(axis + 3 - face[3]) % 3]);
  const share = (face) =>
    isInner(counts)(face) ? sum(spots, (spot) => isFree(pointOn(face, spot))) / spots.length : 0;
  expectMatch(faces, open, share, faceTolerance);

  const shares = cellsOf([12, 12, 12]).map((spot) => spot.map((step) => (step + 0.5) / 12));
  function gathered(cell) {
    const low = cell.map((index) => Math.max(0, index - 0.5));
    const sides = cell.map((index, axis) => Math.min(SIZE[axis], index + 1.5) - low[axis]);
    const points = shares.map((share) => AXES.map((axis) => low[axis] + share[axis] * sides[axis])).filter(isFree);
    return (sides[0] * sides[1] * sides[2] * sum(points, (point) => tent(counts, cell, point))) / shares.length;
  }
  expectMatch(cells, room, gathered, roomTolerance);
});

test.each(range(6).map((n) => 15 * n + 7))('no open faces lead through a thin wall at %i°', async (degrees) => {
  const { box: wall } = turnedBox([4.4, 3.3, 2.6], [0.01, 20, 20], 0);
  const { cells, open } = await bench({ obstacles: [{ box: { ...wall, rotation: [0, degrees / 3, degrees] } }] });
  const reached = new Set(['0,0,5']);
  for (const key of reached)
    for (const { face, other } of sidesOf(key.split(',').map(Number))) if (open(face) > 0) reached.add(String(other));
  expect(reached.size / cells.length).toBeGreaterThan(0.35);
  expect(reached.size / cells.length).toBeLessThan(0.6);
});

test("the covered part of a face carries the obstacle's velocity and spin", async () => {
  const keyframes = [{ time: 1, position: add(center, [1, 0.5, -0.25]), rotation: [0, 0, 90] }];
  const { counts, faces, solids, open, wallFlux } = await bench({ obstacles: [{ ...BALL, keyframes }] });
  solids.move({ time: 0, dt: 1e-4 });
  const velocityAt = (point) => add([1, 0.5, -0.25], cross([0, 0, Math.PI / 2], subtract(point, center)));
  const whole = faces.filter(isInner(counts)).filter(([, j, k]) => j < 6 && k < 5);
  expectMatch(whole, wallFlux, (face) => (1 - open(face)) * velocityAt(centreOf(face))[face[3]], 1e-3);
});

test('measuring only near a moving obstacle gives what measuring the whole tank does', async () => {
  const size = [30, 6.6, 5.3];
  const ballAt = (x) => ({ sphere: { center: [x, 2.4, 2.7], radius: 1.7 } });
  const moving = await bench({
    size,
    obstacles: [{ ...ballAt(8), keyframes: [{ time: 1, position: [24, 2.4, 2.7] }] }],
  });
  for (const step of range(7)) moving.solids.move({ time: step / 8, dt: 1 / 8 });
  const still = await bench({ size, obstacles: [ballAt(20)] });
  for (const name of ['solid', 'room']) expectMatch(still.cells, moving[name], still[name]);
  expectMatch(still.faces, moving.open, still.open);
  const behind = still.faces.filter(([i]) => i < 17);
  expectMatch(behind, moving.wallFlux, () => 0, 0);
});
