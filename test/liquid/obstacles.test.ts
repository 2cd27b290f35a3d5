import { describe, expect, test } from 'vitest';
import { box as boxMesh, damaged, lathe, sphere } from '../geometry/meshes.ts';
import { ifThorough } from '../support/needs.ts';
import { largest, mean, play, smallest } from '../support/worlds.ts';
import { ball, box, centroidOf, enclosed, G, METHODS, objOf, open, placesOf, speedsOf, verticesOf } from './support.ts';

const CELL = 1 / 24;

/** Every particle, or with no particles every vertex of the surface. */
const tracesOf = (world, method) => (method === 'flip' ? placesOf(world) : verticesOf(world));

describe.each(METHODS)('%s', (method) => {
  test.each([0, 13, 45])('nothing crosses a wall 1 mm thick, turned by %s°', async (degrees) => {
    const wall = box([0.6, -1, -1], [0.601, 2, 1.5], { rotation: [0, degrees, 0] });
    const liquid = [{ ...box([0, 0, 0], [0.3, 0.7, 1]), velocity: [4, 0, 0] }];
    const world = await open({ method, size: [1, 1, 0.5], liquid, obstacles: [wall] });
    const [cos, sin] = [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));
    const past = () => largest(tracesOf(world, method).map(([x, , z]) => (x - 0.6) * cos - (z - 0.25) * sin));
    expect(largest(play(world, 2, past))).toBeLessThan(0);
    expect(enclosed(world) / 0.105).toBeCloseTo(1, 1);
  });

  test('nothing crosses a single sheet of triangles', async () => {
    const files = { 'sheet.obj': 'v 0.5 0 0\nv 0.7 1 0\nv 0.7 1 0.5\nv 0.5 0 0.5\nf 1 2 3 4\n' };
    const liquid = [{ ...box([0, 0, 0], [0.3, 0.7, 1]), velocity: [4, 0, 0] }];
    const obstacles = [{ mesh: { file: 'sheet.obj' } }];
    const world = await open({ method, size: [1, 1, 0.5], liquid, obstacles }, { files });
    const past = () => largest(tracesOf(world, method).map(([x, y]) => x - 0.5 - 0.2 * y));
    expect(largest(play(world, 2, past))).toBeLessThan(0);
  });

  const SHAKE = {
    hollow: true,
    loop: true,
    keyframes: [
      { time: 0.1, position: [0.65, 0.55, 0.5], rotation: [0, 20, 40] },
      { time: 0.3, position: [0.35, 0.4, 0.55], rotation: [30, 0, -50] },
      { time: 0.4, position: [0.5, 0.5, 0.5], rotation: [0, 0, 0] },
    ],
  };
  const jars = [
    ['sphere', ball([0.5, 0.5, 0.5], 0.3)],
    ['box', box([0.3, 0.3, 0.3], [0.7, 0.7, 0.7])],
  ];
  const [usual, other] = method === 'flip' ? jars : jars.toReversed();
  test.each([usual, ...ifThorough(other), ['mesh', { mesh: { file: 'jar.obj', position: [0.5, 0.5, 0.5] } }]])(
    'a shaken %s keeps all its liquid',
    async (name, shape) => {
      const files = { 'jar.obj': objOf(boxMesh([0.23, 0.23, 0.23])) };
      const liquid = [box([0.33, 0.33, 0.33], [0.67, 0.55, 0.67])];
      const world = await open({ method, fps: 2.5, liquid, obstacles: [{ ...shape, ...SHAKE }] }, { files });
      const before = enclosed(world);
      const outside = () =>
        largest(
          tracesOf(world, method).map((point) => {
            const offset = point.map((part) => Math.abs(part - 0.5));
            return name === 'sphere' ? Math.hypot(...offset) - 0.3 : Math.max(...offset) - 0.21;
          }),
        );
      expect(largest(play(world, 2.4, outside))).toBeLessThan(0.3 * CELL);
      expect(Math.abs(enclosed(world) / before - 1)).toBeLessThan(0.05);
    },
  );

  test('an open cup made of one sheet holds its liquid', async () => {
    const files = {
      'cup.obj': objOf(
        lathe([
          [0, 0],
          [0.2, 0],
          [0.3, 0.4],
        ]),
      ),
    };
    const obstacles = [{ mesh: { file: 'cup.obj', position: [0.5, 0.2, 0.5] } }];
    const world = await open({ method, liquid: [ball([0.5, 0.42, 0.5], 0.15)], obstacles }, { files });
    play(world, 0.5);
    expect(smallest(tracesOf(world, method).map(([, y]) => y))).toBeGreaterThan(0.2);
  });

  test('a sunken ball raises the level by its volume', async () => {
    const obstacle = {
      ...ball([0.5, 0.75, 0.5], 0.2),
      easing: 'smooth',
      keyframes: [{ time: 3, position: [0.5, 0.22, 0.5] }],
    };
    const world = await open({ method, liquid: [box([0, 0, 0], [1, 0.5, 1])], obstacles: [obstacle] });
    play(world, 4);
    const sunk = (4 / 3) * Math.PI * 0.008;
    expect(centroidOf(world)[1]).toBeCloseTo(((0.5 + sunk) ** 2 / 2 - 0.22 * sunk) / 0.5, 2);
    expect(enclosed(world)).toBeCloseTo(0.5, 2);
  });

  test('a piston pushes all the liquid before it', async () => {
    const piston = { ...box([-0.1, -1, -1], [0.05, 2, 2]), keyframes: [{ time: 2, position: [0.425, 0.5, 0.5] }] };
    const world = await open({
      method,
      size: [1, 1, 0.25],
      liquid: [box([0, 0, 0], [1, 0.25, 1])],
      obstacles: [piston],
    });
    play(world, 2.2);
    expect(smallest(tracesOf(world, method).map(([x]) => x))).toBeGreaterThan(0.5 - 0.3 * CELL);
    expect(enclosed(world) / (0.95 * 0.25 * 0.25)).toBeCloseTo(1, 1);
  });

  test('a lid lifts off a pool and leaves it behind', async () => {
    const lid = { ...box([-0.1, 0.29, -0.1], [1.1, 0.39, 1.1]), keyframes: [{ time: 1, position: [0.5, 0.8, 0.5] }] };
    const world = await open({ method, liquid: [box([0, 0, 0], [1, 0.3, 1])], obstacles: [lid] });
    const before = enclosed(world);
    play(world, 1.5);
    expect(Math.abs(enclosed(world) / before - 1)).toBeLessThan(0.02);
    expect(centroidOf(world)[1]).toBeCloseTo(before / 2, 2);
  });

  test('liquid slides down a slope without friction', async () => {
    const slope = box([-2, -0.5, -1], [3, 0.5, 1], { rotation: [0, 0, -30] });
    const liquid = [box([0.2, 0, 0], [0.5, 0.75, 1])];
    const world = await open({ method, size: [1.5, 1, 0.125], resolution: 72, liquid, obstacles: [slope] });
    const downhill = () => centroidOf(world)[0] * Math.sqrt(0.75) - centroidOf(world)[1] * 0.5;
    const start = downhill();
    play(world, 0.3);
    // A level set loses the wedge's thin tail, and gets that volume back further down.
    expect(Math.abs((downhill() - start) / (0.25 * G * 0.09) - 1)).toBeLessThan(method === 'flip' ? 0.05 : 0.08);
  });

  test('a messy mesh is filled as the shape that it stands for', async () => {
    const files = { 'ball.obj': objOf(damaged(sphere(0.3), 3, { drop: 0.03, flip: 0.3, double: 0.1 })) };
    const world = await open(
      { method, liquid: [{ mesh: { file: 'ball.obj', position: [0.5, 0.5, 0.5] } }] },
      { files },
    );
    expect(Math.abs(enclosed(world) / ((4 / 3) * Math.PI * 0.027) - 1)).toBeLessThan(0.02);
  });
});

test('a pool round a ball and over a ramp stays calm', async () => {
  const obstacles = [ball([0.3, 0.35, 0.25], 0.17), box([0.6, -0.3, -1], [1.5, 0.3, 1], { rotation: [0, 0, 35] })];
  const world = await open({ size: [1, 0.6, 0.5], resolution: 32, liquid: [box([0, 0, 0], [1, 0.36, 1])], obstacles });
  // A shallow-water wave here runs at 1.9 m/s.
  expect(largest(play(world, 5, () => mean(speedsOf(world))))).toBeLessThan(0.002);
});
