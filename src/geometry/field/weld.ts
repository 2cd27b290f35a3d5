import type { TriangleMesh } from '../../core/take.ts';
import { length, subtract, type Vec3 } from '../../core/vector.ts';
import { TripleIndex } from '../triple-index.ts';
import { boundsOf, type Triangles } from './lattice.ts';

/** A mesh in lattice units in which no two vertices coincide and no triangle is there twice. */
export interface WeldedMesh {
  /** x, y, z for each vertex. */
  points: Float64Array;
  /** Three vertices for each triangle. */
  corners: Int32Array;
}

/** Joins meshes at vertices that coincide but for rounding, as those on a texture seam or a sharp edge do. */
export function weld(meshes: TriangleMesh[], origin: Vec3, spacing: number): WeldedMesh {
  const points = new Float64Array(meshes.reduce((sum, mesh) => sum + mesh.positions.length, 0));
  let filled = 0;
  for (const { positions } of meshes)
    for (let at = 0; at < positions.length; at++) points[filled++] = (positions[at] - origin[at % 3]) / spacing;

  const { min, max } = boundsOf(points);
  const tolerance = Math.min(0.01, 1e-5 * length(subtract(max, min))) || 0.01;
  const snap = (at: number): number => Math.round((points[at] - min[at % 3]) / tolerance);
  const places = new TripleIndex(points.length / 3);
  const merged = new Int32Array(points.length / 3);
  for (let vertex = 0; vertex < merged.length; vertex++) {
    const known = places.size;
    merged[vertex] = places.idOf(snap(3 * vertex), snap(3 * vertex + 1), snap(3 * vertex + 2));
    if (places.size > known) for (let axis = 0; axis < 3; axis++) points[3 * known + axis] = points[3 * vertex + axis];
  }

  const corners = new Int32Array(meshes.reduce((sum, mesh) => sum + mesh.indices.length, 0));
  const faces = new TripleIndex(corners.length / 3);
  let first = 0;
  for (const { positions, indices } of meshes) {
    for (let at = 0; at < indices.length; at += 3) {
      const a = merged[first + indices[at]];
      const b = merged[first + indices[at + 1]];
      const c = merged[first + indices[at + 2]];
      if (a === b || b === c || c === a) continue;
      const known = faces.size;
      if (faces.idOf(Math.min(a, b, c), a + b + c, Math.max(a, b, c)) < known) continue;
      corners[3 * known] = a;
      corners[3 * known + 1] = b;
      corners[3 * known + 2] = c;
    }
    first += positions.length / 3;
  }
  return { points: points.subarray(0, 3 * places.size), corners: corners.subarray(0, 3 * faces.size) };
}

/** The coordinates of some of a mesh's triangles, or of all. */
export function trianglesOf({ points, corners }: WeldedMesh, faces?: number[]): Triangles {
  const triangles = new Float64Array(faces ? 9 * faces.length : 3 * corners.length);
  for (let corner = 0; corner < triangles.length / 3; corner++) {
    const vertex = corners[faces ? 3 * faces[Math.floor(corner / 3)] + (corner % 3) : corner];
    for (let axis = 0; axis < 3; axis++) triangles[3 * corner + axis] = points[3 * vertex + axis];
  }
  return triangles;
}
