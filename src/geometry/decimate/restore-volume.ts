import type { TriangleMesh } from '../../core/take.ts';
import type { Bounds } from '../../core/vector.ts';
import { areaNormal, enclosedVolume } from '../mesh-measure.ts';
import { unitNormals } from '../normals.ts';

/** A smaller share of the volume than this is not worth moving a vertex for. */
const CLOSE_ENOUGH = 2e-4;
const MOST_STEPS = 6;

interface Room {
  /** From `wallMasks`. A vertex on a wall slides along it. */
  walls: Uint8Array;
  /** No vertex leaves this box. */
  bounds: Bounds;
  /** No vertex moves further than this. */
  reach: number;
}

/** How fast the volume grows as each coordinate does: zero for a coordinate that a wall holds. */
function volumeGradient({ positions, indices }: TriangleMesh, walls: Uint8Array): Float32Array {
  const gradient = new Float32Array(positions.length);
  const normal = new Float64Array(3);
  for (let i = 0; i < indices.length; i += 3) {
    areaNormal(positions, indices[i], indices[i + 1], indices[i + 2], normal);
    for (let corner = i; corner < i + 3; corner++)
      for (let axis = 0; axis < 3; axis++)
        if (!(walls[indices[corner]] & (3 << (2 * axis)))) gradient[3 * indices[corner] + axis] += normal[axis] / 6;
  }
  return gradient;
}

/**
 * Moves the free surface along its normals until the mesh holds `volume`. Every vertex moves by the same distance, so
 * flat water stays flat.
 */
export function restoreVolume(mesh: TriangleMesh, volume: number, { walls, bounds, reach }: Room): TriangleMesh {
  const settled = (held: number) => Math.abs(held - volume) <= CLOSE_ENOUGH * Math.abs(volume);
  let held = enclosedVolume(mesh);
  if (settled(held)) return mesh;

  const gradient = volumeGradient(mesh, walls);
  const directions = unitNormals(gradient).map((component, i) => (gradient[i] === 0 ? 0 : component));
  const area = gradient.reduce((sum, component, i) => sum + component * directions[i], 0);
  if (area === 0) return mesh;

  const moved = { positions: mesh.positions.slice(), indices: mesh.indices };
  for (let step = 0, offset = 0; step < MOST_STEPS && !settled(held); step++) {
    offset = Math.max(-reach, Math.min(reach, offset + (volume - held) / area));
    for (let i = 0; i < directions.length; i++) {
      const position = mesh.positions[i] + offset * directions[i];
      moved.positions[i] = Math.max(bounds.min[i % 3], Math.min(bounds.max[i % 3], position));
    }
    held = enclosedVolume(moved);
  }
  return moved;
}
