import { readdirSync, readFileSync } from 'node:fs';
import { type Mesh, Texture, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, test } from 'vitest';
import { boundsOf, volumeOf } from '../support/mesh.ts';
import { lacksShared, shared } from '../support/needs.ts';
import { near, read } from './support.ts';

/** Every mesh of a GLB where three.js draws it, after skinning and morphing. */
async function drawnByThree(glb: Uint8Array) {
  const loader = new GLTFLoader().register(() => ({ name: 'no-images', loadTexture: async () => new Texture() }));
  const { scene } = await loader.parseAsync(new Uint8Array(glb).buffer, '');
  scene.updateMatrixWorld(true);
  return (scene.getObjectsByProperty('isMesh', true) as Mesh[]).map((mesh) => {
    const vertices = [...Array(mesh.geometry.attributes.position.count).keys()];
    const place = (vertex: number) => mesh.localToWorld(mesh.getVertexPosition(vertex, new Vector3())).toArray();
    return { positions: vertices.flatMap(place), indices: mesh.geometry.index?.array ?? vertices };
  });
}

const missing = lacksShared();

describe.skipIf(missing)('rigs made by others', () => {
  const names = missing ? ['each'] : readdirSync(shared('data', 'rigs'));

  test.each(names)('%s has the parts that three.js draws, in the same places', async (name) => {
    const glb = readFileSync(shared('data', 'rigs', name));
    const [ours, theirs] = [await read({ [name]: glb }), await drawnByThree(glb)];
    const measures = (part: (typeof theirs)[number]) => {
      const { min, max } = boundsOf(part);
      return [part.indices.length, ...min, ...max, Math.cbrt(volumeOf(part))];
    };
    expect(ours).toHaveLength(theirs.length);
    for (const part of theirs) expect(ours.map(measures)).toContainEqual(near(measures(part), 3));
  });
});
