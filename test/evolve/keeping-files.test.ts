import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { evolve } from '../../src/index.node.ts';
import { chainsOf } from '../support/zoo.ts';
import { glbOf } from '../support/zoo-found.ts';

const home = process.cwd();
beforeEach(() => process.chdir(mkdtempSync(join(tmpdir(), 'gambol-'))));
afterEach(() => {
  const folder = process.cwd();
  process.chdir(home);
  rmSync(folder, { recursive: true });
});

/** The proof lasts 30 real seconds, which are few steps for a giant. */
const QUICK = { generations: 0, overrides: { 'body.metersPerUnit': 1000, 'search.runSeconds': 0.5 }, onWarning() {} };

const written = async () => (await evolve('inchworm', QUICK)).report.outputs[0].path;

test('the default output replaces an earlier result, and never another model of that name', async () => {
  expect([await written(), await written()]).toEqual(['inchworm.glb', 'inchworm.glb']);
  const own = await glbOf(chainsOf('worm'));
  writeFileSync('inchworm.glb', own);
  expect(await written()).toBe('inchworm-walk.glb');
  expect(readFileSync('inchworm.glb').equals(own)).toBe(true);
});

test('a checkpoint never replaces a file that is not one', async () => {
  writeFileSync('mine.json', '{ "kind": "creature" }');
  await expect(evolve('inchworm', { checkpoint: 'mine.json', outputs: [] })).rejects.toThrow(
    /mine.json: is not a checkpoint/,
  );
  expect(readFileSync('mine.json', 'utf8')).toBe('{ "kind": "creature" }');
});
