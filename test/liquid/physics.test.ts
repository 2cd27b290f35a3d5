// Whole scenes against published data and closed forms.

import { describe, expect, test } from 'vitest';
import { boundsOf } from '../support/mesh.ts';
import { largest, mean, play } from '../support/worlds.ts';
import { frontErrors } from './martin-moyce.ts';
import { ball, box, centroidOf, enclosed, G, METHODS, open, placesOf, speedsOf, verticesOf } from './support.ts';

const DAM = { liquid: [box([0, 0, 0], [0.4, 0.6, 1])] };

describe.each(METHODS)('%s', (method) => {
  test("a falling column's front is within 12% of Martin and Moyce's", async () => {
    const liquid = [box([0, 0, 0], [0.1, 0.2, 0.025])];
    const world = await open({ method, fps: 100, size: [0.5, 0.25, 0.025], resolution: 160, liquid });
    const fronts = play(world, 0.2, () => boundsOf(world.surface()).max[0]);
    expect(largest(frontErrors(fronts))).toBeLessThan(0.12);
  });

  test('a standing wave has the period of linear theory', async () => {
    // Gravity that leans a little sets the first mode going from rest.
    const [depth, k] = [0.4, Math.PI];
    const scene = { method, fps: 50, size: [1, 0.6, 0.0625], resolution: 64, gravity: [0.3, -G, 0] };
    const world = await open({ ...scene, liquid: [box([0, 0, 0], [1, depth, 1])] });
    const xs = play(world, 4.5, () => centroidOf(world)[0]);
    const rest = 0.5 + 0.3 / G / (12 * depth);
    const rises = xs.flatMap((x, n) =>
      x < rest && xs[n + 1] >= rest ? [(n + (rest - x) / (xs[n + 1] - x)) / 50] : [],
    );
    const period = (rises.at(-1) - rises[0]) / (rises.length - 1);
    expect(Math.abs(period / ((2 * Math.PI) / Math.sqrt(G * k * Math.tanh(k * depth))) - 1)).toBeLessThan(0.015);
  });

  test('a thrown ball follows its parabola', async () => {
    const liquid = [{ ...ball([0.25, 0.6, 0.5], 0.15), velocity: [1, 1.5, 0] }];
    const world = await open({ method, resolution: 32, liquid });
    play(world, 0.4);
    const [x, y] = centroidOf(world);
    expect(Math.hypot(x - 0.65, y - (1.2 - 0.08 * G))).toBeLessThan(0.1 / 32);
  });

  test('30 s of sloshing keeps the volume within 3%', async () => {
    const world = await open({ method, fps: 2, size: [1, 1, 0.25], ...DAM });
    for (const volume of play(world, 30, enclosed)) expect(Math.abs(volume / 0.06 - 1)).toBeLessThan(0.03);
  });

  test('sloshing dies away', async () => {
    const world = await open({ method, size: [1, 1, 1 / 16], resolution: 32, ...DAM });
    const [early, late] = [8, 100].map((time) => {
      play(world, time);
      return largest(play(world, time + 1.5, () => boundsOf(world.surface()).max[1])) - 0.24;
    });
    expect(late).toBeLessThan(early / 2);
  });

  test.each([0.5, 0.513, 0.53])('a pool %s m deep stays level and still', async (depth) => {
    const world = await open({ method, size: [0.5, 1, 0.25], liquid: [box([0, 0, 0], [1, depth, 1])] });
    play(world, 5);
    const heights = verticesOf(world).filter(([x, y, z]) => y > 0.1 && x > 0.01 && x < 0.49 && z > 0.01 && z < 0.24);
    expect(largest(heights.map(([, y]) => Math.abs(y - depth)))).toBeLessThan(0.04 / 24);
    if (method === 'flip') expect(largest(speedsOf(world))).toBeLessThan(0.002);
  });

  test('a pool in a tank whose walls cut through cells stays calm', async () => {
    const world = await open({ method, size: [0.48, 1, 0.3], liquid: [box([0, 0, 0], [1, 0.53, 1])] });
    play(world, 5);
    expect(Math.abs(boundsOf(world.surface()).max[1] - 0.53)).toBeLessThan(0.2 / 24);
    if (method === 'flip') expect(mean(speedsOf(world))).toBeLessThan(0.001);
  });

  test.each([0.01, 100])('a tank of %s m behaves as one of 1 m does', async (side) => {
    const centroids = async (scale) => {
      const size = [scale, scale, scale / 4];
      const liquid = [box([0, 0, 0], [0.4 * scale, 0.6 * scale, scale])];
      const world = await open({ method, size, fps: 10 / Math.sqrt(scale), liquid });
      return play(world, Math.sqrt(scale), () => centroidOf(world).map((part) => part / scale)).flat();
    };
    const [unit, scaled] = [await centroids(1), await centroids(side)];
    expect(largest(unit.map((part, n) => Math.abs(part - scaled[n])))).toBeLessThan(0.003);
  });

  test('gravity may point any way', async () => {
    const down = await open({ method, size: [1, 1, 0.25], ...DAM });
    const liquid = [box([0, 0, 0.4], [0.25, 0.4, 1])];
    const along = await open({ method, size: [0.25, 1, 1], gravity: [0, 0, G], liquid });
    for (const world of [down, along]) play(world, 0.5);
    const [[x, y], [, a, b]] = [centroidOf(down), centroidOf(along)];
    expect(Math.hypot(x - a, y - (1 - b))).toBeLessThan(0.003);
  });

  test('liquid falls away from a ceiling', async () => {
    const world = await open({ method, size: [0.25, 1, 0.25], liquid: [box([0, 0.7, 0], [1, 1, 1])] });
    play(world, 0.3);
    expect(centroidOf(world)[1]).toBeCloseTo(0.85 - 0.045 * G, 1);
  });

  test('a tank that is full to the lid stays full', async () => {
    const world = await open({ method, resolution: 12, liquid: [box([0, 0, 0], [1, 1, 1])] });
    play(world, 1);
    expect(enclosed(world)).toBeGreaterThan(0.99);
  });

  test('a small ball does not lose its liquid to a large one', async () => {
    const liquid = [ball([0.2, 0.2, 0.2], 0.13), ball([0.65, 0.65, 0.65], 0.3)];
    const world = await open({ method, gravity: [0, 0, 0], liquid });
    const before = centroidOf(world)[0];
    play(world, 10);
    expect(Math.abs(centroidOf(world)[0] - before)).toBeLessThan(0.002);
  });

  test('without gravity a ball stays where it is', async () => {
    const world = await open({ method, gravity: [0, 0, 0], liquid: [ball([0.4, 0.5, 0.6], 0.2)] });
    play(world, 2);
    expect(Math.hypot(...centroidOf(world).map((part, axis) => part - [0.4, 0.5, 0.6][axis]))).toBeLessThan(0.002);
    expect(enclosed(world) / ((4 / 3) * Math.PI * 0.008)).toBeCloseTo(1, 1);
  });
});

