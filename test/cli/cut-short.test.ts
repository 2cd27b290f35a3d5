import { chmodSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { lastKeyTime } from '../support/glb.ts';
import { framesInTracks, workspace } from './run.ts';

const ENDLESS = ['bake', 'small.json', '--set', 'duration=600', '--set', 'substeps=200', '--json'];
const PATIENTLY = { timeout: 120_000, interval: 20 };

describe('an interrupt', () => {
  test.each(['SIGINT', 'SIGTERM'] as const)('by %s leaves whole files of the frames so far', async (signal) => {
    const space = workspace();
    const { child, ended } = space.start(...ENDLESS, '-o', 'a.glb', '-o', 'a.csv', '-o', 'a#.ply');
    await vi.waitUntil(() => space.list().includes('a2.ply'), PATIENTLY);
    child.kill(signal);
    const { status, stdout, stderr } = await ended;
    const { frames, error } = JSON.parse(stdout);
    expect([status, error.code]).toEqual([130, 'interrupted']);
    expect(stderr).toContain(`Kept ${frames} of 18001 frames in a.glb, a.csv`);
    expect(lastKeyTime(space.read('a.glb'))).toBeCloseTo((frames - 1) / 30, 5);
    expect(framesInTracks(space.read('a.csv'))).toBe(frames);
    expect(space.list()).toHaveLength(frames + 5);
    expect(stderr).toContain('The bake is saved in a.checkpoint');
  });

  test('for the second time quits, and leaves no unfinished file', async () => {
    const space = workspace({ GAMBOL_BROWSER: './stuck-browser' });
    space.write('stuck-browser', `#!${process.execPath}\nsetTimeout(() => {}, 170_000);\n`);
    chmodSync(space.path('stuck-browser'), 0o755);
    const { child, ended } = space.start(...ENDLESS, '-o', 'a.png', '-o', 'a#.ply');
    await vi.waitUntil(() => space.list().includes('a1.ply'), PATIENTLY);
    const pressing = setInterval(() => child.kill('SIGINT'), 300);
    const { status, stderr } = await ended.finally(() => clearInterval(pressing));
    expect(stderr).toContain('Quit.');
    expect(status).toBe(130);
    expect(space.list().filter((name) => !/\.ply$|checkpoint/.test(name))).toEqual(['small.json', 'stuck-browser']);
  });
});

test('a solve that fails names its frame, and the frames before it are kept', async () => {
  const space = workspace();
  // There is nothing to solve until the nozzle opens.
  const sets = [
    'liquid=[]',
    'inflows=[{"box":{"min":[0.2,0.1,0.2],"max":[0.8,0.3,0.8]},"velocity":[0,-2,0],"start":0.1}]',
    'duration=1',
    'resolution=24',
    'pressure={"maxIterations":1,"tolerance":1e-9}',
  ].flatMap((set) => ['--set', set]);
  const { status, stdout, stderr } = await space.run('bake', 'small.json', '--json', ...sets);
  const { frames } = JSON.parse(stdout);
  expect(status).toBe(1);
  expect(frames).toBeGreaterThanOrEqual(3);
  expect(stderr).toMatch(new RegExp(`small\\.json: frame ${frames}: .*Kept ${frames} of 31 frames in small\\.glb`));
  expect(lastKeyTime(space.read('small.glb'))).toBeCloseTo((frames - 1) / 30, 5);
});

describe('without a browser', () => {
  const env = { GAMBOL_BROWSER: 'no-such-browser' };

  test('the other outputs are written, after a warning and before an error', async () => {
    const space = workspace(env);
    const { status, stderr } = await space.run('bake', 'small.json', '-o', 'a.png', '-o', 'a.glb');
    expect(stderr).toMatch(/^warning: a\.png will not be written.*simulating.*Wrote a\.glb\. Did not write a\.png/s);
    expect([status, space.list()]).toEqual([1, ['a.glb', 'small.json']]);
  });

  test('pictures alone are refused before simulating', async () => {
    const space = workspace(env);
    const { status, stderr } = await space.run('bake', 'small.json', '-o', 'a.webm');
    expect(stderr).toMatch(/^error: .*Chromium.*\n$/);
    expect([status, space.list()]).toEqual([1, ['small.json']]);
  });
});
