// Files as the first release wrote them. They are never made again: a new version of a format adds a sample of its own.
// The run store's sample is in test/records.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MemoryStorage } from '../../src/formats/storage/storage.ts';
import { bake, inspect, train } from '../../src/index.node.ts';
import { Checkpoint } from '../../src/workflows/evolve/checkpoint.ts';
import { nodeHost } from '../../src/workflows/node-host.ts';
import { CheckpointFile } from '../../src/workflows/outputs/checkpoint-file.ts';
import { workspace } from '../cli/run.ts';
import { root } from '../support/needs.ts';

const folder = join(root, 'test/stored/version-1');
const sample = (name: string): string => join(folder, name);
const ONLY_REPORT = { outputs: [], threads: 1, onWarning: (): void => {} };

/** A resume writes to its checkpoint, so it is given a copy. */
function copyOf(name: string): string {
  const space = workspace();
  cpSync(folder, space.path('.'), { recursive: true });
  return space.path(name);
}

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

test('a training goes on from its checkpoint', async () => {
  const epochs: number[] = [];
  const onProgress = ({ phase, done }) => phase === 'training' && epochs.push(done);
  const options = { ...ONLY_REPORT, checkpoint: copyOf('train.checkpoint.json'), resume: true, onProgress };
  const { report } = await train(sample('collisions.recipe.json'), options);
  expect([epochs[0], report.epochs]).toEqual([3, 6]);
});

// Whether it may be resumed depends on the revision of the simulation, so it is only read.
test("a search's checkpoint is read whole", async () => {
  const storage = new MemoryStorage();
  const checkpoint = new Checkpoint(new CheckpointFile('again', storage, 'search', () => {}));
  await expect(checkpoint.load(nodeHost.source(sample('evolve.checkpoint.json')), [])).resolves.toBeUndefined();
  await expect(checkpoint.load(nodeHost.source(sample('genome.json')), [])).rejects.toThrow('is not a checkpoint');
});

test("a bake's checkpoint is read, and names the release that can go on from it", async () => {
  const options = { ...ONLY_REPORT, checkpoint: copyOf('bake.checkpoint'), resume: true };
  await expect(bake(sample('particles.json'), options)).rejects.toThrow('is from Gambol 0.0.0 (build sample), and');
});
