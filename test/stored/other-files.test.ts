// The samples of the first release that no command is given directly.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, test } from 'vitest';
import { ParticlePlayer } from '../../src/player/index.ts';
import { fitnessFile } from '../../src/worlds/creature/schema.ts';
import { root } from '../support/needs.ts';

const read = (name: string): Buffer => readFileSync(join(root, 'test/stored/version-1', name));

test('a fitness file is read', () => {
  expect(fitnessFile.parse(JSON.parse(`${read('fitness.json')}`)).weights).toEqual({
    upright: 10,
    distance: 1,
    veer: -1,
  });
});

test('a GLB of particles in the compact form plays', async () => {
  const gltf = await new GLTFLoader().parseAsync(new Uint8Array(read('particles.glb')).buffer, '');
  const player = await ParticlePlayer.attach(gltf);
  const xAt = (time: number): number => {
    player.setTime(time);
    gltf.scene.updateMatrixWorld();
    const { geometry, matrixWorld } = player.points;
    return new Vector3().fromBufferAttribute(geometry.attributes.position, 0).applyMatrix4(matrixWorld).x;
  };
  expect([player.duration, player.points.geometry.attributes.position.count]).toEqual([1, 841]);
  expect(xAt(0.5) - xAt(0)).toBeCloseTo(1, 2);
});
