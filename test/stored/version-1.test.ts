// Files as the first release wrote them. They are never made again: a new version of a format adds a sample of its own.
// The run store's samples are in test/records, and bakes.test.ts has the checkpoints of bakes.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bake, inspect } from '../../src/index.node.ts';
import { root } from '../support/needs.ts';
import { readSample, resumeSearch, resumeTraining } from './checkpoints.ts';

const folder = join(root, 'test/stored/version-1');
const sample = (name: string): string => join(folder, name);
const ONLY_REPORT = { outputs: [], threads: 1, onWarning: (): void => {} };

test.each(['liquid', 'particles', 'cloth', 'table', 'rigid'])('a %s scene opens', async (kind) => {
  expect(await inspect(sample(`${kind}.json`), ONLY_REPORT)).toMatchObject({ kind, warnings: [] });
});

test.each(['table', 'rigid'])('a solved %s scene meets its goals', async (kind) => {
  expect((await bake(sample(`solved-${kind}.json`), ONLY_REPORT)).report).toMatchObject({ kind, met: true });
});

test("a creature's scene plays its genome", async () => {
  expect((await bake(sample('genome.json'), ONLY_REPORT)).report).toMatchObject({ kind: 'creature', frames: 4 });
});

test.each([
  ['collisions', 'learned-discs', 'collisions.model', { duration: 4 }],
  ['network', sample('liquid.json'), 'pressure.model', { 'pressure.solver': 'network' }],
  ['tuner', sample('liquid.json'), 'pressure.model', { 'pressure.solver': 'hybrid' }],
])('a %s model runs in a scene', async (name, scene, field, others) => {
  const overrides = { ...others, [field]: sample(`${name}.model.json`) };
  expect((await bake(scene, { ...ONLY_REPORT, overrides })).report.frames).toBe(4);
});

test.each([
  ['collisions', 3, 6],
  ['network', 2, 3],
  ['tuner', 1, 2],
])('a training of the %s goes on from its checkpoint', async (name, from, epochs) => {
  const recipe = readSample(`${name}.recipe.json`);
  expect(await resumeTraining(recipe, readSample(`${name}.checkpoint.json`))).toMatchObject({
    from,
    report: { epochs },
  });
});

// Once the simulation has changed there is a warning too, and the scores differ.
test.each(['cma', 'genetic'] as const)('a search by %s goes on from its checkpoint', async (optimizer) => {
  const stored = readSample(`${optimizer}.checkpoint.json`);
  const { search } = await resumeSearch(stored, { optimizer });
  expect(search.evolution.history).toMatchObject([...stored.searches[0].evolution.history, { generation: 2 }]);
});
