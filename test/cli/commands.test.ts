import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { root } from '../support/needs.ts';
import { TETRAHEDRON, workspace } from './run.ts';

test('--version and --help answer on stdout', async () => {
  const space = workspace();
  expect(await space.run('--version')).toEqual({ status: 0, stdout: `${manifest.version}\n`, stderr: '' });
  expect(await space.run('bake', '--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('--set') });
});

test('inspect describes a scene with its overrides', async () => {
  const space = workspace();
  const report = await space.report('inspect', 'small.json', '--set', 'fps=60', '--seed', '5');
  expect(report).toMatchObject({ kind: 'liquid', frames: 7, fps: 60, seed: 5 });
  expect((await space.run('inspect', 'small.json')).stdout).toMatch(/^frames +4$/m);
  expect(space.list()).toEqual(['small.json']);
});

test('inspect measures a model', async () => {
  const space = workspace();
  space.write('rock.obj', TETRAHEDRON);
  expect(await space.report('inspect', 'rock.obj')).toMatchObject({ kind: 'mesh', triangles: 4, size: [2, 3, 4] });
});

test('examples lists every scene in examples/', async () => {
  const { examples } = await workspace().report('examples');
  const files = readdirSync(join(root, 'examples')).filter((name) => /^[^.]+\.json$/.test(name));
  expect(examples.map(({ name }: { name: string }) => `${name}.json`)).toEqual(files.sort());
});

test('a saved example brings its mesh, and bakes to the same bytes as the built-in one', async () => {
  const space = workspace();
  await space.run('examples', 'steps', '-o', 'mine/own.json');
  expect(space.read('mine/own.json').toString()).toBe((await space.run('examples', 'steps')).stdout);
  const brief = ['--set', 'resolution=24', '--set', 'duration=0.2'];
  await space.report('bake', 'mine/own.json', ...brief);
  await space.report('bake', 'steps', ...brief);
  expect(space.read('own.glb').equals(space.read('steps.glb'))).toBe(true);
});
