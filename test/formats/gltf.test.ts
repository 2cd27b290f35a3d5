import fc from 'fast-check';
import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { cross, dot, subtract } from '../../src/core/vector.ts';
import { readModel } from '../../src/formats/model/index.ts';
import { applyOverride } from '../../src/formats/scene-json.ts';
import { trianglesOf, vertexOf } from '../support/mesh.ts';
import { CORNERS, type Draft, dataUri, toGlb, toGltf, triangle } from './gltf-files.ts';
import { expectSoundOrRefused, JPEG, near, PNG, read, refusal, SAVED_AS, SEEDED } from './support.ts';

type Change = (draft: Draft) => unknown;

const readChanged = (change: Change) => read({ 'a.glb': toGlb(triangle(change)) });
const positionsOf = async (change: Change) => (await readChanged(change)).map(({ positions }) => [...positions]);
/** A change that sets fields, each written as `path=value`. */
const set =
  (...assignments: string[]): Change =>
  (draft) => {
    for (const assignment of assignments) draft.json = applyOverride(draft.json, assignment);
  };
const shifted = (x: number) => CORNERS.map((value, at) => (at % 3 === 0 ? value + x : value));

/** Joint 0 stays where it was bound, and joint 1 has moved 4 along X. The mesh's own node is far away. */
function rig(draft: Draft): void {
  const binds = [new Matrix4().makeTranslation(0, -2, 0), new Matrix4().makeTranslation(0, -3, 0)];
  const inverseBindMatrices = draft.accessor(
    'MAT4',
    binds.flatMap(({ elements }) => elements),
  );
  draft.json.skins = [{ joints: [1, 2], inverseBindMatrices }];
  draft.json.scenes[0].nodes = [0, 1];
  draft.json.nodes = [
    { mesh: 0, skin: 0, translation: [0, 0, 100] },
    { translation: [0, 2, 0], children: [2] },
    { translation: [4, 1, 0] },
  ];
  Object.assign(draft.primitive.attributes, {
    JOINTS_0: draft.accessor('VEC4', Uint8Array.of(0, 9, 9, 9, 1, 0, 0, 0, 0, 1, 0, 0)),
    WEIGHTS_0: draft.accessor('VEC4', [1, 0, 0, 0, 1, 0, 0, 0, 0.375, 0.125, 0, 0]),
  });
}

describe('the container', () => {
  const draft = triangle();
  const glb = toGlb(draft);

  test.each([
    ['a GLB', { 'a.glb': glb }],
    ['a GLB with bytes after its end', { 'a.glb': Buffer.concat([glb, Buffer.from('\r\n')]) }],
    ['a GLB whose JSON is padded with zeros', { 'a.glb': toGlb(triangle(set('extras=abc')), 0) }],
    ['a data URI', { 'a.gltf': toGltf(draft) }],
    ['comments', { 'a.gltf': `// Edited\n${toGltf(draft)}` }],
    ['a buffer in a folder', { 'set/a.gltf': toGltf(draft, 'data\\a.bin'), 'set/data/a.bin': draft.binary }],
    ['an escaped name', { 'a.gltf': toGltf(draft, 'caf%C3%A9%20a.bin'), 'café a.bin': draft.binary }],
    ['a name that was not escaped', { 'a.gltf': toGltf(draft, '100% a.bin'), '100% a.bin': draft.binary }],
    ["a path on the author's disk", { 'a.gltf': toGltf(draft, 'file:///C:/art/a.bin'), 'a.bin': draft.binary }],
  ])('may be or have %s', async (_, files) => {
    expect(await read(files)).toEqual([{ positions: Float32Array.from(CORNERS), indices: Uint32Array.of(0, 1, 2) }]);
  });

  test.each(SAVED_AS)('may be saved as %s', async (_, save) => {
    const named = triangle(set('materials=[{"name":"Grès"}]', 'meshes[0].primitives[0].material=0'));
    const [part] = await read({ 'a.gltf': save(toGltf(named)) });
    expect([[...part.positions], part.material?.name]).toEqual([CORNERS, 'Grès']);
  });

  test('may start at any offset in memory', async () => {
    const [part] = await readModel('a.glb', Uint8Array.of(0, ...glb).subarray(1), () => Promise.reject());
    expect([...part.positions]).toEqual(CORNERS);
  });

  test.each([
    [{ 'a.gltf': toGltf(draft, 'gone.bin') }, 'buffers[0]: "gone.bin" cannot be read. Put it beside the model'],
    [{ 'a.gltf': toGltf(draft, 'https://models.invalid/a.bin') }, 'buffers[0]: "a.bin" is on the web'],
    [{ 'a.gltf': toGltf(draft, 'data:;base64,!') }, 'buffers[0]: its data is missing or is not base64'],
    [{ 'a.gltf': toGltf(draft, 'a.bin'), 'a.bin': 'version https://git-lfs.github' }, 'buffers[0]: is a Git LFS'],
    [
      { 'a.gltf': toGltf(draft, 'a.bin'), 'a.bin': 'short' },
      'bufferViews[0]: needs 36 bytes of buffers[0], which has 5',
    ],
    [{ 'a.gltf': '{\n  "asset": {\n' }, 'line 3, column 1: the file ends too soon'],
    [{ 'a.gltf': '{ "asset": { "version": "1.0" }, "nodes": {} }' }, 'is glTF version 1.0'],
    [{ 'a.glb': Buffer.from(glb).fill(1, 4, 5) }, 'is glTF version 1,'],
    [{ 'a.glb': Buffer.from(glb).fill(255, 12, 16) }, 'byte 12: a chunk runs past the end'],
  ])('fault %# is refused with its place', async (files, message) => {
    expect(await refusal(() => read(files))).toContain(`${Object.keys(files)[0]}: ${message}`);
  });

  test('that is cut short anywhere says so', async () => {
    for (let end = 4; end < glb.length; end++)
      expect(await refusal(() => read({ 'a.glb': glb.subarray(0, end) }))).toMatch(/^a\.glb: is cut short/);
  });
});

