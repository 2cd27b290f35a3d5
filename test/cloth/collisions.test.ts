import { expect, test } from 'vitest';
import { largest, play, smallest, triples } from '../support/worlds.ts';
import { apart, FLAT, fileOf, G, open, placesOf, speedsOf } from './support.ts';

const TABLE = { min: [-0.3, 0.45, -0.2], max: [0.3, 0.5, 0.2] };

function tableObj() {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
    [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? TABLE.max : TABLE.min)[axis]),
  );
  const faces = ['1 3 4 2', '5 6 8 7', '1 2 6 5', '3 7 8 4', '1 5 7 3', '2 4 8 6'];
  return [...corners.map((corner) => `v ${corner.join(' ')}`), ...faces.map((face) => `f ${face}`)].join('\n');
}

const fromTable = (point) =>
  largest(point.map((part, axis) => Math.max(TABLE.min[axis] - part, part - TABLE.max[axis])));

/** The least distance at many points of every triangle. */
function clearance(world, distanceTo) {
  const { positions, indices } = world.surface();
  const places = triples(positions);
  let least = Infinity;
  for (const [a, b, c] of triples(indices).map((corners) => corners.map((corner) => places[corner])))
    for (let i = 0; i <= 10; i++)
      for (let j = 0; i + j <= 10; j++)
        least = Math.min(
          least,
          distanceTo(a.map((part, axis) => (i * part + j * b[axis] + (10 - i - j) * c[axis]) / 10)),
        );
  return least;
}

test.each(['box', 'mesh'])(
  'no edge or corner of a %s table pokes through a coarse cloth, which stays on it',
  async (type) => {
    const table = type === 'box' ? { box: TABLE } : { mesh: { file: fileOf('table.obj', tableObj()) } };
    const sheet = { segments: [13, 13], position: [-0.5, 0.7, -0.5], rotation: FLAT };
    const world = await open({
      sheet,
      obstacles: [table],
      thickness: 0.008,
      damping: 3,
      fps: 8,
      stiffness: { bend: 1e-6 },
    });
    expect(smallest(play(world, 2, () => clearance(world, fromTable)))).toBeGreaterThan(0.002);
    const settled = placesOf(world)[90];
    play(world, 4);
    expect(settled[1]).toBeCloseTo(0.508, 2);
    expect(apart(placesOf(world)[90], settled)).toBeLessThan(0.003);
  },
);

test('a ball smaller than a cell does not slip through', async () => {
  const ball = {
    sphere: { center: [0.46, 0, 0.53], radius: 0.02 },
    keyframes: [{ time: 1, position: [0.46, 0.15, 0.53] }],
  };
  const world = await open({
    sheet: { segments: [8, 8], position: [0, 0.1, 0], rotation: FLAT },
    pins: 'edges',
    gravity: [0, 0, 0],
    obstacles: [ball],
  });
  play(world, 1);
  expect(largest(placesOf(world).map(([, y]) => y))).toBeGreaterThan(0.15);
});

test('a cloth at 60 m/s does not pass through a plate with no thickness', async () => {
  const obstacles = [{ box: { min: [-5, 0, -5], max: [5, 0, 5] } }];
  const world = await open({
    sheet: { segments: [6, 6], rotation: FLAT },
    gravity: [0, -900, 0],
    substeps: 10,
    obstacles,
  });
  expect(smallest(play(world, 0.3, () => smallest(placesOf(world).map(([, y]) => y))))).toBeGreaterThan(0);
});

test.each([0, 0.3, 0.55, 0.6])('with friction %d, a cloth on a 30° slope does as Coulomb says', async (friction) => {
  const sheet = { segments: [5, 5], position: [0, 0.01, 0], rotation: FLAT };
  const world = await open({
    sheet,
    floor: true,
    thickness: 0.01,
    friction,
    gravity: [G / 2, -G * Math.cos(Math.PI / 6), 0],
  });
  play(world, 1);
  const expected = Math.max(0, G * (0.5 - friction * Math.cos(Math.PI / 6))) / 2;
  expect(Math.abs(placesOf(world)[0][0] - expected)).toBeLessThan(0.002 + 0.01 * expected);
});

test('a moving box carries a cloth, which does not jump from an overlap at the start', async () => {
  const tray = {
    box: { min: [-1, -0.1, -1], max: [2, 0, 2] },
    easing: 'smooth',
    keyframes: [{ time: 1.5, position: [1, -0.05, 0.5] }],
  };
  const world = await open({
    sheet: { segments: [5, 5], position: [0, 0, 0], rotation: FLAT },
    obstacles: [tray],
    thickness: 0.01,
  });
  expect(largest(play(world, 2, () => placesOf(world)[0][1]))).toBeLessThan(0.015);
  expect(apart(placesOf(world)[0], [0.5, 0.01, 0])).toBeLessThan(0.003);
});

test('self-collision keeps the layers of a heap apart, and it comes to rest', async () => {
  const closest = async (selfCollision) => {
    const sheet = { size: [0.3, 1], segments: [6, 20], position: [0, 1.05, 0], rotation: [4, 0, 0] };
    const world = await open({ sheet, floor: true, selfCollision, friction: 1, stiffness: { bend: 2e-5 }, damping: 2 });
    play(world, 3);
    const places = placesOf(world);
    const gap = smallest(places.flatMap((place, at) => places.slice(at + 21).map((other) => apart(place, other))));
    return { gap, speed: largest(speedsOf(world)) };
  };
  const [through, kept] = [await closest(false), await closest(true)];
  expect(through.gap).toBeLessThan(0.025);
  expect(kept.gap).toBeGreaterThan(0.04);
  expect(kept.speed).toBeLessThan(0.1);
});
