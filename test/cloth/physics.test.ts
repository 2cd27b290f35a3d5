import fc from 'fast-check';
import { expect, test } from 'vitest';
import { largest, play } from '../support/worlds.ts';
import { apart, FLAT, G, open, placesOf, speedsOf, strainGauge } from './support.ts';

test.each([0, 5000])('a free sheet %d m from the origin falls at g, unstrained, however it is damped', async (far) => {
  const world = await open({
    sheet: { segments: [9, 7], position: [far, far, 0], rotation: [20, 30, 40] },
    damping: 20,
  });
  const start = placesOf(world);
  play(world, 3);
  const end = placesOf(world);
  expect((start[0][1] - end[0][1]) / (0.5 * G * 9)).toBeCloseTo(1, 2);
  expect(largest(speedsOf(world).map((speed) => Math.abs(speed / (3 * G) - 1)))).toBeLessThan(1e-3);
  expect(largest(end.map((place, at) => Math.abs(apart(place, end[0]) - apart(start[at], start[0]))))).toBeLessThan(
    1e-4,
  );
});

test('a flat sheet falls through still air at its terminal speed', async () => {
  const world = await open({
    sheet: { segments: [4, 4], rotation: FLAT },
    air: { density: 1, drag: 1.5 },
    density: 0.3,
  });
  play(world, 1.2);
  for (const speed of speedsOf(world)) expect(speed).toBeCloseTo(Math.sqrt((2 * 0.3 * G) / 1.5), 1);
});

test('a chain hangs in a catenary', async () => {
  const strands = [
    {
      points: [
        [-0.6, 0, 0],
        [0, -0.8, 0],
        [0.6, 0, 0],
      ],
      segments: 40,
    },
  ];
  const world = await open({
    strands,
    pins: 'ends',
    damping: 5,
    stiffness: { stretch: 1e9, bend: 1e-7 },
    timeStep: 2e-4,
  });
  play(world, 5);
  // Half its length is a·sinh(0.6 / a).
  let a = 0.3;
  for (let turn = 0; turn < 100; turn++) a = 0.6 / Math.asinh(1 / a);
  for (const [x, y] of placesOf(world))
    expect(Math.abs(y - a * (Math.cosh(x / a) - Math.cosh(0.6 / a)))).toBeLessThan(0.004);
});

test('a pendulum has its period', async () => {
  const world = await open({
    strands: [
      {
        points: [
          [0, 0, 0],
          [Math.sin(0.05), -Math.cos(0.05), 0],
        ],
      },
    ],
    pins: 'roots',
    damping: 0,
    fps: 100,
  });
  const xs = play(world, 5, () => placesOf(world)[1][0]);
  const crossings = xs.flatMap((x, at) => (x > 0 && xs[at + 1] <= 0 ? [(at + x / (x - xs[at + 1])) / 100] : []));
  expect(crossings[1] - crossings[0]).toBeCloseTo((2 * Math.PI) / Math.sqrt(G), 2);
});

test.each([6, 24])('a sheet of %d rows stretches under its weight as its stiffness says', async (rows) => {
  const material = { density: 0.5, stiffness: { stretch: 50, shear: 0 }, maxStretch: 1, damping: 20, timeStep: 3e-4 };
  const world = await open({
    sheet: { size: [0.3, 1], segments: [3, rows], position: [0, 0, 0] },
    pins: 'top',
    ...material,
  });
  play(world, 1.5);
  expect((-placesOf(world).at(-1)[1] - 1) / ((0.5 * G) / (2 * 50))).toBeCloseTo(1, 1);
});

test.each([10, 20])('a cantilever of %d segments droops as a beam does', async (segments) => {
  // The clamp is in the middle of the held segment.
  const half = 0.1 / (segments - 0.5);
  const strands = [
    {
      points: [
        [-half, 0, 0],
        [0.2, 0, 0],
      ],
      segments,
    },
  ];
  const world = await open({
    strands,
    pins: [0, 1],
    density: 0.1,
    stiffness: { bend: 0.02 },
    damping: 40,
    timeStep: 1e-5,
  });
  play(world, 0.5);
  expect(-placesOf(world).at(-1)[1] / ((0.1 * G * 0.2 ** 4) / (8 * 0.02))).toBeCloseTo(1, 1);
});

