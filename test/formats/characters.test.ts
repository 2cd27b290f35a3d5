import { type SkinnedMesh, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { beforeAll, describe, expect, it } from 'vitest';
import { least, most, sum, times } from '../../src/core/numbers.ts';
import { characterGlb } from '../../src/formats/characters/index.ts';
import { CHARACTER_NAMES, type CharacterName } from '../../src/formats/characters/names.ts';
import { complaintsAbout } from '../support/glb.ts';

/** The axis along which each is measured, and its size in metres. */
const SIZES = { dog: ['y', 0.74], snake: ['z', 1.6], inchworm: ['z', 0.3], man: ['y', 1.78] } as const;

/** Reads a character with stock three.js. */
async function load(name: CharacterName) {
  const glb = await characterGlb(name);
  const { scene } = await new GLTFLoader().parseAsync(glb.slice().buffer, '');
  scene.updateMatrixWorld(true);
  const meshes = scene.getObjectsByProperty('isSkinnedMesh', true) as SkinnedMesh[];
  const { bones } = meshes[0].skeleton;
  const vertices = meshes.flatMap((mesh) => {
    const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
    return times(position.count, (i) => ({
      point: new Vector3().fromBufferAttribute(position, i),
      atRest: mesh.getVertexPosition(i, new Vector3()),
      moves: times(4, (slot) => ({
        bone: bones[skinIndex.getComponent(i, slot)].name,
        weight: skinWeight.getComponent(i, slot),
      })).filter(({ weight }) => weight > 0),
    }));
  });
  const triangles = meshes.flatMap(({ geometry: { index, attributes } }) =>
    times((index?.count ?? 0) / 3, (i) =>
      times(3, (corner) => new Vector3().fromBufferAttribute(attributes.position, index?.getX(3 * i + corner) ?? 0)),
    ),
  );
  return { glb, bones, vertices, triangles };
}

describe.each(CHARACTER_NAMES)('the built-in %s', (name) => {
  let character: Awaited<ReturnType<typeof load>>;
  beforeAll(async () => {
    character = await load(name);
  });

  it('is valid glTF, and small', async () => {
    expect(await complaintsAbout(character.glb)).toEqual([]);
    expect(character.glb.length).toBeLessThan(500_000);
    expect(character.triangles.length).toBeLessThanOrEqual(12_000);
  });

  it('gives the same bytes twice', async () => {
    expect(Buffer.compare(await characterGlb(name), character.glb)).toBe(0);
  });

  it('rests in its bind pose, on the ground, at its size', () => {
    const { vertices } = character;
    expect(most(vertices.map(({ point, atRest }) => point.distanceTo(atRest)))).toBeLessThan(1e-6);
    expect(least(vertices.map(({ point }) => point.y))).toBe(0);
    const [axis, size] = SIZES[name];
    const along = vertices.map(({ point }) => point[axis]);
    expect(most(along) - least(along)).toBeCloseTo(size, 2);
  });

  it('has no holes', () => {
    const balance = new Map<string, number>();
    for (const corners of character.triangles) {
      for (const [i, corner] of corners.entries()) {
        const ends = [corner, corners[(i + 1) % 3]].map((end) => end.toArray().join());
        const edge = ends.toSorted().join(' ');
        balance.set(edge, (balance.get(edge) ?? 0) + (ends[0] < ends[1] ? 1 : -1));
      }
    }
    expect([...balance].filter(([, count]) => count !== 0)).toEqual([]);
  });

  it('has weights that sum to 1, on every bone but the root', () => {
    const { vertices, bones } = character;
    expect(vertices.filter(({ moves }) => sum(moves.map(({ weight }) => weight)) !== 1)).toEqual([]);
    const leaders = new Set(vertices.map(({ moves }) => moves[0].bone));
    expect(bones.map((bone) => bone.name).filter((bone) => !leaders.has(bone))).toEqual(['root']);
    expect(vertices.some(({ moves }) => moves.some(({ bone }) => bone === 'root'))).toBe(false);
  });

  it('is symmetric, in its weights too', () => {
    const side = (sign: number) =>
      character.vertices
        .filter(({ point }) => sign * point.x > 0)
        .map(({ point: { x, y, z }, moves }) => JSON.stringify([sign * x, y, z, moves]))
        .sort();
    expect(side(-1).map((vertex) => vertex.replaceAll('_R"', '_L"'))).toEqual(side(1));
  });

  it('lets no limb move the middle or the other side', () => {
    const leaks = character.vertices.filter(({ point, moves }) =>
      moves.some(({ bone }) => (bone.endsWith('_L') && point.x <= 0) || (bone.endsWith('_R') && point.x >= 0)),
    );
    expect(leaks).toEqual([]);
  });
});

describe('limbs keep to themselves', () => {
  const bonesMoving = ({ vertices }: Awaited<ReturnType<typeof load>>, within: (point: Vector3) => boolean) =>
    [...new Set(vertices.flatMap(({ point, moves }) => (within(point) ? moves.map(({ bone }) => bone) : [])))].sort();

  it("in the man's ribs, arms and soles", async () => {
    const man = await load('man');
    expect(bonesMoving(man, ({ x, y }) => Math.abs(x) < 0.2 && y > 1.05 && y < 1.22)).toEqual([
      'chest',
      'pelvis',
      'spine',
    ]);
    expect(bonesMoving(man, ({ x }) => x > 0.3)).toEqual(['forearm_L', 'hand_L', 'upper_arm_L']);
    expect(bonesMoving(man, ({ x, y }) => x > 0 && y === 0)).toEqual(['foot_L', 'toes_L']);
  });

  it("in the dog's lower legs and soles", async () => {
    const dog = await load('dog');
    expect(bonesMoving(dog, ({ x, y, z }) => x > 0 && y < 0.22 && z > 0)).toEqual([
      'fore_paw_L',
      'forearm_L',
      'wrist_L',
    ]);
    expect(bonesMoving(dog, ({ x, y }) => x > 0 && y === 0)).toEqual(['fore_paw_L', 'hind_paw_L']);
  });
});
