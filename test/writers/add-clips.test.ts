import { readdirSync, readFileSync } from 'node:fs';
import { Document, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS, EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptDecoder, MeshoptEncoder } from 'meshoptimizer';
import { TorusGeometry } from 'three';
import { assert, describe, expect, test } from 'vitest';
import type { ClipFacts, RigClip } from '../../src/core/rig.ts';
import { type AddClipsOptions, addClips } from '../../src/formats/glb/edit/add-clips.ts';
import { compose } from '../../src/formats/model/matrix.ts';
import { type Draft, dataUri, toGlb, toGltf, triangle } from '../formats/gltf-files.ts';
import { type Files, near, read, refusal } from '../formats/support.ts';
import { complaintsAbout } from '../support/glb.ts';
import { lacksShared, shared } from '../support/needs.ts';

await Promise.all([MeshoptEncoder.ready, MeshoptDecoder.ready]);
const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({
  'draco3d.encoder': await draco.createEncoderModule(),
  'draco3d.decoder': await draco.createDecoderModule(),
  'meshopt.encoder': MeshoptEncoder,
  'meshopt.decoder': MeshoptDecoder,
});

const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

const FACTS: ClipFacts = {
  action: 'walk',
  loop: true,
  travel: false,
  forward: [0, 0, 1],
  origin: [0, 0, 0],
  speed: 1.5,
  turnRate: 0,
  footfalls: [{ foot: 'left', down: 0, up: 0.5 }],
};

/** Its last two rotations are given with the wrong sign. */
const clip = (name = 'walk-loop', height = 1, node = 0): RigClip => ({
  name,
  times: Float32Array.of(0, 0.5, 1),
  tracks: [
    { node, path: 'rotation', values: Float32Array.of(0, 0, 0, 1, 0, -0.6, 0, -0.8, 0, -0.8, 0, -0.6) },
    { node, path: 'translation', values: Float32Array.of(0, 0, 0, 0, height, 0, 0, 0, 2) },
  ],
  facts: FACTS,
});

function split(glb: Uint8Array) {
  const bytes = Buffer.from(glb);
  const end = 20 + bytes.readUInt32LE(12);
  return { json: JSON.parse(bytes.toString('utf8', 20, end)), binary: bytes.subarray(end + 8) };
}

async function add(input: string | Uint8Array, clips = [clip()], options: AddClipsOptions = {}, files: Files = {}) {
  const warnings: string[] = [];
  const beside = async (path: string) => Buffer.from(files[path] ?? assert.fail(`there is no ${path}`));
  const glb = await addClips(Buffer.from(input), beside, clips, { ...options, warn: (text) => warnings.push(text) });
  const { json, binary } = split(glb);
  return { glb, json, binary, warnings, names: json.animations?.map(({ name }) => name) };
}

/** Each clip's name, then the times and values of each channel, as another reader finds them. */
async function keysIn(glb: Uint8Array) {
  const animations = (await io.readBinary(glb)).getRoot().listAnimations();
  return animations.map((animation) => [
    animation.getName(),
    ...animation
      .listSamplers()
      .flatMap((sampler) => [sampler.getInput(), sampler.getOutput()].map((keys) => [...(keys?.getArray() ?? [])])),
  ]);
}

const keysOf = (name: string, height = 1) => [
  name,
  [0, 0.5, 1],
  near([0, 0, 0, 1, 0, 0.6, 0, 0.8, 0, 0.8, 0, 0.6]),
  [0, 0.5, 1],
  [0, 0, 0, 0, height, 0, 0, 0, 2],
];

const shapeOf = (glb: Uint8Array) => read({ 'a.glb': glb });

/** One triangle with bounds, which the validator accepts. */
const model = (change?: (draft: Draft) => unknown): Draft =>
  triangle((draft) => {
    Object.assign(draft.json.accessors[0], { min: [0, 0, 0], max: [1, 1, 0] });
    change?.(draft);
  });

