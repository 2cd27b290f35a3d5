import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { times } from '../../src/core/numbers.ts';
import { Random } from '../../src/core/random.ts';
import { modelFromJson, modelToText } from '../../src/learn/model-file.ts';
import { largest, play } from '../support/worlds.ts';
import { box, centroidOf, METHODS, open } from './support.ts';

const LENGTH = 1.6;
const DAM_BREAK = {
  size: [LENGTH, 1, 0.7],
  fps: 10,
  liquid: [box([0, 0, 0], [0.5, 0.7, 0.7])],
  obstacles: [box([1, 0, 0.23], [1.2, 0.3, 0.47])],
};

const shipped = (file) =>
  modelFromJson(JSON.parse(readFileSync(new URL(`../../src/worlds/liquid/pressure/${file}`, import.meta.url), 'utf8')));
const TUNER = shipped('tuner.model.json');
const NETWORK = shipped('network/shipped.model.json');

const openWith = (model, fields = {}, solver = 'hybrid') =>
  open(
    { ...DAM_BREAK, ...fields, pressure: { ...fields.pressure, solver, model: 'my.model.json' } },
    { files: { 'my.model.json': modelToText(model) } },
  );

const pathOf = (world, time) => play(world, time, centroidOf);
const apart = (path, other) =>
  largest(path.map((at, n) => Math.hypot(...at.map((part, axis) => part - other[n][axis]))));

test.each(METHODS)(
  'hybrid reaches the residual, and follows the multigrid through a dam break (%s)',
  async (method) => {
    const [exact, hybrid] = await Promise.all(
      ['multigrid', 'hybrid'].map((solver) => open({ ...DAM_BREAK, method, resolution: 32, pressure: { solver } })),
    );
    const [path, other] = [pathOf(exact, 1), pathOf(hybrid, 1)];
    expect(other).not.toEqual(path);
    expect(apart(path, other)).toBeLessThan(0.015 * LENGTH);
    expect(hybrid.report().pressure.worstResidual).toBeLessThan(1.2e-4);
    expect(hybrid.report().pressure.mostIterations).toBeLessThan(10);
  },
);

describe('no model makes a result wrong', () => {
  const scrambled = (model, seed, size) => {
    const random = new Random(seed);
    return { ...model, weights: Float64Array.from(times(model.weights.length, () => size * random.normal())) };
  };

  test.each([
    ['a pressure network', NETWORK],
    ['a scrambled network', scrambled(NETWORK, 1, 1)],
    ['a network that overflows', scrambled(NETWORK, 2, 1e30)],
    ['a scrambled tuner', scrambled(TUNER, 3, 0.5)],
    ['a tuner that overflows', scrambled(TUNER, 4, 1e300)],
  ])('%s', async (_name, model) => {
    const [exact, hybrid] = [await open({ ...DAM_BREAK, resolution: 16 }), await openWith(model, { resolution: 16 })];
    expect(apart(pathOf(exact, 0.5), pathOf(hybrid, 0.5))).toBeLessThan(0.015 * LENGTH);
    expect(hybrid.report().pressure.worstResidual).toBeLessThan(1.2e-4);
  });

  test('a stalled solve is finished with the plain weights, which then stay', async () => {
    const exact = await open({ ...DAM_BREAK, pressure: { solver: 'multigrid' } });
    const hybrid = await openWith(scrambled(TUNER, 5, 1e3));
    for (const world of [exact, hybrid]) play(world, 0.5);
    const [plain, { iterations, mostIterations }] = [exact, hybrid].map((world) => world.report().pressure);
    expect(mostIterations).toBeGreaterThan(16);
    expect(iterations).toBeLessThan(1.2 * plain.iterations + mostIterations);
  });
});

test.each([
  [{ ...TUNER, weights: TUNER.weights.slice(1) }, 'hybrid', /my\.model\.json.*damaged.*weights, and its design needs/],
  [{ ...TUNER, design: { stages: [9], hidden: 2 } }, 'hybrid', /my\.model\.json.*damaged.*design\.stages/],
  [{ ...TUNER, kind: 'collision-model' }, 'hybrid', /my\.model\.json.*is a collision model/],
  [TUNER, 'network', /my\.model\.json.*is a multigrid tuner/],
  [TUNER, 'multigrid', /pressure\.model: "multigrid" uses no model/],
])('a model that does not suit is refused by name (%#)', async (model, solver, message) => {
  await expect(openWith(model, {}, solver)).rejects.toMatchObject({
    code: 'bad-input',
    message: expect.stringMatching(message),
  });
});
