import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { GambolError } from '../../src/core/errors.ts';
import type { Simulation, WorldContext } from '../../src/core/world.ts';
import { bakeOpened, prepareOutputs } from '../../src/workflows/bake/bake.ts';
import { BakeError } from '../../src/workflows/bake/bake-error.ts';
import { nodeHost } from '../../src/workflows/node-host.ts';
import type { OpenScene } from '../../src/workflows/open-scene.ts';
import type { BakeOptions, Progress } from '../../src/workflows/types.ts';
import { complaintsAbout, jsonOf } from '../support/glb.ts';
import { at, ballOf, takeOf } from './prop-takes.ts';

const props = [ballOf('ball', 0.1)];
const decode = (bytes?: Uint8Array) => new TextDecoder().decode(bytes);

/** A solved scene of a kind whose take k has k + 3 frames, in which a ball moves at speed k and hits once. */
function sceneOf(
  names: string[],
  { play, onStep }: { play?: string; onStep?(take: number, frame: number): void } = {},
) {
  const warnings: string[] = [];
  const worlds = { alive: 0, most: 0 };
  const warn = (message: string) => void warnings.push(message);
  async function create(_: unknown, context: WorldContext, take: number) {
    const impacts = [
      { time: 0.01, body: 'ball', other: 'floor', position: at([0, 0, 0]).position, speed: take, impulse: 1 },
    ];
    const { stage, frames } = takeOf(props, [(time) => at([take * time, 0, 0])], {
      name: names[take],
      frames: take + 3,
      hasPoints: true,
      impacts,
    });
    const points = { ids: Uint32Array.of(0), positions: new Float64Array(3), velocities: Float64Array.of(take, 0, 0) };
    context.warn('bodies[0]: is very light.');
    context.warn(`solution.takes[${take}]: "${names[take]}" is from another release.`);
    worlds.most = Math.max(worlds.most, ++worlds.alive);
    const world = {
      stage,
      steps: 0,
      *stepGradually() {
        onStep?.(take, ++world.steps);
        if (!onStep) world.steps++;
        yield 1;
      },
      capture: () => ({ ...frames[world.steps], points }),
      report: () => ({ speed: take }),
      dispose: () => worlds.alive--,
    };
    return world as unknown as Simulation;
  }
  const scene = { kind: 'toy', solution: { play, takes: names.map((name) => ({ name })) } };
  const opened = {
    kind: { create },
    scene,
    context: { warn },
    stem: 'toy',
    inputs: [],
    warnings,
    warn,
    locate: (error) => error,
  };
  return { opened: opened as unknown as OpenScene, worlds };
}

const bakeInMemory = (opened: OpenScene, options: BakeOptions = {}) =>
  bakeOpened(nodeHost, opened, { outputs: ['a.glb', 'impacts.csv', 'tracks.csv'], inMemory: true, ...options });