describe('nodes', () => {
  test('compose as in three.js, shear and mirroring included, and a face stays on the side of its normal', async () => {
    const three = (part: fc.Arbitrary<number>) => fc.tuple(part, part, part);
    const step = three(fc.integer({ min: -3, max: 3 }));
    const placement = fc.tuple(step, step, three(fc.constantFrom(-2, -1, 0.5, 1, 2)), fc.boolean());
    await fc.assert(
      fc.asyncProperty(fc.array(placement, { minLength: 1, maxLength: 3 }), async (chain) => {
        const world = new Matrix4();
        const nodes = chain.map(([translation, angles, scale, asMatrix], index) => {
          const turn = new Quaternion().setFromEuler(new Euler(...angles));
          const local = new Matrix4().compose(new Vector3(...translation), turn, new Vector3(...scale));
          world.multiply(local);
          const fields = asMatrix ? { matrix: local.elements } : { translation, rotation: turn.toArray(), scale };
          return { ...fields, children: [index + 1] };
        });
        const [part] = await readChanged((draft) => {
          draft.json.nodes = [...nodes, { mesh: 0 }];
          draft.primitive.attributes.NORMAL = draft.accessor('VEC3', [0, 0, 1, 0, 0, 1, 0, 0, 1]);
        });
        const expected = [0, 3, 6].flatMap((at) => new Vector3().fromArray(CORNERS, at).applyMatrix4(world).toArray());
        expect([...part.positions]).toEqual(near(expected, 4));
        const [[a, b, c]] = trianglesOf(part);
        const face = new Vector3(...cross(subtract(b, a), subtract(c, a))).normalize().toArray();
        expect(dot(face, vertexOf(part.normals ?? [], 0))).toBeCloseTo(1, 4);
      }),
      SEEDED,
    );
  });

  const second = 'nodes[1]={"mesh":0,"translation":[5,0,0]}';
  const both = [second, 'scenes[0].nodes=[0,1]'];
  test.each([
    ['that share a mesh each give a part', both, [0, 5]],
    ['outside the default scene are left out', [second, 'scenes[1].nodes=[1]', 'scene=1'], [5]],
    ['are all shown if there is no scene', [second, 'scenes=[]'], [0, 5]],
    ['may be absent', ['nodes=[]', 'scenes=[]'], [0]],
    ['scaled to nothing are left out', [...both, 'nodes[0].scale=[0,0,0]'], [5]],
    ['that are invisible are left out', [...both, 'nodes[0].extensions.KHR_node_visibility.visible=false'], [5]],
  ])('%s', async (_, assignments, offsets) => {
    expect(await positionsOf(set(...assignments))).toEqual(offsets.map(shifted));
  });

  test("place their instances inside the node's own frame", async () => {
    const positions = await positionsOf((draft) => {
      const attributes = { TRANSLATION: draft.accessor('VEC3', [1, 0, 0, 2, 0, 0]) };
      Object.assign(draft.json.nodes[0], { scale: [1, 1, 3], translation: [10, 0, 0] });
      draft.json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes } };
    });
    expect(positions).toEqual([11, 12].map(shifted));
  });

  test('with a skin follow their joints, by weights that need not sum to 1', async () => {
    expect(await positionsOf(rig)).toEqual([[0, 0, 0, 5, 0, 0, 1, 1, 0]]);
  });

  test("take their own morph weights before the mesh's", async () => {
    const positions = await positionsOf((draft) => {
      draft.primitive.targets = [{ POSITION: draft.accessor('VEC3', [4, 0, 0, 4, 0, 0, 4, 0, 0]) }];
      set('meshes[0].weights=[0.25]', 'nodes[1]={"mesh":0,"weights":[0.5]}', 'scenes[0].nodes=[0,1]')(draft);
    });
    expect(positions).toEqual([1, 2].map(shifted));
  });
});

