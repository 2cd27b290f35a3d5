// Writes one skinned mesh as plain glTF. At rest no joint is rotated, so a bone's axes are the character's.
import { INFLUENCES } from '../../core/rig.ts';
import { subtract } from '../../core/vector.ts';
import { GlbDocument } from '../glb/document.ts';
import { MemoryStorage } from '../storage/storage.ts';
import type { Joint } from './skeleton.ts';
import type { Skin, Vertex } from './skin.ts';

/** What is drawn with one material. */
interface Finish {
  name: string;
  roughness: number;
  skin: Skin;
}

const [UNSIGNED_BYTE, UNSIGNED_SHORT, FLOAT] = [5121, 5123, 5126];

function addPrimitive(document: GlbDocument, { name, roughness, skin: { vertices, indices } }: Finish) {
  const slots = (field: 'joint' | 'weight') => {
    const empty = new Array<number>(INFLUENCES).fill(0);
    return vertices.flatMap(({ influences }) => empty.map((_, slot) => influences[slot]?.[field] ?? 0));
  };
  const floats = (of: (vertex: Vertex) => number[]) => new Float32Array(vertices.flatMap(of));
  const integers = (values: ArrayBufferView, format: object) =>
    document.add('accessors', {
      bufferView: document.addView(values, 'vertices'),
      count: vertices.length,
      type: 'VEC4',
      ...format,
    });
  const colours = new Uint16Array(floats(({ colour }) => [...colour, 1].map((value) => Math.round(65535 * value))));
  const target = 'vertices';
  return {
    attributes: {
      POSITION: document.addAccessor(
        floats(({ point }) => point),
        'VEC3',
        { target, ranged: true },
      ),
      NORMAL: document.addAccessor(
        floats(({ normal }) => normal),
        'VEC3',
        { target },
      ),
      COLOR_0: integers(colours, { componentType: UNSIGNED_SHORT, normalized: true }),
      JOINTS_0: integers(new Uint8Array(slots('joint')), { componentType: UNSIGNED_BYTE }),
      WEIGHTS_0: document.addAccessor(new Float32Array(slots('weight')), 'VEC4', { target }),
    },
    indices: document.addAccessor(new Uint16Array(indices), 'SCALAR', { target: 'indices' }),
    material: document.add('materials', {
      name,
      pbrMetallicRoughness: { metallicFactor: 0, roughnessFactor: roughness },
    }),
  };
}

/** Joint `i` becomes node `i`. */
function addJoints(document: GlbDocument, joints: Joint[]) {
  for (const [index, { name, parent, at }] of joints.entries()) {
    const children = [...joints.keys()].filter((other) => joints[other].parent === index);
    const translation = parent < 0 ? undefined : subtract(at, joints[parent].at);
    document.add('nodes', { name, translation, children: children.length > 0 ? children : undefined });
  }
  const matrices = joints.flatMap(({ at: [x, y, z] }) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1]);
  const bufferView = document.addView(new Float32Array(matrices));
  const accessor = document.add('accessors', { bufferView, componentType: FLOAT, count: joints.length, type: 'MAT4' });
  return { skeleton: 0, joints: [...joints.keys()], inverseBindMatrices: accessor };
}

export async function skinnedGlb(name: string, joints: Joint[], finishes: Finish[]): Promise<Uint8Array> {
  const document = new GlbDocument();
  const skin = addJoints(document, joints);
  const mesh = document.add('meshes', { name, primitives: finishes.map((finish) => addPrimitive(document, finish)) });
  const node = document.add('nodes', { name, mesh, skin: 0 });
  const storage = new MemoryStorage();
  const file = await storage.create(name);
  await document.writeTo(file, await storage.scratch(), {
    asset: { version: '2.0', generator: 'Gambol' },
    scene: 0,
    scenes: [{ name, nodes: [0, node] }],
    skins: [{ name, ...skin }],
  });
  await file.commit();
  return storage.files.get(name) as Uint8Array;
}
