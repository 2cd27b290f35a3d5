import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { TriangleMesh } from '../../src/core/take.ts';
import { cross, dot, length, subtract, type Vec3 } from '../../src/core/vector.ts';
import { primitiveBytes } from '../../src/formats/glb/primitives.ts';
import { collapseToGrid } from '../../src/geometry/decimate/collapse.ts';
import { Decimator } from '../../src/geometry/decimate/decimator.ts';
import { thin } from '../../src/geometry/decimate/thin.ts';
import { boundsOf, contour, openEdgesOf, trianglesOf, vertexOf, volumeOf, withDroplets } from '../support/mesh.ts';
import { ball, NOTHING, pool, SIZE, TANK, waves } from './support.ts';

const decimate = async (mesh: TriangleMesh, room: number) =>
  (await Decimator.create(TANK, primitiveBytes)).fit(mesh, room);
const costOf = (mesh: TriangleMesh) => primitiveBytes(mesh.positions.length / 3, mesh.indices.length);
const verticesOf = (values: Float32Array) => Array.from({ length: values.length / 3 }, (_, i) => vertexOf(values, i));
const normalOf = ([a, b, c]: Vec3[]) => cross(subtract(b, a), subtract(c, a));

/** The unsigned area of the triangles on the floor, which a fold would add to. */
const floorArea = (mesh: TriangleMesh) =>
  [...trianglesOf(mesh)]
    .filter((corners) => corners.every(([, y]) => y === 0))
    .reduce((area, corners) => area + length(normalOf(corners)) / 2, 0);

const spray = (count: number): Vec3[] =>
  Array.from({ length: count }, (_, i) => [0.05 + 0.9 * ((i * 0.618) % 1), 0.4 + 0.15 * ((i * 0.414) % 1), 0.25]);