describe('accessors', () => {
  test('may be interleaved and normalised', async () => {
    const stored = Int16Array.of(7, 0, 0, 0, 7, 32767, 0, 0, 7, 0, -32768, 0);
    const positions = await positionsOf((draft) => {
      draft.primitive.attributes.POSITION = draft.accessor('VEC3', stored, {
        count: 3,
        byteOffset: 2,
        normalized: true,
      });
      draft.json.bufferViews[1].byteStride = 8;
    });
    expect(positions).toEqual([[0, 0, 0, 1, 0, 0, 0, -1, 0]]);
  });

  test('may be sparse', async () => {
    const positions = await positionsOf((draft) => {
      const indices = { bufferView: draft.view(Uint8Array.of(2)), componentType: 5121 };
      const values = { bufferView: draft.view(Float32Array.of(7, 8, 9)) };
      draft.json.accessors[0].sparse = { count: 1, indices, values };
    });
    expect(positions).toEqual([[0, 0, 0, 1, 0, 0, 7, 8, 9]]);
  });

  test.each([
    ['a list', 4, [0, 1, 2]],
    ['a strip', 5, [0, 1, 2, 1, 3, 2]],
    ['a fan', 6, [0, 1, 2, 0, 2, 3]],
  ])('may give triangles as %s', async (_, mode, indices) => {
    const [part] = await readChanged((draft) => {
      draft.primitive.attributes.POSITION = draft.accessor('VEC3', [...CORNERS, 1, 1, 0]);
      Object.assign(draft.primitive, { mode, indices: draft.accessor('SCALAR', Uint16Array.of(0, 1, 2, 3)) });
    });
    expect([...part.indices]).toEqual(indices);
  });
});

