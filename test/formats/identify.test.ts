import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { toGlb, triangle } from './gltf-files.ts';
import { PNG, read, refusal } from './support.ts';

const binaryStl = Buffer.alloc(84 + 50, 'solid');
binaryStl.writeUInt32LE(1, 80);

test.each<[string, string | Uint8Array, string]>([
  ['a.glb', '', 'is empty'],
  ['a.obj', '\uFEFF \r\n', 'is empty'],
  ['a.glb', 'version https://git-lfs.github.com/spec/v1\noid sha256:0\n', 'is a Git LFS pointer'],
  ['a.glb', '\n<!DOCTYPE html><html>', 'is a web page'],
  ['a.glb', 'PK\x03\x04\x14\0', 'is a compressed archive'],
  ['a.obj', gzipSync('v 0 0 0'), 'is a compressed archive'],
  ['a.fbx', 'Kaydara FBX Binary  \0\x1a\0', 'is an FBX file. Gambol reads GLB, glTF and OBJ'],
  ['a.stl', 'solid a\nfacet normal 0 0 1', 'is an STL file'],
  ['b.stl', binaryStl, 'is an STL file'],
  ['a.ply', 'ply\r\nformat ascii 1.0', 'is a PLY file'],
  ['a.blend', 'BLENDER-v402', 'is a Blender file'],
  ['a.usda', '#usda 1.0', 'is a USD file'],
  ['a.dae', '<?xml version="1.0"?>\n<COLLADA>', 'is a COLLADA file'],
  ['a.json', '{ "version": 1 }', 'is JSON, but not glTF'],
  ['a.glb', new Uint8Array(100), 'does not begin as a .glb file does'],
  ['a.png', PNG, 'is not a model that can be read'],
])('case %#, %s, is named for what it is', async (name, contents, message) => {
  expect(await refusal(() => read({ [name]: contents }))).toContain(`${name}: ${message}`);
});

test('the content decides the reader, whatever the extension', async () => {
  const [fromObj] = await read({ 'a.glb': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3' });
  const [fromGlb] = await read({ 'a.obj': toGlb(triangle()) });
  expect(fromGlb.positions).toEqual(fromObj.positions);
});