describe('particles', () => {
  test('stay as far apart as they started, so the volume does not rest on the surface alone', async () => {
    const world = await open({ fps: 2, size: [1, 1, 0.25], flipRatio: 0.8, ...DAM });
    play(world, 30);
    expect(Math.abs(mean(placesOf(world).map(([, y]) => y)) / 0.12 - 1)).toBeLessThan(0.03);
  });

  test('gain no energy', async () => {
    const energy = (world) => {
      const speeds = speedsOf(world);
      return mean(placesOf(world).map(([, y], n) => G * y + speeds[n] ** 2 / 2));
    };
    const world = await open({ fps: 1, size: [1, 1, 0.25], ...DAM });
    const energies = [energy(world), ...play(world, 20, energy)];
    for (let n = 1; n < energies.length; n++) expect(energies[n]).toBeLessThan(1.01 * energies[n - 1]);
    expect(energies.at(-1)).toBeLessThan(0.5 * energies[0]);
  });

  test('of spray fall freely above a still pool, and land', async () => {
    const specks = [0.3, 0.33, 0.37, 0.45, 0.9].map((y, n) => ball([0.115 + n / 6, y, 0.135], 0.012));
    const world = await open({ size: [1, 1, 0.25], liquid: [box([0, 0, 0], [1, 0.25, 1]), ...specks] });
    const highest = () => largest(placesOf(world).map(([, y]) => y));
    const start = highest();
    play(world, 0.3);
    expect(highest()).toBeCloseTo(start - 0.045 * G, 4);
    play(world, 1.5);
    expect(highest()).toBeLessThan(0.25 + 0.5 / 24);
  });

  test('are all back in the pool after a violent splash', async () => {
    const world = await open({
      fps: 5,
      size: [1, 1, 0.25],
      flipRatio: 0.8,
      liquid: [{ ...DAM.liquid[0], velocity: [6, 3, 1] }],
    });
    play(world, 25);
    expect(largest(placesOf(world).map(([, y]) => y))).toBeLessThan(0.3);
  });
});

test('no particle hangs in the air and gathers speed, however long the steps', async () => {
  const world = await open({ substeps: 1, fps: 10, liquid: [box([0, 0, 0], [0.4, 0.6, 1])] });
  // A fall from the top of the column ends at 3.4 m/s.
  expect(largest(play(world, 3, () => largest(speedsOf(world))))).toBeLessThan(7);
});

test('a level set too thin for the grid gives a warning', async () => {
  const warnings = [];
  const scene = { method: 'grid', liquid: [box([0, 0, 0], [1, 0.015, 1])] };
  play(await open(scene, { onWarning: (text) => warnings.push(text) }), 0.5, enclosed);
  expect(warnings).toEqual([expect.stringMatching(/thinner than a cell, raise "resolution" or use "method": "flip"/)]);
});