describe('a material', () => {
  const painted = (material: unknown, image: (draft: Draft) => object = () => ({})) =>
    toGlb(
      triangle((draft) => {
        Object.assign(draft.json, { materials: [material], textures: [{ source: 0 }], images: [image(draft)] });
        draft.primitive.material = 0;
        draft.primitive.attributes.TEXCOORD_1 = draft.accessor('VEC2', [0, 0, 1, 0, 0, 1]);
      }),
    );
  const textured = (use = {}) => ({ pbrMetallicRoughness: { baseColorTexture: { index: 0, texCoord: 1, ...use } } });

  test('is see-through only if it blends', async () => {
    const pbrMetallicRoughness = { baseColorFactor: [1, 0.5, 0, 0.25], roughnessFactor: 0.5, metallicFactor: 0.75 };
    for (const [alphaMode, alpha] of Object.entries({ BLEND: 0.25, OPAQUE: 1 })) {
      const [{ material }] = await read({ 'a.glb': painted({ name: 'A', alphaMode, pbrMetallicRoughness }) });
      expect(material).toEqual({ name: 'A', color: [1, 0.5, 0, alpha], roughness: 0.5, metallic: 0.75 });
    }
  });

  test.each<[string, (draft: Draft) => object, string | undefined]>([
    ['in the GLB', (draft) => ({ bufferView: draft.view(PNG) }), 'image/png'],
    ['in a data URI', () => ({ uri: dataUri(PNG) }), 'image/png'],
    ['in a file', () => ({ uri: 'a%20b.jpg' }), 'image/jpeg'],
    ['missing', () => ({ uri: 'gone.png' }), undefined],
    ['out of range', () => ({ bufferView: 99 }), undefined],
  ])('may have an image that is %s', async (_, image, mimeType) => {
    const [part] = await read({ 'a.glb': painted(textured(), image), 'a b.jpg': JPEG });
    expect([part.material?.texture?.mimeType, part.uvs]).toEqual([mimeType, Float32Array.of(0, 0, 1, 0, 0, 1)]);
  });

  test('has its texture transform applied to the coordinates', async () => {
    const KHR_texture_transform = { offset: [0.5, 0.25], rotation: Math.PI / 2, scale: [2, 3] };
    const [{ uvs = [] }] = await read({ 'a.glb': painted(textured({ extensions: { KHR_texture_transform } })) });
    expect([...uvs]).toEqual(near([0.5, 0.25, 0.5, -1.75, 3.5, 0.25]));
  });

  test('that is malformed costs only the look', async () => {
    const [part] = await read({ 'a.glb': painted({ pbrMetallicRoughness: { baseColorFactor: 'red' } }) });
    expect([[...part.positions], part.material]).toEqual([CORNERS, undefined]);
  });

  test('may require extensions that leave the shape alone', async () => {
    const required = 'extensionsRequired=["KHR_materials_unlit","KHR_texture_basisu","KHR_lights_punctual"]';
    expect(await positionsOf(set(required))).toEqual([CORNERS]);
  });
});

describe('a damaged description', () => {
  test.each<[string, Change]>([
    ['nodes[0].translation: must have at least 3 items', set('nodes[0].translation=[1]')],
    ['meshes[3]: is used, but the list has 1', set('nodes[0].mesh=3')],
    ['nodes[0]: its parents form a loop', set('nodes[0].children=[0]')],
    ['nodes[0]: has two parents', set('nodes[1].children=[0]', 'nodes[2].children=[0]')],
    ['accessors[0]: needs 48 bytes of bufferViews[0], which has 36', set('accessors[0].count=4')],
    ['accessors[0]: is "VEC2" where "VEC3" is needed', set('accessors[0].type=VEC2')],
    ['accessors[0]: has the unknown component type 1', set('accessors[0].componentType=1')],
    ['the model has more than 10 million triangles', set('accessors[0].count=4000000000')],
    ['has no triangles', set('meshes[0].primitives[0].mode=1')],
    ['extensionsRequired: Gambol does not read "ACME_packing"', set('extensionsRequired=["ACME_packing"]')],
    [
      'meshes[0].primitives[0]: vertex 1 has a coordinate that is NaN',
      (draft) => draft.binary.writeFloatLE(Number.NaN, 16),
    ],
    [
      'meshes[0].primitives[0]: a triangle uses vertex 3, but there are 3',
      (draft) => Object.assign(draft.primitive, { indices: draft.accessor('SCALAR', Uint8Array.of(0, 1, 3)) }),
    ],
    [
      'meshes[0].primitives[0]: NORMAL has 1 elements for 3 vertices',
      (draft) => Object.assign(draft.primitive.attributes, { NORMAL: draft.accessor('VEC3', [0, 0, 1]) }),
    ],
    [
      'meshes[0].primitives[0]: a vertex uses joint 1, but the skin has 1',
      (draft) => [rig(draft), draft.json.skins[0].joints.pop()],
    ],
  ])('says %s', async (message, change) => {
    expect(await refusal(() => readChanged(change))).toContain(`a.glb: ${message}`);
  });

  test('with any one field wrong or missing is sound or refused', async () => {
    const draft = triangle(rig);
    const visit = async (parent: Record<string, unknown>): Promise<void> => {
      for (const [key, value] of Object.entries(parent)) {
        for (const wrong of [undefined, null, -1, 0, 1, 2, 0.5, 1e9, 'x', [], {}]) {
          parent[key] = wrong;
          await expectSoundOrRefused({ 'a.glb': toGlb(draft) });
        }
        parent[key] = value;
        if (typeof value === 'object') await visit(value as Record<string, unknown>);
      }
    };
    await visit(draft.json);
  });
});