describe('decimation', () => {
  const rough = waves(48);

  test.each([4000, 20_000, 60_000])('fills %i bytes with a closed mesh of the same volume', async (room) => {
    const mesh = await decimate(rough, room);
    expect(costOf(mesh)).toBeLessThanOrEqual(room);
    expect(costOf(mesh)).toBeGreaterThan(0.8 * room);
    expect(openEdgesOf(mesh)).toBe(0);
    expect(volumeOf(mesh) / volumeOf(rough)).toBeCloseTo(1, 3);
    expect(floorArea(mesh)).toBeCloseTo(SIZE[0] * SIZE[2], 6);
  });

  test('stays near the true surface', async () => {
    for (const corners of trianglesOf(await decimate(rough, 40_000))) {
      if (normalOf(corners)[1] <= 1e-9) continue;
      const [x, y, z] = [0, 1, 2].map((axis) => corners.reduce((sum, corner) => sum + corner[axis] / 3, 0));
      expect(Math.abs(y - 0.25 - 0.08 * Math.sin(14 * x) * Math.cos(17 * z))).toBeLessThan(0.008);
    }
  });

  test('makes few triangles of still water, however much room there is', async () => {
    const mesh = await decimate(pool(0.31, 32), 1e8);
    expect(mesh.indices.length / 3).toBeLessThan(150);
    for (const [, y] of verticesOf(mesh.positions).filter(([, y]) => y > 0.3)) expect(y).toBeCloseTo(0.31, 6);
    for (const normal of verticesOf(mesh.normals)) expect(Math.max(...normal.map(Math.abs))).toBeCloseTo(1, 6);
  });

  test('shades calm water flat beside a ripple and a post', async () => {
    const ripple = (x: number, z: number) => 0.04 * Math.max(0, 1 - (Math.hypot(x - 0.2, z - 0.25) / 0.1) ** 2) ** 2;
    const post = (x: number, z: number) => 0.06 - Math.hypot(x - 0.7, z - 0.25);
    const mesh = await decimate(
      contour((x, y, z) => Math.max(y - 0.31 - ripple(x, z), post(x, z)), SIZE, 48),
      30_000,
    );
    let [area, tilt] = [0, 0];
    for (const [triangle, corners] of [...trianglesOf(mesh)].entries()) {
      if (!corners.every(([, y]) => Math.abs(y - 0.31) < 2e-4)) continue;
      const weight = length(normalOf(corners));
      for (const vertex of mesh.indices.subarray(3 * triangle, 3 * triangle + 3)) {
        area += weight;
        tilt += weight * Math.acos(Math.min(1, mesh.normals[3 * vertex + 1]));
      }
    }
    expect(area / 6).toBeGreaterThan(0.4);
    expect(((tilt / area) * 180) / Math.PI).toBeLessThan(1);
  });

  test('shades a ball smoothly', async () => {
    const mesh = await decimate(ball(24), 12_000);
    expect(new Set(verticesOf(mesh.positions).map(String)).size).toBe(mesh.positions.length / 3);
    for (const [vertex, position] of verticesOf(mesh.positions).entries()) {
      const outward = subtract(position, [0.1, 0.1, 0.1]);
      expect(dot(outward, vertexOf(mesh.normals, vertex)) / length(outward)).toBeGreaterThan(0.99);
    }
  });

  test('keeps the front of a thin tongue of water', async () => {
    const tongue = contour((x, y, z) => y - 0.2 * (0.8 - 0.2 * Math.abs(z - 0.25) - x), SIZE, 48);
    expect(boundsOf(await decimate(tongue, 4000)).max[0]).toBeCloseTo(boundsOf(tongue).max[0], 3);
  });

  test('keeps the first droplets, and gives the volume of the rest to the body', async () => {
    const centres = spray(600);
    const wet = withDroplets(rough, centres, 0.008);
    const mesh = await decimate(wet, 40_000);
    const tips = verticesOf(mesh.positions).filter(([, y]) => y > 0.38);
    expect(tips.length / 6).toBeGreaterThanOrEqual(Math.floor((0.35 * 40_000) / 192));
    expect(tips.length / 6).toBeLessThan(100);
    for (const [i, tip] of tips.entries())
      expect(length(subtract(tip, centres[Math.floor(i / 6)]))).toBeCloseTo(0.008, 5);
    expect(volumeOf(mesh) / volumeOf(wet)).toBeCloseTo(1, 3);
  });

  test('gives droplets the room that a calm body leaves', async () => {
    const mesh = await decimate(withDroplets(pool(0.3), spray(180), 0.004), 40_000);
    expect(verticesOf(mesh.positions).filter(([, y]) => y > 0.38)).toHaveLength(6 * 180);
  });

  test('takes an empty surface, droplets alone, and no room at all', async () => {
    expect((await decimate(NOTHING, 1000)).indices).toHaveLength(0);
    expect((await decimate(withDroplets(NOTHING, spray(3), 0.004), 1000)).indices).toHaveLength(3 * 24);
    expect((await decimate(rough, 0)).indices).toHaveLength(0);
  });

  test('keeps every triangle in infinite room', async () => {
    expect([...trianglesOf(await decimate(waves(12), Infinity))]).toEqual([...trianglesOf(waves(12))]);
  });

  test('thins caps without moving or folding them', () => {
    const thinned = thin(rough, TANK, { triangles: 0, error: 1e-9 });
    expect(thinned.indices.length).toBeLessThan(0.75 * rough.indices.length);
    expect(openEdgesOf(thinned)).toBe(0);
    expect(volumeOf(thinned)).toBeCloseTo(volumeOf(rough), 8);
    expect(floorArea(thinned)).toBeCloseTo(SIZE[0] * SIZE[2], 6);
  });

  test.each([0, 30, 500])('the grid of last resort gets down to %i triangles, closed', (triangles) => {
    const { mesh } = collapseToGrid(rough, triangles);
    expect(mesh.indices.length / 3).toBeLessThanOrEqual(triangles);
    expect(mesh.indices.length / 3).toBeGreaterThanOrEqual(triangles / 3);
    expect(openEdgesOf(mesh)).toBe(0);
  });

  test('any foam stays closed, inside the tank and within its room', async () => {
    const within = (min: number, max: number) => fc.integer({ min: 1000 * min, max: 1000 * max }).map((n) => n / 1000);
    const foams = fc.tuple(within(3, 40), within(3, 40), within(3, 40), within(-0.6, 0.6));
    await fc.assert(
      fc.asyncProperty(foams, fc.integer({ min: 2000, max: 150_000 }), async ([a, b, c, level], room) => {
        const field = (x: number, y: number, z: number) =>
          Math.sin(a * x) * Math.cos(b * y) + Math.sin(c * z + y) - level;
        const foam = contour(field, SIZE, 20);
        const untouched = structuredClone(foam);
        const mesh = await decimate(foam, room);
        expect(costOf(mesh)).toBeLessThanOrEqual(room);
        expect(openEdgesOf(mesh)).toBe(0);
        const { min, max } = boundsOf(mesh);
        for (const axis of [0, 1, 2]) expect(min[axis] >= 0 && max[axis] <= Math.fround(SIZE[axis])).toBe(true);
        expect(verticesOf(mesh.normals).every((normal) => Math.abs(length(normal) - 1) < 1e-5)).toBe(true);
        if (room > 20_000) expect(Math.abs(volumeOf(mesh) / volumeOf(foam) - 1)).toBeLessThan(0.003);
        expect(foam.positions.every((value, i) => value === untouched.positions[i])).toBe(true);
        expect(foam.indices.every((value, i) => value === untouched.indices[i])).toBe(true);
      }),
      { seed: 1, numRuns: 30, endOnFailure: true },
    );
  });
});
