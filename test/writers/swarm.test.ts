import fc from 'fast-check';
import { Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, test } from 'vitest';
import { ParticlePlayer } from '../../src/player/index.ts';
import { complaintsAbout, jsonOf } from '../support/glb.ts';
import { stageOf, writeTake } from './support.ts';
import { drifts, orbits, type Path, SKEWED, swarmTake } from './swarm-takes.ts';

const load = (glb: Uint8Array) => new GLTFLoader().parseAsync(glb.slice().buffer, '');

/** Makes a function that gives the worst distance from a path, at a time in frames, as the player shows it. */
async function missOf(glb: Uint8Array, path: Path, unit = 1) {
  const gltf = await load(glb);
  const player = await ParticlePlayer.attach(gltf);
  const { count, ids } = gltf.scene.userData.gambol.swarm;
  const kept = ids === undefined ? undefined : (await gltf.parser.getDependency('accessor', ids)).array;
  return (frame: number, first = 0): number => {
    player.setTime(frame / 30);
    let worst = 0;
    for (let at = first; at < count; at++) {
      const shown = player.points
        ? new Vector3().fromBufferAttribute(player.points.geometry.attributes.position, at)
        : gltf.scene.children[at].position.clone();
      worst = Math.max(worst, shown.divideScalar(unit).distanceTo(new Vector3(...path(kept?.[at] ?? at, frame))));
    }
    return worst;
  };
}

describe.each([
  ['a node each', 12, 1e-5],
  ['the compact form', 900, 1e-4],
])('particles as %s', (_, count, tolerance) => {
  test.each([1e-10, 1, 1e20])('are valid, and play back at a scale of %d', async (unit) => {
    const { stage, frames } = swarmTake(orbits, count, 8, { links: Uint32Array.of(0, 1, 1, 2) }, unit);
    const { bytes, warnings } = await writeTake('a.glb', stage, frames);
    expect([await complaintsAbout(bytes), warnings]).toEqual([[], []]);
    expect((await load(bytes)).animations.map(({ duration }) => duration)).toEqual([expect.closeTo(7 / 30, 6)]);
    const miss = await missOf(bytes, orbits, unit);
    for (const frame of [7, 0, 3, 4]) expect(miss(frame)).toBeLessThan(tolerance);
    // The chord of a turn of 0.1 is within 0.1² / 8 of its arc.
    expect(miss(2.5)).toBeLessThan(0.00125 + tolerance);
  });

  test('jump across a skewed periodic cell, and never streak', async () => {
    const { stage, frames } = swarmTake(drifts, count, 20, { cell: SKEWED });
    const { bytes } = await writeTake('a.glb', stage, frames);
    expect(await complaintsAbout(bytes)).toEqual([]);
    // Which side a particle is on is not settled where it touches one, so it is compared as its nearest image.
    const gltf = await load(bytes);
    const player = await ParticlePlayer.attach(gltf);
    const shown = (id: number) =>
      player.points
        ? new Vector3().fromBufferAttribute(player.points.geometry.attributes.position, id)
        : gltf.scene.children[id].position;
    const follows = (time: number, id: number): void => {
      player.setTime(time / 30);
      const images = [-1, 0, 1].map((cells) =>
        new Vector3(...drifts(id, time)).addScaledVector(new Vector3(...SKEWED.vectors[id % 3]), cells),
      );
      expect(Math.min(...images.map((image) => image.distanceTo(shown(id))))).toBeLessThan(2e-4);
    };
    const times = fc.integer({ min: 0, max: 1899 }).map((step) => (step + 0.37) / 100);
    fc.assert(fc.property(times, fc.nat(count - 1), follows), { seed: 5, numRuns: 300 });
  });

  test('a single frame is valid, and a take that is cut short ends where it stopped', async () => {
    const { stage, frames } = swarmTake(orbits, count, 6);
    for (const length of [1, 4]) {
      const { bytes } = await writeTake('a.glb', stage, frames.slice(0, length));
      expect(await complaintsAbout(bytes)).toEqual([]);
      expect((await missOf(bytes, (id) => orbits(id, length - 1)))(100)).toBeLessThan(tolerance);
    }
  });

  test('a place beyond 32-bit floats is refused', async () => {
    const { stage, frames } = swarmTake(orbits, count, 2);
    frames[1].points.positions[10] = 1e40;
    await expect(writeTake('a.glb', stage, frames)).rejects.toThrow(/frame 1: particle 3 is at 1e\+40.*larger units/);
  });
});

