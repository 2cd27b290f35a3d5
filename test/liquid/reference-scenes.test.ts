// The reference scenes, as they stand. A take is measured from its GLB, as the reference gauge reads it.

import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bake, createWorld } from '../../src/index.node.ts';
import { workspace } from '../cli/run.ts';
import { complaintsAbout } from '../support/glb.ts';
import { boundsOf, momentsOf, openEdgesOf, volumeOf } from '../support/mesh.ts';
import { lacksShared, shared } from '../support/needs.ts';
import { largest, play } from '../support/worlds.ts';

const tool = (name) => import(pathToFileURL(shared('tools', name)).href);

/** The gauge's own count of open edges takes as long as the bake, so it is run on one frame, to check a quicker one. */
async function measure(name) {
  const path = workspace().path('take.glb');
  const { report } = await bake(shared('scenes', name), { outputs: [path], threads: 1 });
  const [{ clipDuration, meshesAt, openGlb }, { measureSurface }] = [await tool('glb.mjs'), await tool('surface.mjs')];
  const glb = openGlb(path);
  const [clip] = glb.json.animations;
  expect(Math.round(30 * clipDuration(glb, clip)) + 1).toBe(report.frames);
  const frames = Array.from({ length: report.frames }, (_, frame) => {
    const shown = meshesAt(glb, clip, (frame + 0.25) / 30);
    const liquid = shown.filter(({ node }) => glb.json.nodes[node].name?.startsWith('liquid'));
    expect(liquid).toHaveLength(1);
    const [volume, openEdges] = [volumeOf(liquid[0]), openEdgesOf(liquid[0])];
    if (frame === 30) expect(measureSurface(liquid)).toMatchObject({ volume: expect.closeTo(volume, 9), openEdges });
    return { volume, openEdges };
  });
  expect(frames.map(({ openEdges }) => openEdges)).toEqual(Array(report.frames).fill(0));
  return { frames, glb: readFileSync(path) };
}

describe.skipIf(lacksShared())('reference scenes', () => {
  test('fox-splash is a valid GLB of at most 15 MB that keeps its volume', async () => {
    const { frames, glb } = await measure('fox-splash.json');
    const volume = 0.55 * 0.9 + (4 / 3) * Math.PI * 0.12 ** 3;
    expect(glb.length).toBeLessThanOrEqual(15e6);
    expect(await complaintsAbout(glb)).toEqual([]);
    expect(largest(frames.map((frame) => Math.abs(frame.volume / volume - 1)))).toBeLessThan(0.03);
  });

  test('resting-pool stays within a twentieth of a cell of its level', async () => {
    const world = await createWorld(shared('scenes', 'resting-pool.json'), { threads: 1 });
    onTestFinished(() => world.dispose());
    // A surface costs twice what a frame does, so only every tenth is built.
    const frames = play(world, 5, ({ frame }) => (frame % 10 === 0 ? [world.surface()] : []))
      .flat()
      .map((surface) => ({ ...boundsOf(surface), ...momentsOf(surface) }));
    expect(frames).toHaveLength(15);
    expect(largest(frames.map(({ max }) => Math.abs(max[1] - 0.75)))).toBeLessThan(0.05 / 64);
    expect(largest(frames.map(({ moment, volume }) => Math.abs(moment[1] / volume - 0.375)))).toBeLessThan(0.01 / 64);
  });
});
