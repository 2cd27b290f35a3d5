import { describe, expect, test } from 'vitest';
import { torus } from '../geometry/meshes.ts';
import { largest, mean, play, smallest } from '../support/worlds.ts';
import { ball, box, enclosed, G, METHODS, objOf, open, placesOf } from './support.ts';

const PARTICLE = 1 / 8 / 24 ** 3;
const NOZZLE = box([0.4, 0.7, 0.4], [0.6, 0.8, 0.6]);

describe.each(METHODS)('%s', (method) => {
  test.each([
    ['a rate', { ...NOZZLE, rate: 0.08 }],
    ['a velocity', { ...NOZZLE, velocity: [0, -2, 0] }],
    ['both', { ...ball([0.2, 0.6, 0.5], 0.07), velocity: [2, 1, 0], rate: 0.08 }],
    ['its mouth under water', { ...box([0.4, 0.02, 0.4], [0.6, 0.02, 0.6]), velocity: [0, 2, 0] }],
  ])('a nozzle with %s pours rate × time', async (_, nozzle) => {
    const world = await open({ method, inflows: [{ ...nozzle, start: 0.21, end: 2.21 }] });
    play(world, 0.2);
    expect(enclosed(world)).toBe(0);
    play(world, 4);
    expect(Math.abs(enclosed(world) / 0.16 - 1)).toBeLessThan(0.02);
    if (method === 'flip') expect(Math.abs(world.points().ids.length - 0.16 / PARTICLE)).toBeLessThan(1);
  });

  test('a drain takes liquid only while it is open', async () => {
    const outflows = [{ ...box([0.3, 0, 0.3], [0.7, 0, 0.7]), start: 0.5, end: 0.8 }];
    const world = await open({ method, liquid: [box([0, 0, 0], [1, 0.5, 1])], outflows });
    const volumes = [0.5, 0.8, 2].map((time) => play(world, time) && enclosed(world));
    expect(volumes[0]).toBeCloseTo(0.5, 3);
    // Torricelli's law bounds the flow.
    expect(0.5 - volumes[1]).toBeGreaterThan(0.03);
    expect(0.5 - volumes[1]).toBeLessThan(0.2 * Math.sqrt(G) * 0.3);
    expect(volumes[2]).toBeCloseTo(volumes[1], 2);
  });

  test('a drain over the whole floor empties the tank', async () => {
    const world = await open({
      method,
      liquid: [ball([0.5, 0.7, 0.5], 0.2)],
      outflows: [box([0, 0, 0], [1, 0.01, 1])],
    });
    play(world, 1.5);
    expect(enclosed(world)).toBeLessThan(1e-4);
  });

  test('a flat drain keeps up with a tap that pours straight into it', async () => {
    const inflows = [{ ...ball([0.5, 0.8, 0.5], 0.08), velocity: [0, -1, 0] }];
    const world = await open({ method, inflows, outflows: [box([0.3, 0, 0.3], [0.7, 0, 0.7])] });
    play(world, 3);
    // All that is left is the stream: 0.02 m³/s for a fall of 0.3 s.
    expect(world.report().volume.end).toBeCloseTo(0.006, 3);
  });

  test('overfilling a closed jar gives one warning', async () => {
    const warnings = [];
    const obstacles = [{ ...box([0.3, 0.3, 0.3], [0.7, 0.7, 0.7]), hollow: true }];
    const scene = { method, fps: 2, obstacles, inflows: [{ ...ball([0.5, 0.6, 0.5], 0.05), rate: 0.03 }] };
    const world = await open(scene, { onWarning: (text) => warnings.push(text) });
    play(world, 2, enclosed);
    expect(warnings).toEqual([]);
    play(world, 4, enclosed);
    expect(warnings).toEqual([expect.stringMatching(/at 3 s the surface holds only 7\d%.*give the inflow an "end"/)]);
  });

  test('pouring stops, with one warning, when the tank is full', async () => {
    const warnings = [];
    const scene = { method, resolution: 10, inflows: [{ ...NOZZLE, rate: 0.25 }] };
    const world = await open(scene, { onWarning: (text) => warnings.push(text) });
    play(world, 6);
    expect(warnings).toEqual([expect.stringMatching(/inflows\[0\]: the tank is full at 3\.9/)]);
    expect(enclosed(world)).toBeGreaterThan(0.93);
  });
});

test('a jet rises to v² / 2g', async () => {
  const inflows = [{ ...ball([0.15, 0.1, 0.5], 0.05), velocity: [1, 3.5, 0] }];
  const world = await open({ resolution: 48, inflows });
  play(world, 0.6);
  const places = placesOf(world);
  const atTop = places.filter(([x]) => Math.abs(x - 0.15 - 3.5 / G) < 0.02);
  expect(mean(atTop.map(([, y]) => y))).toBeCloseTo(0.1 + 3.5 ** 2 / (2 * G), 1);
});

test('a fast stream has no gaps between the steps', async () => {
  const inflows = [{ ...ball([0.1, 0.5, 0.5], 0.1), velocity: [8, 0, 0] }];
  const world = await open({ gravity: [0, 0, 0], substeps: 1, inflows });
  play(world, 0.1);
  const xs = placesOf(world).map(([x]) => x);
  const counts = Array.from({ length: 12 }, (_, bin) => xs.filter((x) => Math.floor(20 * x) === bin + 3).length);
  expect(largest(counts) / smallest(counts)).toBeLessThan(1.15);
});

test('a ring pours a hollow stream', async () => {
  const inflows = [{ mesh: { file: 'ring.obj', position: [0.5, 0.8, 0.5] }, velocity: [0, -1, 0] }];
  const world = await open({ inflows }, { files: { 'ring.obj': objOf(torus(0.3, 0.05)) } });
  play(world, 0.2);
  const radii = placesOf(world).map(([x, , z]) => Math.hypot(x - 0.5, z - 0.5));
  expect((radii.length * PARTICLE) / (2 * Math.PI * 0.3 * 0.1 * 0.2)).toBeCloseTo(1, 1);
  expect(smallest(radii)).toBeGreaterThan(0.23);
});

test('ids ascend, and none is used twice', async () => {
  const world = await open({ inflows: [{ ...NOZZLE, rate: 0.04 }], outflows: [box([0, 0, 0], [1, 0.1, 1])] });
  const frames = play(world, 1, () => [...world.points().ids]);
  for (const ids of frames) expect(ids).toEqual([...new Set(ids)].sort((a, b) => a - b));
  expect(frames.at(-1)[0]).toBeGreaterThan(frames[5].at(-1));
  expect(frames.at(-1).at(-1)).toBe(Math.round(0.04 / PARTICLE) - 1);
});
