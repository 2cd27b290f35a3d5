// Meshes with known answers, ways to damage them, and ways to measure a field.
import { Random } from '../../src/core/random.ts';
import type { TriangleMesh } from '../../src/core/take.ts';
import { quaternionFromEuler } from '../../src/core/trigonometry.ts';
import { add, applyPose, byAxis, cross, dot, scale, subtract, type Vec3 } from '../../src/core/vector.ts';
import type { DistanceField } from '../../src/geometry/distance-field.ts';
import { shapeParts } from '../../src/geometry/shape.ts';

export type Triangle = [Vec3, Vec3, Vec3];

export const toMesh = (triangles: Triangle[]): TriangleMesh => ({
  positions: Float32Array.from(triangles.flat(2)),
  indices: Uint32Array.from({ length: 3 * triangles.length }, (_, index) => index),
});

const toTriangles = ({ positions, indices }: TriangleMesh): Triangle[] =>
  Array.from(
    { length: indices.length / 3 },
    (_, face) =>
      [0, 1, 2].map((corner) => byAxis((axis) => positions[3 * indices[3 * face + corner] + axis])) as Triangle,
  );

export function surface(across: number, along: number, point: (u: number, v: number) => Vec3): Triangle[] {
  const triangles: Triangle[] = [];
  for (let i = 0; i < across; i++)
    for (let j = 0; j < along; j++) {
      const at = (di: number, dj: number): Vec3 => point((i + di) / across, (j + dj) / along);
      triangles.push([at(0, 0), at(1, 0), at(1, 1)], [at(0, 0), at(1, 1), at(0, 1)]);
    }
  return triangles;
}

/** Spins (radius, height) pairs about Y. A profile that climbs faces outward. */
export const lathe = (profile: number[][], segments = 32): Triangle[] =>
  surface(segments, profile.length - 1, (u, v) => {
    const [radius, height] = profile[Math.round(v * (profile.length - 1))];
    return [radius * Math.sin(2 * Math.PI * (u % 1)), height, radius * Math.cos(2 * Math.PI * (u % 1))];
  });

const arc = (steps: number, from: number, to: number, radius: number, centre = 0): number[][] =>
  Array.from({ length: steps + 1 }, (_, step) => {
    const angle = ((from + ((to - from) * step) / steps) * Math.PI) / 180;
    return [centre + radius * Math.cos(angle), radius * Math.sin(angle)];
  });

/** The part of a sphere between two latitudes. */
export const sphere = (radius: number, segments = 48, from = -90, to = 90): Triangle[] =>
  lathe(arc(segments / 2, from, to, radius), segments);

export const torus = (major: number, minor: number, segments = 48): Triangle[] =>
  lathe(arc(segments / 2, 0, 360, minor, major), segments);

export function box(half: Vec3): Triangle[] {
  const bounds = { min: scale(half, -1), max: half };
  return toTriangles(shapeParts({ type: 'box', half, bounds, pose: { position: half, rotation: [0, 0, 0, 1] } })[0]);
}

export function moved(triangles: Triangle[], position: Vec3, angles: Vec3 = [0, 0, 0]): Triangle[] {
  const pose = { position, rotation: quaternionFromEuler(angles) };
  return triangles.map((triangle) => triangle.map((corner) => applyPose(pose, corner)) as Triangle);
}

export const flipped = (triangles: Triangle[]): Triangle[] => triangles.map(([a, b, c]) => [a, c, b]);

/** Drops, flips and doubles the given shares of the triangles. */
export function damaged(triangles: Triangle[], seed: number, { drop = 0, flip = 0, double = 0 }): Triangle[] {
  const random = new Random(seed);
  return triangles
    .filter(() => random.uniform() >= drop)
    .flatMap((triangle) => (random.uniform() < double ? [triangle, triangle] : [triangle]))
    .map(([a, b, c]) => (random.uniform() < flip ? [a, c, b] : [a, b, c]));
}

export const meshVolume = (triangles: Triangle[]): number =>
  triangles.reduce((sum, [a, b, c]) => sum + dot(a, cross(b, c)) / 6, 0);

export const fieldVolume = ({ values, spacing }: DistanceField): number =>
  values.reduce((sum, value) => sum + Math.min(1, Math.max(0, 0.5 - value / spacing)), 0) * spacing ** 3;

export function sample({ origin, spacing, counts, values }: DistanceField, point: Vec3): number {
  const place = scale(subtract(point, origin), 1 / spacing);
  const cell = byAxis((axis) => Math.min(counts[axis] - 2, Math.floor(place[axis])));
  let value = 0;
  for (let corner = 0; corner < 8; corner++) {
    const [i, j, k] = byAxis((axis) => cell[axis] + ((corner >> axis) & 1));
    const weight = (1 - Math.abs(place[0] - i)) * (1 - Math.abs(place[1] - j)) * (1 - Math.abs(place[2] - k));
    value += weight * values[i + counts[0] * (j + counts[1] * k)];
  }
  return value;
}

/** The largest gap between a field's nodes and an exact distance, clamped to `band`. */
export function worstError(field: DistanceField, band: number, exact: (point: Vec3) => number): number {
  const [nx, ny] = field.counts;
  return field.values.reduce((worst, value, node) => {
    const place: Vec3 = [node % nx, Math.floor(node / nx) % ny, Math.floor(node / (nx * ny))];
    const expected = Math.min(band, Math.max(-band, exact(add(field.origin, scale(place, field.spacing)))));
    return Math.max(worst, Math.abs(value - expected));
  }, 0);
}
