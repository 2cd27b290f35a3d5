import { type Mesh, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import type { Deformable, Deformation } from '../../src/core/take.ts';
import { boxMesh } from '../../src/geometry/solids.ts';
import { bake } from '../../src/index.node.ts';
import { complaintsAbout, jsonOf } from '../support/glb.ts';
import { clothTake, type Relief, ridge, ripples } from './cloth-takes.ts';
import { play, propOf, writeTake } from './support.ts';

/** For each frame as three.js plays it: its worst vertex, and the mean error of its normals in radians. */
async function errorsOf(glb: Uint8Array, frames: { deformation: Deformation }[]) {
  const { scene, seek } = await play(glb);
  const mesh = scene.getObjectByName('cloth') as Mesh;
  const { attributes, morphAttributes } = mesh.geometry;
  return frames.map(({ deformation }, frame) => {
    seek(frame / 30);
    let [position, normal, pinned] = [0, 0, 0];
    for (let vertex = 0; vertex < attributes.position.count; vertex++) {
      const wanted = new Vector3().fromArray(deformation.positions, 3 * vertex);
      const miss = mesh.getVertexPosition(vertex, new Vector3()).distanceTo(wanted);
      position = Math.max(position, miss);
      if (wanted.x === 0) pinned = Math.max(pinned, miss);
      const shown = new Vector3().fromBufferAttribute(attributes.normal, vertex);
      for (const [k, weight] of (mesh.morphTargetInfluences ?? []).entries())
        shown.addScaledVector(new Vector3().fromBufferAttribute(morphAttributes.normal?.[k] as never, vertex), weight);
      normal += shown.angleTo(new Vector3().fromArray(deformation.normals, 3 * vertex)) / attributes.position.count;
    }
    return { position, normal, pinned };
  });
}

const targetsOf = (glb: Uint8Array): number => jsonOf(glb).meshes.at(-1).primitives[0].targets?.length ?? 0;

describe('a deforming mesh in a GLB', () => {
  test('plays back within a millimetre, with frame 0 and the pins exact, in few targets', async () => {
    const { stage, frames } = clothTake(ripples, 61);
    const { bytes, warnings } = await writeTake('a.glb', stage, frames);
    expect([await complaintsAbout(bytes), warnings]).toEqual([[], []]);
    expect(targetsOf(bytes)).toBeLessThan(14);
    const errors = await errorsOf(bytes, frames);
    expect(errors[0].position).toBeLessThan(1e-6);
    for (const { position, normal, pinned } of errors) {
      expect(position).toBeLessThan(1.01e-3);
      expect(normal).toBeLessThan(0.04);
      expect(pinned).toBe(0);
    }
    const { materials, meshes } = jsonOf(bytes);
    expect(materials[0].doubleSided).toBe(true);
    expect(meshes[0].primitives[0].attributes).toHaveProperty('TEXCOORD_0');
  });

  test('loops only if the take is whole', async () => {
    const { stage, frames } = clothTake(ripples, 31);
    const [clip] = (await play((await writeTake('a.glb', stage, frames)).bytes)).animations;
    const [track] = clip.tracks;
    const size = track.getValueSize();
    expect([clip.name, clip.duration]).toEqual(['take-loop', 1]);
    expect([Math.min(...track.values), Math.max(...track.values)]).toEqual([0, 1]);
    expect(track.values.slice(-size)).toEqual(track.values.slice(0, size));
    expect(jsonOf((await writeTake('a.glb', stage, frames.slice(0, 9))).bytes).animations[0].name).toBe('take');
  });

  test('a long take stays accurate between the frames that the shapes were drawn from', async () => {
    const { stage, frames } = clothTake(ridge, 500, {}, [8, 4]);
    const { bytes } = await writeTake('a.glb', stage, frames);
    for (const { position } of await errorsOf(bytes, frames)) expect(position).toBeLessThan(1.05e-3);
  });

  test('keeps to a budget, and says what that costs', async () => {
    const { stage, frames } = clothTake(ridge, 40);
    const { bytes, warnings } = await writeTake('a.glb', stage, frames, 40_000);
    expect(bytes.length).toBeLessThanOrEqual(40_000);
    const worst = Math.max(...(await errorsOf(bytes, frames)).map(({ position }) => position));
    expect(warnings).toEqual([expect.stringContaining(`up to ${Number((1000 * worst).toPrecision(2))} mm`)]);
    await expect(writeTake('a.glb', stage, frames, 9000)).rejects.toThrow(/too small.*Allow at least/);
  });

  test('when room is short, gives up normals before positions', async () => {
    const churn: Relief = (u, v, share) => 0.02 * u * Math.sin(9e3 * share * (u + 0.37 * v * v));
    const { stage, frames } = clothTake(churn, 76, {}, [32, 26]);
    const { bytes, warnings } = await writeTake(
      'a.glb',
      { ...stage, props: [propOf('table', boxMesh([1, 4, 1]))] },
      frames,
    );
    expect([await complaintsAbout(bytes), warnings, targetsOf(bytes)]).toEqual([[], [], 76]);
    expect(bytes.length).toBeLessThan(1.5e6);
    const { targets } = jsonOf(bytes).meshes.at(-1).primitives[0];
    expect(new Set(targets.map(({ NORMAL }) => NORMAL)).size).toBeLessThan(60);
  });

  test.each([1, 5])('%i frames with no motion make a clip and no targets', async (count) => {
    const { stage, frames } = clothTake(() => 0, count);
    const { bytes } = await writeTake('a.glb', stage, frames);
    expect([await complaintsAbout(bytes), targetsOf(bytes)]).toEqual([[], 0]);
    expect((await play(bytes)).animations[0].duration).toBeCloseTo((count - 1) / 30, 6);
  });

  test('has a primitive for each part, and props that move', async () => {
    const { stage, frames, part } = clothTake(ripples, 11, { props: [propOf('cloth', boxMesh([0.1, 0.1, 0.1]))] });
    const deformable: Deformable = { name: 'cloth', parts: [part, part], loops: false };
    const twice = (values: Float32Array) => Float32Array.of(...values, ...values);
    const doubled = frames.map(({ deformation: { positions, normals } }, frame) => ({
      deformation: { positions: twice(positions), normals: twice(normals) },
      poses: [{ prop: 0, time: frame / 30, position: [frame, 0, 0], rotation: [0, 0, 0, 1] } as never],
    }));
    const { bytes } = await writeTake('a.glb', { ...stage, deformable }, doubled);
    expect(await complaintsAbout(bytes)).toEqual([]);
    const { scene, seek } = await play(bytes);
    seek(7 / 30);
    expect(scene.getObjectByName('prop_cloth')?.position.x).toBeCloseTo(7, 4);
    const second = scene.getObjectByName('cloth')?.children[1] as Mesh;
    expect(second.getVertexPosition(50, new Vector3()).z).toBeCloseTo(frames[7].deformation.positions[152], 2);
  });

  test('refuses a vertex that is not finite', async () => {
    const { stage, frames } = clothTake(ripples, 3);
    frames[2].deformation.positions[7] = Number.NaN;
    await expect(writeTake('a.glb', stage, frames)).rejects.toThrow(/frame 2: a coordinate is NaN/);
  });
});

test('a deforming mesh as OBJ and PLY sequences', async () => {
  const { stage, frames, part } = clothTake(ripples, 3);
  const obj = new TextDecoder().decode((await writeTake('a.obj', stage, frames)).files.get('a_0001.obj'));
  const numbers = (tag: string) =>
    obj.split('\n').flatMap((line) => (line.startsWith(`${tag} `) ? line.split(' ').slice(1).map(Number) : []));
  expect(Float32Array.from(numbers('v')).map((value) => value + 0)).toEqual(
    frames[1].deformation.positions.map((value) => value + 0),
  );
  expect(numbers('vt').slice(0, 4)).toEqual([0, 1, 0.0625, 1]);
  expect(obj).toContain('f 1/1 18/18 2/2\n');
  const ply = (await writeTake('a.ply', stage, frames)).files.get('a_0002.ply') as Uint8Array;
  const start = ply.length - (13 * part.indices.length) / 3 - part.positions.byteLength;
  expect(new Float32Array(ply.slice(start, start + part.positions.byteLength).buffer)).toEqual(
    frames[2].deformation.positions,
  );
});

test('a flag that whips in the wind is under 1.5 MB, and no edge of it is played stretched', async () => {
  const sheet = { size: [1.5, 1], segments: [36, 24] };
  const flag = { version: 1, kind: 'cloth', duration: 3, sheet, pins: 'left', wind: [6, 0, -2], loop: true };
  const glb = (await bake(flag, { outputs: ['a.glb'], inMemory: true, threads: 1 })).files.get('a.glb');
  expect(glb.length).toBeLessThan(1.5e6);
  const { scene, seek } = await play(glb);
  const mesh = scene.getObjectByName('cloth');
  for (let frame = 0; frame < 90; frame += 3) {
    seek(frame / 30);
    const places = Array.from({ length: 37 * 25 }, (_, vertex) => mesh.getVertexPosition(vertex, new Vector3()));
    const lengths = places.slice(37).map((place, above) => place.distanceTo(places[above]));
    expect(Math.max(...lengths) * 24).toBeLessThan(1.1);
  }
});
