import { Document, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS, EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import fc from 'fast-check';
import { MeshoptEncoder } from 'meshoptimizer';
import { TorusGeometry } from 'three';
import { describe, expect, test } from 'vitest';
import { boundsOf, volumeOf } from '../support/mesh.ts';
import { expectSoundOrRefused, near, read, refusal, SEEDED } from './support.ts';

const torus = new TorusGeometry(2, 0.5, 8, 16);
const plain = { positions: torus.attributes.position.array, indices: torus.index?.array as Uint16Array };

await MeshoptEncoder.ready;
const io = new NodeIO()
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder });

async function packedTorus(extension: typeof EXTMeshoptCompression | typeof KHRDracoMeshCompression) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, values) => document.createAccessor().setType(type).setArray(values.slice()).setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', plain.positions))
    .setAttribute('NORMAL', accessor('VEC3', torus.attributes.normal.array))
    .setAttribute('TEXCOORD_0', accessor('VEC2', torus.attributes.uv.array))
    .setIndices(accessor('SCALAR', plain.indices));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  document.createExtension(extension).setRequired(true);
  return Buffer.from(await io.writeBinary(document));
}

describe.each([
  ['Draco', await packedTorus(KHRDracoMeshCompression)],
  ['meshopt', await packedTorus(EXTMeshoptCompression)],
])('a GLB compressed with %s', (method, glb) => {
  const binaryStart = 28 + glb.readUInt32LE(12);

  test('gives the mesh back', async () => {
    const [part] = await read({ 'a.glb': glb });
    expect(part.indices).toHaveLength(plain.indices.length);
    expect(volumeOf(part)).toBeCloseTo(volumeOf(plain), 2);
    expect(boundsOf(part).max).toEqual(near([2.5, 2.5, 0.5], 2));
    expect(part.normals).toHaveLength(part.positions.length);
    expect(part.uvs).toHaveLength((2 * part.positions.length) / 3);
  });

  test('is refused if its data is lost, and the next file is still read', async () => {
    expect(await refusal(() => read({ 'a.glb': Buffer.from(glb).fill(0, binaryStart) }))).toMatch(
      new RegExp(`^a\\.glb: \\w+\\[\\d\\].*: its ${method} data cannot be unpacked`),
    );
    expect(await read({ 'a.glb': glb })).toHaveLength(1);
  });

  test('with a wrong byte is sound or refused', async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: binaryStart, max: glb.length - 1 }), fc.nat(255), (at, byte) =>
        expectSoundOrRefused({ 'a.glb': Buffer.from(glb).fill(byte, at, at + 1) }),
      ),
      SEEDED,
    );
  });
});
