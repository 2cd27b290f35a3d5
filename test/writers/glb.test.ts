import fc from 'fast-check';
import { type Mesh, type MeshPhysicalMaterial, Quaternion } from 'three';
import { describe, expect, test } from 'vitest';
import type { Material, PoseKey } from '../../src/core/take.ts';
import { quaternionFromEuler } from '../../src/core/trigonometry.ts';
import { MemoryStorage } from '../../src/formats/storage/storage.ts';
import { createWriter } from '../../src/formats/writers.ts';
import { complaintsAbout, jsonOf } from '../support/glb.ts';
import { openEdgesOf, volumeOf, withDroplets } from '../support/mesh.ts';
import { arraysOf, ball, NOTHING, play, pool, propOf, stageOf, waves, writeTake } from './support.ts';

const rising = (frames: number) => Array.from({ length: frames }, (_, k) => ({ surface: pool(0.1 + 0.003 * k, 3) }));
const nameOf = (frame: number) => `liquid_${String(frame).padStart(4, '0')}`;
const names = (meshes: Mesh[]) => meshes.map((mesh) => mesh.name);

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

/** A textured ball. `padding` bytes after the end of its PNG make the texture heavy. */
function painted(cells: number, padding = 0) {
  const mesh = ball(cells);
  const bytes = new Uint8Array([...Buffer.from(PIXEL, 'base64'), ...new Uint8Array(padding)]);
  const material: Material = {
    name: 'paint',
    color: [1, 1, 1, 0.5],
    roughness: 1,
    texture: { mimeType: 'image/png', bytes },
  };
  return { ...mesh, material, uvs: mesh.positions.filter((_, i) => i % 3 < 2) };
}

const keyAt = (time: number, x: number, degrees = 0, prop = 0): PoseKey => ({
  prop,
  time,
  position: [x, 0, 0],
  rotation: quaternionFromEuler([0, degrees, 0]),
});

describe('the surface in a GLB', () => {
  test.each([30, 24, 100, 29.97, 0.7])('three.js shows frame k alone at time k / %d', async (fps) => {
    const { bytes } = await writeTake('a.glb', stageOf({ fps, frames: 40 }), rising(40));
    expect(await complaintsAbout(bytes)).toEqual([]);
    const { animations, mixer, showing, seek } = await play(bytes);
    expect(animations).toHaveLength(1);
    expect(animations[0].duration / (39 / fps)).toBeCloseTo(1, 6);
    expect(names(showing())).toEqual([nameOf(0)]);
    for (let k = 0; k < 40; k++)
      for (const late of [0, 0.25, 0.99]) expect(names(seek((k + late) / fps))).toEqual([nameOf(k)]);
    seek(0);
    for (let k = 1; k < 40; k++) {
      mixer.update(1 / fps);
      expect(names(showing())).toEqual([nameOf(k)]);
    }
  });

  test('is closed, outward and made of water', async () => {
    const surface = withDroplets(waves(24), [[0.5, 0.5, 0.2]], 0.01);
    const { bytes, written } = await writeTake('a.GLB', stageOf({ frames: 1 }), [{ surface }]);
    expect(written).toEqual({ path: 'a.GLB', bytes: bytes.length });
    expect(await complaintsAbout(bytes)).toEqual([]);
    const { scene, seek } = await play(bytes);
    const [mesh] = seek(0);
    expect(openEdgesOf(arraysOf(mesh))).toBe(0);
    expect(volumeOf(arraysOf(mesh))).toBeCloseTo(volumeOf(surface), 4);
    expect(arraysOf(mesh).indices).toBeInstanceOf(Uint16Array);
    expect(mesh.material as MeshPhysicalMaterial).toMatchObject({ transmission: 1, ior: 1.33, attenuationDistance: 1 });
    expect((mesh.material as MeshPhysicalMaterial).color.r).toBeCloseTo(0.8 * Math.sqrt(0.4), 6);
    expect(jsonOf(bytes).extensionsRequired).toBeUndefined();
    expect(scene.userData.gambol).toEqual({ version: 1, fps: 30, frames: 1, bounds: stageOf().bounds });
  });

  test('may be empty in any frame', async () => {
    const { bytes } = await writeTake('a.glb', stageOf(), [{ surface: NOTHING }, ...rising(1), { surface: NOTHING }]);
    expect(await complaintsAbout(bytes)).toEqual([]);
    const { animations, seek } = await play(bytes);
    expect(animations[0].duration).toBeCloseTo(2 / 30, 6);
    expect([0, 1, 2].map((k) => names(seek(k / 30)))).toEqual([[], [nameOf(1)], []]);
  });

  test.each([0, 1, 4])('a take cut short after %i frames is valid', async (frames) => {
    const { bytes } = await writeTake('a.glb', stageOf({ frames: 5000 }), rising(frames));
    expect(await complaintsAbout(bytes)).toEqual([]);
    expect(bytes.length).toBeLessThan(20_000);
    if (frames > 0) expect(names((await play(bytes)).seek(10))).toEqual([nameOf(frames - 1)]);
  });

  test('takes 32-bit indices when it must', async () => {
    const centres = Array.from({ length: 11_000 }, (_, i): [number, number, number] => [0.1 + i / 14_000, 0.5, 0.2]);
    const surface = withDroplets(NOTHING, centres, 1e-5);
    const { bytes } = await writeTake('a.glb', stageOf({ frames: 1 }), [{ surface }], Infinity);
    expect(await complaintsAbout(bytes)).toEqual([]);
    const { indices } = arraysOf((await play(bytes)).showing()[0]);
    expect(indices).toBeInstanceOf(Uint32Array);
    expect(indices.length).toBe(surface.indices.length);
  });

  test('a NaN names its frame, and the frames before it can still be finished', async () => {
    const storage = new MemoryStorage();
    const writer = await createWriter('a.glb', stageOf(), storage, { warn: () => {} });
    const surface = pool(0.2);
    await writer.write({ index: 0, time: 0, poses: [], surface });
    surface.positions[7] = Number.NaN;
    await expect(writer.write({ index: 1, time: 1 / 30, poses: [], surface })).rejects.toThrow(
      /^a\.glb: frame 1: .*NaN/,
    );
    await writer.finish();
    expect(await complaintsAbout(storage.files.get('a.glb') as Uint8Array)).toEqual([]);
  });
});

