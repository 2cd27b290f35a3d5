import fc from 'fast-check';
import { Euler, MathUtils, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import type { ModelPart } from '../../src/core/take.ts';
import { add, applyPose, byAxis, length, type Vec3 } from '../../src/core/vector.ts';
import { buildShape, shapeParts, worldBounds } from '../../src/geometry/shape.ts';
import { shapeWith } from '../../src/geometry/shape-schema.ts';
import { boundsOf, openEdgesOf, vertexOf, volumeOf } from '../support/mesh.ts';

const SEEDED = { seed: 1, numRuns: 50 };
const near = (values: ArrayLike<number>) => Array.from(values, (value) => expect.closeTo(value, 4));
const vector = (min: number, max: number) => {
  const part = fc.integer({ min, max });
  return fc.tuple(part, part, part);
};

/** A slanted triangle, and a far vertex that no triangle uses. */
const slope = (): ModelPart => ({
  positions: Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, 99, 99, 99),
  normals: new Float32Array(12).fill(Math.sqrt(1 / 3)),
  indices: Uint32Array.of(0, 1, 2),
});
const build = (spec: object, parts = [slope()]) => buildShape(shapeWith({}).parse(spec), async () => parts);

describe('a box', () => {
  test('turns about its centre', async () => {
    const shape = await build({ box: { min: [1, 2, 3], max: [3, 4, 4], rotation: [0, 0, 45] } });
    expect(shape.bounds).toEqual({ min: [-1, -1, -0.5], max: [1, 1, 0.5] });
    expect(worldBounds(shape)).toEqual({
      min: near([2 - Math.SQRT2, 3 - Math.SQRT2, 3]),
      max: near([2 + Math.SQRT2, 3 + Math.SQRT2, 4]),
    });
  });

  test('is drawn closed and outward, and its bounds touch its corners at any angle', async () => {
    await fc.assert(
      fc.asyncProperty(vector(-9, 9), vector(1, 9), vector(-720, 720), async (min, size, rotation) => {
        const shape = await build({ box: { min, max: add(min, size), rotation } });
        const [part] = shapeParts(shape);
        expect([openEdgesOf(part), volumeOf(part)]).toEqual([0, size[0] * size[1] * size[2]]);
        const corners = [...part.indices].map((vertex) => applyPose(shape.pose, vertexOf(part.positions, vertex)));
        const drawn = boundsOf({ ...part, positions: corners.flat() });
        expect(worldBounds(shape)).toEqual({ min: near(drawn.min), max: near(drawn.max) });
      }),
      SEEDED,
    );
  });

  test('with no thickness is drawn as two faces, back to back', async () => {
    const [{ indices, normals = [] }] = shapeParts(await build({ box: { min: [0, 1, 0], max: [2, 1, 2] } }));
    expect([0, 3, 6, 9].map((corner) => vertexOf(normals, indices[corner])[1])).toEqual([-1, -1, 1, 1]);
    expect(indices).toHaveLength(12);
  });

  test('with its corners swapped is refused', () => {
    expect(() => build({ box: { min: [0, 2, 0], max: [1, 1, 1] } })).toThrow(/is above/);
  });
});

describe('a sphere', () => {
  const sphere = { center: [1, 2, 3], radius: 0.5 };

  test('has the same bounds however it is turned', async () => {
    const shape = await build({ sphere });
    expect(worldBounds(shape)).toEqual({ min: [0.5, 1.5, 2.5], max: [1.5, 2.5, 3.5] });
    expect(worldBounds(shape, { position: [0, 0, 0], rotation: [0, 0.6, 0, 0.8] })).toEqual(shape.bounds);
  });

  test('is drawn closed and outward, with its vertices on the surface and 99% of the volume', async () => {
    const [part] = shapeParts(await build({ sphere }));
    expect(openEdgesOf(part)).toBe(0);
    expect(volumeOf(part) / (Math.PI / 6)).toBeGreaterThan(0.99);
    const radii = [...new Set(part.indices)].map((vertex) => length(vertexOf(part.positions, vertex)));
    expect([Math.min(...radii), Math.max(...radii)]).toEqual(near([0.5, 0.5]));
  });
});

describe('a mesh', () => {
  test('is scaled, then turned as in three.js, then moved', async () => {
    await fc.assert(
      fc.asyncProperty(vector(1, 5), vector(-720, 720), vector(-9, 9), async (scale, rotation, position) => {
        const shape = await build({ mesh: { file: 'a.obj', scale, rotation, position } });
        const euler = new Euler(...byAxis((axis) => MathUtils.degToRad(rotation[axis])));
        const expected = [0, 1, 2].map((axis): Vec3 => {
          const corner = new Vector3().setComponent(axis, scale[axis]);
          return add(corner.applyEuler(euler).toArray(), position);
        });
        const [{ positions, indices }] = shapeParts(shape);
        expect([0, 1, 2].map((k) => applyPose(shape.pose, vertexOf(positions, k)))).toEqual(expected.map(near));
        const { min, max } = boundsOf({ positions: expected.flat(), indices });
        expect(worldBounds(shape)).toEqual({ min: near(min), max: near(max) });
      }),
      SEEDED,
    );
  });

  test('keeps its normals square to its faces when it is stretched', async () => {
    const [{ normals = [] }] = shapeParts(await build({ mesh: { file: 'a.obj', scale: [1, 1, 2] } }));
    expect(vertexOf(normals, 0)).toEqual(near([2 / 3, 2 / 3, 1 / 3]));
  });

  test('leaves the loaded parts as they were, for the next shape that uses the file', async () => {
    const parts = [slope()];
    const { bounds } = await build({ mesh: { file: 'a.obj', scale: 2 } }, parts);
    expect(bounds).toEqual({ min: [0, 0, 0], max: [2, 2, 2] });
    expect(parts).toEqual([slope()]);
  });
});