test('any stiffness is stable, at any step', async () => {
  const stiffness = fc.constantFrom(0, 1e-3, 1, 1e3, 1e9, 1e30);
  const material = fc.record({ stretch: stiffness, shear: stiffness, bend: stiffness });
  await fc.assert(
    fc.asyncProperty(material, fc.constantFrom(1, 8, 60), async (stiffness, substeps) => {
      const world = await open({
        sheet: { segments: [10, 10], rotation: FLAT },
        pins: 'top-corners',
        stiffness,
        substeps,
        damping: 0,
      });
      const start = placesOf(world)[0][1];
      play(world, 3);
      const [speeds, places] = [speedsOf(world), placesOf(world)];
      const energies = places.map(([, y], at) => speeds[at] ** 2 / 2 + G * (y - start));
      expect(energies.reduce((sum, energy) => sum + energy) / energies.length).toBeLessThan(0.3);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test('a 64×64 cloth that swings from two corners is never stretched by 10%', async () => {
  const world = await open({
    sheet: { size: [2, 2], segments: [63, 63], rotation: FLAT },
    pins: 'top-corners',
    fps: 60,
  });
  const strains = strainGauge(world);
  play(world, 2.5);
  const { worst } = world.report().stretch;
  expect(worst).toBeLessThan(0.1);
  expect(worst).toBeGreaterThanOrEqual(largest(strains()) - 1e-4);
});

test('the kernels match plain XPBD on one cell', async () => {
  const [stretch, shear, maxStretch, step] = [3, 1, 0.05, 1 / 300];
  const sheet = { segments: [1, 1], rotation: [-60, 10, 20] };
  const world = await open({
    sheet,
    pins: [0],
    density: 1,
    stiffness: { stretch, shear },
    maxStretch,
    damping: 0,
    timeStep: step,
  });
  const places = placesOf(world);
  const velocities = places.map(() => [0, 0, 0]);
  const mobility = [0, 4, 4, 4];
  const tethers = [1, 2, 3].map((b) => [0, b, 0]);
  const springs = [
    ...tethers,
    [0, 3, shear],
    [1, 2, shear],
    ...[
      [0, 1],
      [2, 3],
      [0, 2],
      [1, 3],
    ].map((ends) => [...ends, stretch / 2]),
  ];
  const rests = springs.map(([a, b]) => apart(places[a], places[b]));
  for (let taken = 0; taken < 300; taken++) {
    const before = structuredClone(places);
    for (const at of [1, 2, 3])
      places[at] = places[at].map((part, axis) => part + step * (velocities[at][axis] - (axis === 1 ? G * step : 0)));
    springs.forEach(([a, b, stiffness], index) => {
      const [length, both] = [apart(places[a], places[b]), mobility[a] + mobility[b]];
      const elastic = ((length - rests[index]) * both) / (both + 1 / (stiffness * step * step));
      const pull = Math.max(elastic, length - rests[index] * (1 + maxStretch)) / (length * both);
      for (const axis of [0, 1, 2]) {
        const move = pull * (places[b][axis] - places[a][axis]);
        places[a][axis] += mobility[a] * move;
        places[b][axis] -= mobility[b] * move;
      }
    });
    for (const at of [1, 2, 3]) velocities[at] = places[at].map((part, axis) => (part - before[at][axis]) / step);
  }
  play(world, 1);
  expect(largest(placesOf(world).map((place, at) => apart(place, places[at])))).toBeLessThan(1e-4);
});

test('an upright sheet in no wind buckles, and does not stand like a board', async () => {
  const sheet = { size: [1, 1], segments: [12, 12], position: [0, 1.1, 0] };
  const dropped = await open({ sheet, floor: true });
  play(dropped, 2);
  expect(largest(placesOf(dropped).map(([, y]) => y))).toBeLessThan(0.3);
  const flag = await open({ sheet, pins: 'left' });
  expect(Math.min(...play(flag, 1.5, (world) => placesOf(world)[12][1]))).toBeLessThan(0.6);
});
