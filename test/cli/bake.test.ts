import { mkdirSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lastKeyTime } from '../support/glb.ts';
import { framesInTracks, TETRAHEDRON, withMesh, workspace } from './run.ts';

describe('gambol bake', () => {
  test('writes a GLB named after the scene, and keeps progress off stdout', async () => {
    const space = workspace();
    const { status, stdout, stderr } = await space.run('bake', 'small.json');
    expect(status).toBe(0);
    expect(stdout).toMatch(/^Baked 4 frames.*Wrote small\.glb \(/s);
    expect(stderr).toContain('simulating: frame 1 of 4');
    expect(space.list()).toEqual(['small.glb', 'small.json']);
    expect(lastKeyTime(space.read('small.glb'))).toBeCloseTo(0.1, 6);
  });

  test('--no-output reports, and writes nothing', async () => {
    const space = workspace();
    const report = await space.report('bake', 'small.json', '--no-output');
    expect(report).toMatchObject({ kind: 'liquid', frames: 4, steps: 6, particles: 1024, outputs: [] });
    expect(space.list()).toEqual(['small.json']);
  });

  test('writes every -o, and reports their true sizes', async () => {
    const space = workspace();
    const { outputs } = await space.report('bake', 'small.json', '-o', 'a.GLB', '-o', 'b.csv', '-o', 'new/c.ply');
    expect(outputs).toMatchObject([
      { path: 'a.GLB', bytes: statSync(space.path('a.GLB')).size },
      { path: 'b.csv', bytes: statSync(space.path('b.csv')).size },
      { files: 4 },
    ]);
    expect(framesInTracks(space.read('b.csv'))).toBe(4);
  });

  test('--set takes JSON or a bare string, and the last one wins', async () => {
    const sets = ['duration=5', 'duration=0', 'method=flip', 'liquid[0].box.max=[0.25,0.5,1]'];
    const report = await workspace().report('bake', 'small.json', '--no-output', ...sets.flatMap((s) => ['--set', s]));
    expect(report).toMatchObject({ frames: 1, steps: 0, particles: 512 });
  });

  test('the bytes depend on the seed, and not on the threads', async () => {
    const space = workspace();
    await space.report('bake', 'small.json', '-o', 'one.csv', '--threads', '1');
    await space.report('bake', 'small.json', '-o', 'many.csv', '--threads', '999');
    await space.report('bake', 'small.json', '-o', 'seeded.csv', '--seed', '7');
    expect(space.read('many.csv').equals(space.read('one.csv'))).toBe(true);
    expect(space.read('seeded.csv').equals(space.read('one.csv'))).toBe(false);
  });

  test('--max-size holds the GLB to a budget', async () => {
    const space = workspace();
    const sizeWith = async (budget: string): Promise<number> =>
      (await space.report('bake', 'small.json', '--set', 'resolution=24', '--max-size', budget)).outputs[0].bytes;
    expect(await sizeWith('none')).toBeGreaterThan(60_000);
    expect(await sizeWith('60kB')).toBeLessThanOrEqual(60_000);
  });

  test('finds a mesh beside the scene, wherever the command runs', async () => {
    const space = workspace();
    mkdirSync(space.path('set'));
    space.write('set/rock.obj', TETRAHEDRON);
    space.write('set/rocky.json', withMesh('rock.obj'));
    expect((await space.report('bake', 'set/rocky.json')).outputs).toMatchObject([{ path: 'rocky.glb' }]);
  });

  test('the default output steps aside for a mesh of the same name', async () => {
    const space = workspace();
    await space.report('bake', 'small.json', '-o', 'rock.glb', '--set', 'duration=0');
    const before = space.read('rock.glb');
    space.write('rock.json', withMesh('rock.glb'));
    expect((await space.report('bake', 'rock.json')).outputs).toMatchObject([{ path: 'rock-take.glb' }]);
    expect(space.read('rock.glb').equals(before)).toBe(true);
  });

  test('finishes when nobody reads its output', async () => {
    const space = workspace();
    const { child, ended } = space.start('bake', 'small.json');
    child.stdout.destroy();
    child.stderr.destroy();
    expect((await ended).status).toBe(0);
    expect(space.list()).toContain('small.glb');
  });
});