describe('props in a GLB', () => {
  test('keep their looks, share their images, and are never named like the surface', async () => {
    const part = painted(5);
    const zeroNormals = { ...ball(4), normals: new Float32Array(ball(4).positions.length) };
    const props = [propOf('liquid tap', part), propOf('rock', part, zeroNormals), propOf('rock', NOTHING)];
    const { bytes } = await writeTake('a.glb', stageOf({ props }), rising(3));
    expect(await complaintsAbout(bytes)).toEqual([]);
    const { nodes, meshes, materials, images } = jsonOf(bytes);
    expect(nodes.slice(0, 3).map(({ name }) => name)).toEqual(['prop_liquid tap', 'rock', 'rock_2']);
    expect(nodes[0].translation).toEqual([0.5, 0, 0.1]);
    expect(images).toHaveLength(1);
    expect(meshes[0].primitives[0].attributes.TEXCOORD_0).toBeDefined();
    expect(materials[meshes[0].primitives[0].material]).toMatchObject({ name: 'paint', alphaMode: 'BLEND' });
  });

  test('have one name for each material that differs', async () => {
    const rough = (roughness: number) => ({ ...ball(4), material: { ...painted(5).material, roughness } });
    const props = [propOf('a', rough(0.1), rough(0.2)), propOf('b', rough(0.1), rough(0.3))];
    const { bytes } = await writeTake('a.glb', stageOf({ props, surface: undefined, frames: 1 }), [{}]);
    expect(jsonOf(bytes).materials.map(({ name }) => name)).toEqual(['paint', 'paint_2', 'paint_3']);
  });

  test('a box without normals gets flat faces', async () => {
    const stage = stageOf({ props: [propOf('box', pool(0.9, 1))], surface: undefined, frames: 4 });
    const { bytes } = await writeTake('a.glb', stage, [{}, {}, {}, {}]);
    expect(await complaintsAbout(bytes)).toEqual([]);
    const { scene, animations } = await play(bytes);
    expect(animations[0].duration).toBeCloseTo(0.1, 6);
    expect(new Set([...arraysOf(scene.children[0] as Mesh).normals].map(Math.abs))).toEqual(new Set([0, 1]));
  });

  test('follow their keys, between frames too, and rest where they have none', async () => {
    const keys = [[], [], [], [keyAt(2.5, 1), keyAt(2.5 + 1e-12, 2), keyAt(3, 4)], []];
    const stage = stageOf({ fps: 1, frames: 5, props: [propOf('ball', ball(4))] });
    const { bytes } = await writeTake(
      'a.glb',
      stage,
      rising(5).map((frame, k) => ({ ...frame, poses: keys[k] })),
    );
    expect(await complaintsAbout(bytes)).toEqual([]);
    const { scene, seek } = await play(bytes);
    const xs = [0, 2, 2.5, 2.75, 4].map((time) => seek(time) && scene.children[0].position.x);
    expect(xs).toEqual([0.5, 0.5, 2, 3, 4]);
  });

  test('spin without a quaternion changing sign', async () => {
    const frames = rising(12).map((frame, k) => ({ ...frame, poses: [keyAt(k / 30, 0, (70 * k) % 360)] }));
    const { bytes } = await writeTake('a.glb', stageOf({ frames: 12, props: [propOf('ball', ball(4))] }), frames);
    const { tracks } = (await play(bytes)).animations[0];
    const values = tracks.find(({ name }) => name === 'ball.quaternion')?.values ?? [];
    const keyOf = (k: number) => new Quaternion().fromArray(values, 4 * k);
    for (let k = 1; k < 12; k++) expect(keyOf(k).dot(keyOf(k - 1))).toBeCloseTo(Math.cos((35 * Math.PI) / 180), 5);
  });
});