function ownClip(draft: Draft, name: string): void {
  const input = draft.accessor('SCALAR', [0, 1], { min: [0], max: [1] });
  const samplers = [{ input, output: draft.accessor('VEC3', [1, 1, 1, 2, 2, 2]) }];
  draft.json.animations ??= [];
  draft.json.animations.push({ name, samplers, channels: [{ sampler: 0, target: { node: 0, path: 'scale' } }] });
}

/** All that the GLB had is still there, at the same index and the same offset. */
function expectUntouched(before: Uint8Array, after: Uint8Array): void {
  const [old, { json, binary }] = [split(before), split(after)];
  for (const list of ['accessors', 'bufferViews', 'animations'])
    json[list] = old.json[list] && json[list].slice(0, old.json[list].length);
  json.buffers[0].byteLength = old.json.buffers[0].byteLength;
  expect(json).toEqual(old.json);
  expect(binary.subarray(0, old.binary.length).equals(old.binary)).toBe(true);
}

test('adds linear clips with their facts, and with no flip between quaternions', async () => {
  const given = clip();
  const { glb, json, warnings } = await add(toGlb(model()), [given, clip('jump', 3)]);
  expect(await keysIn(glb)).toEqual([keysOf('walk-loop'), keysOf('jump', 3)]);
  expect(json.animations[0]).toMatchObject({
    extras: { gambol: FACTS },
    samplers: [{ interpolation: 'LINEAR' }, { interpolation: 'LINEAR' }],
    channels: [{ target: { node: 0, path: 'rotation' } }, { target: { node: 0, path: 'translation' } }],
  });
  expect([await complaintsAbout(glb), warnings, given]).toEqual([[], [], clip()]);
});

test('keeps unknown extensions, extras and clips', async () => {
  const draft = model((draft) => ownClip(draft, 'wave'));
  draft.json.extensionsUsed = ['VRMC_vrm', 'MSFT_lod'];
  draft.json.extensions = { VRMC_vrm: { title: 'Renée 🦊', thumbnail: draft.view(Uint8Array.of(1, 2, 3)) } };
  Object.assign(draft.json.nodes[0], { extensions: { MSFT_lod: { ids: [] } }, extras: [1, null] });
  draft.json.buffers = [{ name: 'all', byteLength: draft.binary.length, extras: { by: 'me' } }];
  const once = await add(toGlb(draft));
  expectUntouched(toGlb(draft), once.glb);
  expectUntouched(toGlb(draft), (await add(once.glb)).glb);
});

test('animates a file that has only nodes, and gives it a scene for its notes', async () => {
  const text = JSON.stringify({ asset: { version: '2.0' }, nodes: [{}, { children: [0] }] });
  const { glb, json } = await add(text, [clip()], { sceneExtras: { seed: 1 } });
  expect(json.scenes).toEqual([{ nodes: [1], extras: { gambol: { seed: 1 } } }]);
  expect(await complaintsAbout(glb)).toEqual([]);
  expect(await complaintsAbout((await add(glb, [], { replace: true })).glb)).toEqual([]);
});

test('puts notes on the default scene, beside its other extras', async () => {
  const scenes = [{ nodes: [0] }, { nodes: [0], extras: { mine: 1, gambol: { stale: true } } }];
  const glb = toGlb(model(({ json }) => Object.assign(json, { scene: 1, scenes })));
  const { json } = await add(glb, [clip()], { sceneExtras: { seed: 2 } });
  expect(json.scenes).toEqual([{ nodes: [0] }, { nodes: [0], extras: { mine: 1, gambol: { seed: 2 } } }]);
});

test.each([2, -2])('splits the matrix of an animated node that scales x by %d, and no other', async (x) => {
  const matrix = Array.from(compose([1, 2, 3], [0.6, 0, 0, 0.8], [x, 3, 4]));
  const nodes = [{ mesh: 0, matrix, children: [1] }, { matrix }];
  const { glb, json } = await add(toGlb(model((draft) => Object.assign(draft.json, { nodes }))));
  const parts = { translation: [1, 2, 3], rotation: near([0.6, 0, 0, 0.8]), scale: near([x, 3, 4]) };
  expect(json.nodes).toEqual([{ mesh: 0, children: [1], ...parts }, { matrix: near(matrix, 12) }]);
  expect(await complaintsAbout(glb)).toEqual([]);
});

