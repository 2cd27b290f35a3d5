import type { Mesh } from 'three';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { describe, expect, test } from 'vitest';
import { MemoryStorage } from '../../src/formats/storage/storage.ts';
import { createWriter } from '../../src/formats/writers.ts';
import { trianglesOf } from '../support/mesh.ts';
import { NOTHING, pool, stageOf, waves, writeTake } from './support.ts';

describe('mesh sequences', () => {
  const two = [{ surface: pool(0.2, 2) }, { surface: NOTHING }];

  test.each([
    ['out/a.ply', 3, 'out/a_0001.ply'],
    ['a.b/a.OBJ', 20_000, 'a.b/a_00001.OBJ'],
    ['take#2/a.##.ply', 3, 'take#2/a.01.ply'],
    ['take#2/a.ply', 3, 'take#2/a_0001.ply'],
    ['%03d-a.obj', 3, '001-a.obj'],
    ['a%d.obj', 3, 'a1.obj'],
  ])('%s is numbered', async (path, frames, second) => {
    const { files, written } = await writeTake(path, stageOf({ frames }), two);
    expect([...files.keys()][1]).toBe(second);
    expect(written).toMatchObject({ files: 2, bytes: [...files.values()].reduce((sum, file) => sum + file.length, 0) });
  });

  test('three.js reads back every triangle exactly', async () => {
    const surface = waves(64);
    const corners = Buffer.from(new Float32Array([...trianglesOf(surface)].flat(2)).buffer);
    const fileOf = async (format: string) =>
      (await writeTake(`a.${format}`, stageOf(), [{ surface }])).files.get(`a_0000.${format}`) as Uint8Array;
    const ply = new PLYLoader().parse((await fileOf('ply')).slice().buffer).toNonIndexed();
    const obj = new OBJLoader().parse(new TextDecoder().decode(await fileOf('obj'))).children[0] as Mesh;
    expect(obj.name).toBe('liquid');
    for (const { attributes } of [ply, obj.geometry])
      expect(Buffer.from(attributes.position.array.buffer).equals(corners)).toBe(true);
  });

  test('the tail of an earlier, longer take is removed, and nothing else', async () => {
    const storage = new MemoryStorage();
    for (const name of ['a_0000.ply', 'a_0001.ply', 'a_0002.ply', 'a_0009.ply', 'a_0001.obj'])
      storage.files.set(name, new Uint8Array(1));
    const warnings: string[] = [];
    const writer = await createWriter('a.ply', stageOf(), storage, { warn: (message) => warnings.push(message) });
    await writer.write({ index: 0, time: 0, poses: [], surface: NOTHING });
    await writer.finish();
    expect([...storage.files.keys()]).toEqual(['a_0000.ply', 'a_0009.ply', 'a_0001.obj']);
    expect(warnings).toEqual(['a_####.ply: removed frames 1 to 2 of an earlier take.']);
  });

  test.each([
    ['a.ply', /^a\.ply: this take has no surface/],
    ['a.glb', /^a\.glb: this take has no surface and no models/],
    ['a.csv', /^a\.csv: this take has no particles/],
    ['a.fbx', /^a\.fbx: .* Use one of \.glb, \.ply, \.obj, \.csv/],
    ['glb', /^glb: the extension/],
  ])('%s is refused for a bare stage', async (path, message) => {
    const writing = writeTake(path, stageOf({ surface: undefined }), []);
    await expect(writing).rejects.toMatchObject({ code: 'bad-input', message: expect.stringMatching(message) });
  });
});