describe('the size budget', () => {
  const [busy, calm] = [waves(32), pool(0.25, 16)];

  test('holds for any take, and the same take gives the same bytes', async () => {
    const takes = fc.record({
      surfaces: fc.array(fc.constantFrom(waves(14, 1), pool(0.2), NOTHING), { minLength: 1, maxLength: 12 }),
      fps: fc.constantFrom(30, 7 / 3, 1e5 / 3),
      props: fc.integer({ min: 0, max: 3 }),
      keys: fc.integer({ min: 0, max: 4 }),
      perFrame: fc.integer({ min: 4000, max: 20_000 }),
    });
    await fc.assert(
      fc.asyncProperty(takes, async ({ surfaces, fps, props, keys, perFrame }) => {
        const models = Array.from({ length: props }, (_, k) => propOf(`é${k}`, ball(5)));
        const stage = stageOf({ fps, frames: surfaces.length, props: models });
        const frames = surfaces.map((surface, k) => ({
          surface,
          poses: models.flatMap((_, prop) =>
            Array.from({ length: k > 0 ? keys : 0 }, (_, i) =>
              keyAt((k - 1 + (i + 1) / keys) / fps, k / 7, 9 * k, prop),
            ),
          ),
        }));
        const maxBytes = 3000 + 5000 * props + perFrame * frames.length;
        const { bytes } = await writeTake('a.glb', stage, frames, maxBytes);
        expect(bytes.length).toBeLessThanOrEqual(maxBytes);
        expect(await complaintsAbout(bytes)).toEqual([]);
        expect(Buffer.compare((await writeTake('a.glb', stage, frames, maxBytes)).bytes, bytes)).toBe(0);
      }),
      { seed: 2, numRuns: 25, endOnFailure: true },
    );
  });

  test('holds over a thousand frames that each fill their share', async () => {
    const surface = withDroplets(NOTHING, Array(40).fill([1 / 3, 1 / 7, 1 / 9]), 1e-3);
    const { bytes } = await writeTake(
      'a.glb',
      stageOf({ fps: 29.97, frames: 1000 }),
      Array(1000).fill({ surface }),
      4.1e6,
    );
    expect(bytes.length).toBeLessThanOrEqual(4.1e6);
    expect(bytes.length).toBeGreaterThan(3.9e6);
  });

  test('calm frames leave their share to busy ones', async () => {
    const frames = [calm, calm, calm, waves(64)].map((surface) => ({ surface }));
    const { bytes } = await writeTake('a.glb', stageOf({ frames: 4 }), frames, 60_000);
    expect(bytes.length).toBeGreaterThan(54_000);
    expect(bytes.length).toBeLessThanOrEqual(60_000);
  });

  test('heavy props lose detail, with a warning, only under a budget that the user set', async () => {
    const stage = stageOf({ props: [propOf('statue', painted(24), painted(4, 90_000))] });
    const frames = Array(3).fill({ surface: busy });
    const tight = await writeTake('a.glb', stage, frames, 100_000);
    expect(tight.bytes.length).toBeLessThanOrEqual(100_000);
    expect(tight.warnings).toEqual([
      expect.stringMatching(/^a\.glb: the models take .* A budget of .* keeps them whole/),
    ]);
    expect(await complaintsAbout(tight.bytes)).toEqual([]);
    const statue = (await play(tight.bytes)).scene.children[0].children[0] as Mesh;
    expect(volumeOf(arraysOf(statue)) / volumeOf(ball(24))).toBeGreaterThan(0.95);
    expect((await writeTake('a.glb', stage, frames)).warnings).toEqual([]);
  });

  test('a textured prop keeps its texture while it loses triangles', async () => {
    const { bytes } = await writeTake('a.glb', stageOf({ props: [propOf('statue', painted(24))] }), rising(3), 60_000);
    expect(bytes.length).toBeLessThanOrEqual(60_000);
    expect(await complaintsAbout(bytes)).toEqual([]);
    expect(jsonOf(bytes).images).toHaveLength(1);
  });

  test.each([
    [61, 50_000, /^a\.glb: a size budget of 50 kB is too small for 61 frames\. Allow at least 247 kB/],
    [61, Number.NaN, /positive number/],
    [61, 0, /positive number/],
    [2e6, undefined, /4 GiB/],
  ])('%i frames in %s bytes are refused at the start', async (frames, maxBytes, message) => {
    const opening = createWriter('a.glb', stageOf({ frames }), new MemoryStorage(), { maxBytes, warn: () => {} });
    await expect(opening).rejects.toMatchObject({ code: 'bad-input', message: expect.stringMatching(message) });
  });

  test('keys that cannot fit stop the take, and do not break the budget', async () => {
    const poses = Array.from({ length: 2000 }, (_, i) => keyAt((i + 1) / 60_000, i));
    const stage = stageOf({ props: [propOf('ball', ball(4))] });
    await expect(writeTake('a.glb', stage, [{}, { poses }], 40_000)).rejects.toThrow(
      /^a\.glb: frame 1: the size budget/,
    );
  });
});