describe('a node each', () => {
  test('has names, shared spheres, and two keys for a straight line, however long', async () => {
    const line: Path = (id, frame) => (id === 2 ? orbits(id, frame) : [id, frame / 500, 0]);
    const { stage, frames } = swarmTake(line, 4, 600, { names: new Map([[1, 'Earth']]) });
    const { bytes } = await writeTake('a.glb', stage, frames);
    const { nodes, meshes, scenes, animations, accessors } = jsonOf(bytes);
    expect(nodes.map(({ name }) => name)).toEqual(['particle-0', 'Earth', 'particle-2', 'particle-3']);
    expect([scenes[0].nodes, nodes[0].scale, meshes.length]).toEqual([[0, 1, 2, 3], [0.05, 0.05, 0.05], 2]);
    expect(meshes[0].primitives[0].attributes).toEqual(meshes[1].primitives[0].attributes);
    expect(animations[0].samplers.map(({ input }) => accessors[input].count)).toEqual([2, 2, 600, 2]);
    const miss = await missOf(bytes, line);
    for (const frame of [255, 256, 512, 599]) expect(miss(frame)).toBeLessThan(2e-5);
  });

  test('keeps to a budget, within the error that it warns of', async () => {
    const { stage, frames } = swarmTake(orbits, 10, 300);
    const { bytes, warnings } = await writeTake('a.glb', stage, frames, 50_000);
    expect(bytes.length).toBeLessThanOrEqual(50_000);
    const stated = Number(/stray by up to (\S+)/.exec(warnings[0])?.[1]);
    const miss = await missOf(bytes, orbits);
    for (let frame = 0; frame < 300; frame += 7) expect(miss(frame)).toBeLessThan(Math.sqrt(3) * 1.05 * stated);
  });
});

describe('the compact form', () => {
  test('is points at frame 0 without the player, at six bytes a particle and frame', async () => {
    const { stage, frames } = swarmTake(orbits, 2000, 10);
    const { bytes } = await writeTake('a.glb', stage, frames);
    expect(bytes.length).toBeLessThan(2000 * (28 + 6 * 10) + 3000);
    expect((await load(bytes)).scene.children).toMatchObject([
      {
        isPoints: true,
        geometry: { attributes: { position: { array: new Float32Array(frames[0].points.positions) } } },
      },
    ]);
  });

  test('stays fine for a crowd when one particle is thrown far out', async () => {
    const thrown: Path = (id, frame) => (id === 0 ? [1e5 * frame, -1e3 * frame, 0] : orbits(id, frame));
    const { stage, frames } = swarmTake(thrown, 900, 2);
    const miss = await missOf((await writeTake('a.glb', stage, frames)).bytes, thrown);
    expect(miss(1, 1)).toBeLessThan(0.006);
    expect(miss(1)).toBeLessThan(1e5 / 200);
  });

  test.each([
    [210_000, /keeps 1 frame in 2\./],
    [90_000, /keeps \d+ of 2000 particles and 1 frame in 4\./],
    [50_000, /keeps 1000 of 2000 particles and 1 frame in \d+\./],
  ])('fits %i bytes, and keeps the last frame', async (budget, warning) => {
    const { stage, frames } = swarmTake(orbits, 2000, 20);
    const { bytes, warnings } = await writeTake('a.glb', stage, frames, budget);
    expect(bytes.length).toBeLessThanOrEqual(budget);
    expect([await complaintsAbout(bytes), warnings]).toEqual([[], [expect.stringMatching(warning)]]);
    expect((await missOf(bytes, orbits))(19)).toBeLessThan(1e-4);
  });

  test('refuses a budget that nothing fits', async () => {
    const { stage } = swarmTake(orbits, 2000, 2);
    await expect(writeTake('a.glb', stage, [], 9000)).rejects.toThrow(/too small.*Allow at least/);
  });
});

test('the player refuses other files, and later layouts', async () => {
  await expect(ParticlePlayer.attach(await load((await writeTake('a.glb', stageOf(), [{}])).bytes))).rejects.toThrow(
    /no particles/,
  );
  const { stage, frames } = swarmTake(orbits, 2, 2);
  const gltf = await load((await writeTake('a.glb', stage, frames)).bytes);
  gltf.scene.userData.gambol.swarm.version = 2;
  await expect(ParticlePlayer.attach(gltf)).rejects.toThrow(/layout 2.*Update/);
});