test.each([
  [{ ...clip(), tracks: [] }, 'has no keys'],
  [{ ...clip(), times: Float32Array.of(0, 1, 1) }, 'do not rise'],
  [clip('walk', NaN), 'lacks a finite translation'],
  [clip('walk', 1, 5), 'nodes[5]'],
])('refuses a clip that would make an invalid file (%#)', async (faulty, message) => {
  await expect(add(toGlb(model()), [faulty])).rejects.toThrow(message);
});

describe('a name that is in use', () => {
  test('is taken from a clip of ours, in its place, and no bytes pile up', async () => {
    const first = await add(toGlb(model((draft) => ownClip(draft, 'wave'))), [clip(), clip('jump', 3)]);
    const second = await add(first.glb, [clip('walk-loop', 5)]);
    expect((await keysIn(second.glb)).slice(1)).toEqual([keysOf('walk-loop', 5), keysOf('jump', 3)]);
    expect((await keysIn(second.glb))[0]).toEqual((await keysIn(first.glb))[0]);
    expect(second.binary.length).toBe(first.binary.length);
    expect([await complaintsAbout(second.glb), second.warnings]).toEqual([[], []]);
    expect((await add(second.glb, [clip(), clip('jump', 3)])).glb).toEqual(first.glb);
  });

  test("is left to the user's own clip, and ours is found again under its new name", async () => {
    const theirs = ['walk-loop', 'walk-gambol-loop', 'jump'];
    const before = toGlb(model((draft) => theirs.map((name) => ownClip(draft, name))));
    const once = await add(before, [clip(), clip('jump')]);
    expect(once.names).toEqual([...theirs, 'walk-gambol-2-loop', 'jump-gambol']);
    expect(once.warnings[1]).toBe('already has a clip named "jump", so the new one is "jump-gambol".');
    expectUntouched(before, once.glb);
    expect((await add(once.glb, [clip(), clip('jump')])).glb).toEqual(once.glb);
  });
});

describe('replace', () => {
  test('leaves no trace of the clips at the end of a file', async () => {
    const { glb } = await add(toGlb(model((draft) => ownClip(draft, 'walk-loop'))));
    const replaced = await add(glb, [clip()], { replace: true });
    expect(split(replaced.glb)).toEqual(split((await add(toGlb(model()))).glb));
  });

  test('spares an accessor that a mesh shares with a clip', async () => {
    const draft = model((draft) => ownClip(draft, 'wave'));
    draft.json.animations[0].samplers[0].output = 0;
    draft.json.accessors.pop();
    const { glb } = await add(toGlb(draft), [clip()], { replace: true });
    expect(await shapeOf(glb)).toEqual(await shapeOf(toGlb(draft)));
    expect(await keysIn(glb)).toEqual([keysOf('walk-loop')]);
  });
});

