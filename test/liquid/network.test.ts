import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { modelToText } from '../../src/learn/model-file.ts';
import { ConjugateGradients } from '../../src/worlds/liquid/pressure/conjugate-gradients.ts';
import { untrained } from '../learn/pressure-problems.ts';
import { lacksShared, shared } from '../support/needs.ts';
import { largest, play } from '../support/worlds.ts';
import { ball, box, centroidOf, METHODS, open, placesOf, speedsOf } from './support.ts';

const NETWORK = { pressure: { solver: 'network' } };
const DAM = {
  size: [1.6, 1, 0.6],
  resolution: 26,
  fps: 10,
  liquid: [box([0, 0, 0], [0.5, 0.7, 0.6])],
  obstacles: [box([0.95, 0, 0.18], [1.1, 0.25, 0.42])],
};
const COLUMN = { size: [0.0625, 1, 0.0625], resolution: 64, liquid: [box([0, 0, 0], [0.0625, 0.75, 0.0625])] };

function openWith(scene, model) {
  const text = modelToText({ kind: 'pressure-network', recipe: {}, scores: {}, ...model });
  const files = { 'mine.json': new TextEncoder().encode(text) };
  return open({ ...scene, pressure: { solver: 'network', model: 'mine.json' } }, { files });
}

/** The furthest that the network's centroid gets from the exact one in a time, as a share of the tank's length. */
async function drift(scene, time) {
  const [exact, learned] = [{ pressure: { solver: 'multigrid' } }, NETWORK].map((fields) =>
    open({ ...scene, ...fields }),
  );
  const [wanted, found] = [await exact, await learned].map((world) => play(world, time, centroidOf));
  const gaps = wanted.map((centroid, n) => Math.hypot(...centroid.map((part, axis) => part - found[n][axis])));
  return largest(gaps) / scene.size[0];
}

describe.each(METHODS)('the network alone, under %s', (method) => {
  test.skipIf(lacksShared())('keeps the resting pool for 5 s, on a coarser grid', async () => {
    const pool = JSON.parse(readFileSync(shared('scenes', 'resting-pool.json'), 'utf8'));
    const world = await open({ ...pool, ...NETWORK, method, resolution: 16 });
    play(world, 5);
    expect(centroidOf(world)[1] / 0.375).toBeCloseTo(1, 2);
  });

  test('follows the exact centroid through a dam break with an obstacle', async () => {
    expect(await drift({ ...DAM, method }, 1)).toBeLessThan(0.015);
  });

  test('follows it with slanting gravity, a stream and a moving obstacle', async () => {
    const obstacles = [{ ...ball([1, 0.4, 0.3], 0.2), keyframes: [{ time: 0.5, position: [0.5, 0.5, 0.3] }] }];
    const inflows = [{ ...ball([1.3, 0.8, 0.3], 0.1), velocity: [-1, 0, 0] }];
    const scene = { ...DAM, method, resolution: 20, gravity: [6, 5, -4], obstacles, inflows };
    expect(await drift(scene, 0.5)).toBeLessThan(0.015);
  });
});

test('a column as deep as the resting pool stands still for 5 s, and sinks under an untrained network', async () => {
  const height = (world) => largest(placesOf(world).map(([, y]) => y)) / 0.75;
  const trained = await open({ ...COLUMN, ...NETWORK });
  play(trained, 5);
  expect(height(trained)).toBeGreaterThan(0.99);
  expect(largest(speedsOf(trained))).toBeLessThan(0.01);

  const raw = await openWith(COLUMN, untrained());
  play(raw, 0.3);
  expect(height(raw)).toBeLessThan(0.7);
});

test('a sealed box of liquid inside a pool stays calm', async () => {
  const obstacles = [{ ...box([0.25, 0.15, 0.15], [0.7, 0.45, 0.45]), hollow: true }];
  const world = await open({ ...NETWORK, size: [1, 0.8, 0.6], liquid: [box([0, 0, 0], [1, 0.65, 0.6])], obstacles });
  play(world, 0.3);
  expect(largest(speedsOf(world))).toBeLessThan(0.05);
});

test('nothing iterates, and the residual is reported', async () => {
  const spies = ['solve', 'estimate'].map((name) => vi.spyOn(ConjugateGradients.prototype, name));
  onTestFinished(() => vi.restoreAllMocks());
  const scene = { ...DAM, ...NETWORK, fps: 30, liquid: [box([0, 0.5, 0], [0.8, 1, 0.6])] };
  const world = await open(scene);
  play(world, 0.1);
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  const { iterations, meanResidual, worstResidual } = world.report().pressure;
  expect(iterations).toBe(0);
  expect(meanResidual).toBeGreaterThan(0);
  expect(worstResidual).toBeGreaterThan(meanResidual);
});

test.each([2, 1e4])('a network whose weights are %d times too large ends with a clear message', async (factor) => {
  const { design, weights } = untrained({ rescale: false });
  const world = await openWith(DAM, { design, weights: weights.map((weight) => factor * weight) });
  expect(() => play(world, 1)).toThrow(/frame \d+: the pressure network has blown up.*"hybrid"/);
});

test('a model with too few weights is refused by name', async () => {
  const { design, weights } = untrained();
  await expect(openWith(DAM, { design, weights: weights.slice(1) })).rejects.toThrow(/mine.json: is a damaged model/);
});
