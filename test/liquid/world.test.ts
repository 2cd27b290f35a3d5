import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bake, inspect } from '../../src/index.node.ts';
import { liquid } from '../../src/worlds/liquid/kind.ts';
import { box as boxMesh } from '../geometry/meshes.ts';
import { boundsOf, openEdgesOf, volumeOf } from '../support/mesh.ts';
import { play } from '../support/worlds.ts';
import { ball, box, METHODS, objOf, open, sceneOf } from './support.ts';

const POOL = box([0, 0, 0], [1, 0.3, 1]);
const contextOf = (changes) => ({ threads: 1, loadModel: async () => [], warn: () => {}, ...changes });
const create = (fields, context) => liquid.create(liquid.schema.parse(sceneOf(fields)), contextOf(context));

test('looking at a world does not change it', async () => {
  const scene = {
    liquid: [POOL],
    obstacles: [{ ...ball([0.2, 0.3, 0.5], 0.2), keyframes: [{ time: 1, position: [0.8, 0.3, 0.5] }] }],
  };
  const [watched, alone] = [await open(scene), await open(scene)];
  play(watched, 0.5, () => [watched.surface(), watched.points()]);
  play(alone, 0.5);
  expect(watched.points()).toEqual(alone.points());
  expect(watched.surface()).toEqual(alone.surface());
});

test('any scene gives closed, outward surfaces inside its tank', async () => {
  const share = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((value) => value / 100);
  const three = (min, max) => fc.tuple(share(min, max), share(min, max), share(min, max));
  const shape = fc.oneof(
    fc.tuple(three(0, 1), share(0.05, 0.25)).map((parts) => ball(...parts)),
    fc.tuple(three(0, 0.75), three(0, 0.5), three(-90, 90)).map(([min, sides, rotation]) =>
      box(
        min,
        min.map((low, axis) => low + sides[axis]),
        { rotation },
      ),
    ),
  );
  const obstacle = fc
    .tuple(shape, fc.boolean(), three(0, 1), three(-180, 180))
    .map(([given, hollow, position, rotation]) => ({
      ...given,
      hollow,
      keyframes: [{ time: 0.25, position, rotation }],
    }));
  const scene = fc.record({
    method: fc.constantFrom(...METHODS),
    size: three(0.5, 1),
    resolution: fc.integer({ min: 6, max: 20 }),
    gravity: three(-10, 10),
    fps: fc.constantFrom(7.5, 24),
    liquid: fc.array(shape, { maxLength: 2 }).map((more) => [POOL, ...more]),
    obstacles: fc.array(obstacle, { maxLength: 2 }),
  });
  const holds = async (fields) => {
    const world = await open(fields);
    play(world, 0.5);
    const surface = world.surface();
    const { min, max } = boundsOf(surface);
    expect(openEdgesOf(surface)).toBe(0);
    expect(volumeOf(surface)).toBeGreaterThan(0);
    for (const axis of [0, 1, 2]) expect([min[axis] >= 0, max[axis] <= fields.size[axis] + 1e-6]).toEqual([true, true]);
  };
  await fc.assert(fc.asyncProperty(scene, holds), { seed: 1, numRuns: 40 });
});

describe('what cannot be simulated', () => {
  const files = { 'big.obj': objOf(boxMesh([40, 10, 10])) };
  test.each([
    [
      { resolution: 100_000, liquid: [POOL] },
      /resolution: .* need .* TiB of memory.* 4 GiB\. Try "resolution": 2\d\d\./,
    ],
    [{ size: [1, 1, 0.01], liquid: [POOL] }, /size\[2\]: 0\.01 m is less than one cell.* to 100\./],
    [
      { liquid: [POOL], obstacles: [{ mesh: { file: 'big.obj' } }] },
      /obstacles\[0\]\.mesh: big\.obj is 80 m .*"scale": 0\.01/,
    ],
    [
      { liquid: [ball([0.5, 0.5, 0.5], 0.1)], obstacles: [ball([0.5, 0.5, 0.5], 0.3)] },
      /liquid\[0\]: .*"hollow": true/,
    ],
    [{ liquid: [ball([5, 5, 5], 0.1)] }, /liquid\[0\]: has no volume inside the tank/],
    [{ inflows: [{ ...ball([0.5, 2, 0.5], 0.1), rate: 1 }] }, /inflows\[0\]: lies outside the tank/],
    [{ inflows: [{ ...box([0.2, 0.5, 0.2], [0.4, 0.5, 0.4]), velocity: [1, 0, 0] }] }, /inflows\[0\]: has no area/],
    [
      { obstacles: [{ ...POOL, loop: true, keyframes: [{ time: 1, position: [0, 0, 0] }] }] },
      /obstacles\[0\]\.keyframes: /,
    ],
  ])('%j is refused', async (fields, message) => {
    await expect(inspect(sceneOf(fields), { files, onWarning: () => {} })).rejects.toThrow(message);
  });

  test('the resolution that a refusal suggests does fit', async () => {
    const [scene, memoryLimit] = [{ resolution: 200, liquid: [POOL] }, 100 * 2 ** 20];
    const error = await create(scene, { memoryLimit }).catch((refusal) => refusal);
    const resolution = Number(error.message.match(/this machine can give 100 MiB\. Try "resolution": (\d+)/)[1]);
    const world = await create({ ...scene, resolution }, { memoryLimit });
    expect(world.report().cells).toEqual([resolution, resolution, resolution]);
  });

  test.each(METHODS)('in %s, numbers that overflow stop the run at their frame', async (method) => {
    const obstacles = [
      { ...ball([0.5, 0.3, 0.5], 0.2), keyframes: [{ time: 0.1 }, { time: 0.2, position: [1e38, 0, 0] }] },
    ];
    const scene = sceneOf({ method, substeps: 1, resolution: 12, liquid: [POOL], obstacles });
    const error = await bake(scene, { inMemory: true, outputs: ['a.glb'] }).catch((failure) => failure);
    expect(error).toMatchObject({ code: 'failed', place: 'frame 4', partial: { report: { frames: 4 } } });
    expect(error.message).toContain('no longer a number');
  });

  test('a world that has failed, or has been disposed of, says so', async () => {
    const world = await open({ liquid: [POOL], pressure: { maxIterations: 1, tolerance: 1e-9 } });
    for (const use of [() => world.step(), () => world.surface()]) expect(use).toThrow(/frame 1: the pressure solve/);
    world.dispose();
    expect(() => world.step()).toThrow(/disposed/);
  });
});