describe('a .gltf', () => {
  test('has its buffers and images embedded, from side files and data URIs', async () => {
    const { json, binary } = model();
    json.bufferViews[0].buffer = 1;
    json.buffers = [
      { byteLength: 3, uri: dataUri(Uint8Array.of(7, 8, 9)) },
      { byteLength: binary.length, uri: 'data/my%20mesh.bin' },
    ];
    json.bufferViews.push({ buffer: 0, byteOffset: 1, byteLength: 2 });
    json.images = [{ name: 'fur', uri: 'fur.png' }, { uri: dataUri(PIXEL) }, { uri: 'fur.png' }];
    const out = await add(JSON.stringify(json), [clip()], {}, { 'data/my mesh.bin': binary, 'fur.png': PIXEL });
    const viewed = ({ byteOffset, byteLength }) => out.binary.subarray(byteOffset, byteOffset + byteLength);
    const png = (bufferView: number) => ({ mimeType: 'image/png', bufferView });
    expect(out.json.images).toEqual([{ name: 'fur', ...png(2) }, png(3), png(2)]);
    expect(out.json.bufferViews.slice(0, 4).map(viewed)).toEqual([binary, Buffer.of(8, 9), PIXEL, PIXEL]);
    expect([await complaintsAbout(out.glb), out.warnings]).toEqual([[], []]);
    expect((await add(out.glb)).glb).toEqual(out.glb);
  });

  test('keeps the URI of an image that is missing or is no image', async () => {
    const images = [{ uri: 'lost.png' }, { uri: 'notes.txt', mimeType: 'image/png' }];
    const text = toGltf(model(({ json }) => Object.assign(json, { images })));
    const { json, warnings } = await add(text, [clip()], {}, { 'notes.txt': 'private' });
    expect(json.images).toEqual(images);
    expect(warnings).toEqual([expect.stringContaining('"lost.png"'), expect.stringContaining('"notes.txt"')]);
  });

  test.each([{}, { 'a.bin': 'short' }])(
    'is refused as the reader refuses it, with the side files %j',
    async (files) => {
      const text = toGltf(model(), 'a.bin');
      const message = await refusal(() => add(text, [clip()], {}, files));
      expect(`a.gltf: ${message}`).toBe(await refusal(() => read({ 'a.gltf': text, ...files })));
    },
  );
});

function packedTorus(extension: typeof EXTMeshoptCompression | typeof KHRDracoMeshCompression): Document {
  const torus = new TorusGeometry(2, 0.5, 8, 16);
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, values) => document.createAccessor().setType(type).setArray(values).setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', torus.attributes.position.array))
    .setIndices(accessor('SCALAR', torus.index?.array));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  document.createExtension(extension).setRequired(true);
  return document;
}

describe.each([
  ['Draco', KHRDracoMeshCompression],
  ['meshopt', EXTMeshoptCompression],
])('compressed with %s', (_, extension) => {
  test('a GLB keeps its packed bytes', async () => {
    const before = await io.writeBinary(packedTorus(extension));
    const { glb } = await add((await add(before)).glb);
    expectUntouched(before, glb);
    expect(await keysIn(glb)).toEqual([keysOf('walk-loop')]);
    expect(await complaintsAbout(glb)).toEqual(await complaintsAbout(before));
  });

  test('a .gltf keeps its mesh, with its buffers in reverse and behind another', async () => {
    const before = await io.writeBinary(packedTorus(extension));
    const { json, resources } = await io.writeJSON(packedTorus(extension));
    const count = json.buffers?.length ?? 0;
    json.buffers = [{ byteLength: 5, uri: dataUri(new Uint8Array(5)) }, ...(json.buffers ?? []).reverse()];
    const text = JSON.stringify(json, (key, value) => (key === 'buffer' ? count - value : value));
    const { glb } = await add(text, [clip()], {}, resources);
    expect(await shapeOf(glb)).toEqual(await shapeOf(before));
    expect(await keysIn(glb)).toEqual([keysOf('walk-loop')]);
    expect(await complaintsAbout(glb)).toEqual(await complaintsAbout(before));
  });
});

describe.skipIf(lacksShared())('real characters', () => {
  test('keep all that they had, and gain no complaint', async () => {
    for (const name of readdirSync(shared('data', 'rigs')).filter((name) => name.endsWith('.glb'))) {
      const before = readFileSync(shared('data', 'rigs', name));
      const clips = [clip('walk-loop', 1, split(before).json.skins[0].joints[0])];
      const complaints = await complaintsAbout(before);
      const added = await add(before, clips);
      expectUntouched(before, added.glb);
      expect(await complaintsAbout(added.glb), name).toEqual(complaints);

      const replaced = await add(added.glb, clips, { replace: true });
      expect(await keysIn(replaced.glb)).toEqual([keysOf('walk-loop')]);
      expect(await shapeOf(replaced.glb)).toEqual(await shapeOf(before));
      expect(complaints, name).toEqual(expect.arrayContaining(await complaintsAbout(replaced.glb)));
    }
  });
});