describe('a bake of several takes', () => {
  test('plays each in turn, and reports, warns and counts progress over all', async () => {
    const { opened, worlds } = sceneOf(['one', 'two', 'three']);
    const progress: Progress[] = [];
    const { report, files } = await bakeInMemory(opened, { onProgress: (now) => progress.push(now) });
    expect(worlds).toEqual({ alive: 0, most: 1 });
    expect(report).toMatchObject({ kind: 'toy', frames: 3, steps: 2, speed: 0 });
    expect(report.takes).toEqual(
      ['one', 'two', 'three'].map((name, k) => ({ name, frames: k + 3, steps: k + 2, speed: k })),
    );
    expect(report.outputs.map(({ path, bytes }) => [path, bytes]).sort()).toEqual(
      [...files].map(([path, { length }]) => [path, length]).sort(),
    );
    expect([...files.keys()].sort()).toEqual([
      'a.glb',
      'impacts.csv',
      'tracks-one.csv',
      'tracks-three.csv',
      'tracks-two.csv',
    ]);
    expect(decode(files.get('tracks-two.csv')).split('\n').slice(0, 2)).toEqual([
      'frame,time,id,x,y,z,vx,vy,vz',
      '0,0,0,0,0,0,1,0,0',
    ]);
    expect(report.warnings).toEqual([
      'bodies[0]: is very light.',
      'solution.takes[0]: "one" is from another release.',
      'solution.takes[0]: the same goes for 2 other takes.',
    ]);
    const done = progress.map((now) => now.done);
    expect(done).toEqual(done.toSorted((a, b) => a - b));
    expect(progress.at(-1)).toMatchObject({ done: 3, total: 3, unit: 'take' });
  });

  test('is an ordinary bake if the scene plays one', async () => {
    const { report, files } = await bakeInMemory(sceneOf(['one', 'two'], { play: 'two' }).opened);
    expect(report).not.toHaveProperty('takes');
    expect([report.speed, ...files.keys()]).toEqual([1, 'a.glb', 'impacts.csv', 'tracks.csv']);
  });

  test.each(['interrupted', 'failed'])('keeps only the finished takes when %s', async (code) => {
    const stop = new AbortController();
    const onStep = (take: number, frame: number): void => {
      if (take < 2 || frame < 2) return;
      if (code === 'failed') throw new GambolError('failed', 'it blew up.', { place: 'frame 2' });
      stop.abort();
    };
    const { opened, worlds } = sceneOf(['one', 'two', 'three', 'four'], { onStep });
    const error = await bakeInMemory(opened, { signal: stop.signal }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(BakeError);
    expect(error.code).toBe(code);
    expect(error.message).toMatch(
      code === 'failed' ? /^take "three", frame 2: it blew up. Kept 2 of 4 takes/ : /Kept 2 of 4 takes/,
    );
    const { files, report } = error.partial;
    expect([report.takes.length, worlds.alive]).toEqual([2, 0]);
    expect([...files.keys()].sort()).toEqual(['a.glb', 'impacts.csv', 'tracks-one.csv', 'tracks-two.csv']);
    expect(jsonOf(files.get('a.glb')).animations.map(({ name }) => name)).toEqual(['one', 'two']);
    expect(await complaintsAbout(files.get('a.glb'))).toEqual([]);
    expect(decode(files.get('impacts.csv'))).not.toContain('three');
  });
});

describe('on disk', () => {
  let folder: string;
  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'gambol-takes-'));
  });
  afterEach(() => rmSync(folder, { recursive: true }));

  test('each take’s tracks get a safe name of their own, which is no input’s or output’s', async () => {
    const { opened } = sceneOf(['../up', 'A', 'a', 'in', 'x.impacts', 'é'.repeat(300)]);
    writeFileSync(join(folder, 't-in.csv'), 'mine');
    opened.inputs.push(nodeHost.source(join(folder, 't-in.csv')));
    await bakeOpened(nodeHost, opened, { outputs: [join(folder, 't.csv')] });
    const names = ['_up', 'A', 'a-2', 'in', 'in-2', 'x_impacts', 'é'.repeat(40)];
    expect(readdirSync(folder).sort()).toEqual(names.map((name) => `t-${name}.csv`).sort());
    expect(readFileSync(join(folder, 't-in.csv'), 'utf8')).toBe('mine');
  });

  test('preparing refuses what a bake would, leaves no files, and serves another scene', async () => {
    const { opened, worlds } = sceneOf(['one']);
    const prepare = (...names: string[]) =>
      prepareOutputs(nodeHost, opened, { outputs: names.map((name) => join(folder, name)) });
    await expect(prepare('a.glb', 'a.ply')).rejects.toThrow(/a.ply: this take has no surface/);
    await expect(prepare('a.glb', 'a.glb')).rejects.toThrow(/twice/);
    const job = await prepare('a.glb', 'a.csv');
    expect([readdirSync(folder), opened.warnings, worlds.alive]).toEqual([[], [], 0]);
    await bakeOpened(nodeHost, sceneOf(['x', 'y']).opened, {}, job);
    expect(readdirSync(folder).sort()).toEqual(['a-x.csv', 'a-y.csv', 'a.glb']);
  });
});
