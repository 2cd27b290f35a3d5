// Makes one clean surface of a user's mesh, and remembers how its own vertices map onto that.

import type { ModelPart } from '../../../core/take.ts';
import { applyPose, distance, type Pose, type Vec3, vectorAt } from '../../../core/vector.ts';
import { compact, gather } from '../../../geometry/mesh-edit.ts';
import { nextCorner } from '../../../geometry/mesh-measure.ts';
import { TripleIndex } from '../../../geometry/triple-index.ts';

/** A part as it is drawn. `sources` gives the simulated vertex that each of its own follows. */
export type SkinPart = ModelPart & { sources: Uint32Array };

/** For each edge, the corners at which it starts: 3 × the triangle, plus 0, 1 or 2. */
export function cornersByEdge(faces: ArrayLike<number>): number[][] {
  const index = new TripleIndex(faces.length);
  const edges: number[][] = [];
  for (let corner = 0; corner < faces.length; corner++) {
    const [a, b] = [faces[corner], faces[nextCorner(corner)]];
    const edge = index.idOf(Math.min(a, b), Math.max(a, b), 0);
    if (edge === edges.length) edges.push([]);
    edges[edge].push(corner);
  }
  return edges;
}

/** Gives a point the index of an earlier one within `tolerance`, or else adds it to `points`. */
function matcher(points: Vec3[], tolerance: number, capacity: number): (point: Vec3) => number {
  const cell = 16 * tolerance;
  const cells = new TripleIndex(8 * capacity);
  const members: number[][] = [];
  const membersOf = (x: number, y: number, z: number): number[] => (members[cells.idOf(x, y, z)] ??= []);
  return (point) => {
    const [low, high] = [-tolerance, tolerance].map((shift) => point.map((part) => Math.floor((part + shift) / cell)));
    const near: number[][] = [];
    for (let x = low[0]; x <= high[0]; x++)
      for (let y = low[1]; y <= high[1]; y++) for (let z = low[2]; z <= high[2]; z++) near.push(membersOf(x, y, z));
    const match = near.flat().find((other) => distance(points[other], point) <= tolerance);
    if (match !== undefined) return match;
    near[0].push(points.length);
    return points.push(point) - 1;
  };
}

/** Which triangles to turn over so that neighbours agree. In each piece, most stay as they are. */
function misfits(faces: number[]): Uint8Array {
  const across = new Int32Array(faces.length).fill(-1);
  for (const corners of cornersByEdge(faces))
    if (corners.length === 2) [across[corners[0]], across[corners[1]]] = [corners[1], corners[0]];
  const turned = new Uint8Array(faces.length / 3);
  const seen = new Uint8Array(turned.length);
  for (let start = 0; start < turned.length; start++) {
    if (seen[start]) continue;
    const piece = [start];
    seen[start] = 1;
    for (const face of piece)
      for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
        const other = Math.floor(across[corner] / 3);
        if (other < 0 || seen[other]) continue;
        seen[other] = 1;
        turned[other] = turned[face] ^ Number(faces[corner] === faces[across[corner]]);
        piece.push(other);
      }
    if (2 * piece.filter((face) => turned[face]).length > piece.length) for (const face of piece) turned[face] ^= 1;
  }
  return turned;
}

/** Drops triangles that collapse or come twice, and vertices that are left in none. The rest keep their order. */
export function weldParts(
  parts: ModelPart[],
  pose: Pose,
  tolerance: number,
): { points: Vec3[]; faces: Uint32Array; skin: SkinPart[] } {
  const found: Vec3[] = [];
  const match = matcher(
    found,
    tolerance,
    parts.reduce((sum, { positions }) => sum + positions.length / 3, 0),
  );
  const seen = new TripleIndex(parts.reduce((sum, { indices }) => sum + indices.length / 3, 0));
  const faces: number[] = [];
  const kept = parts.map((part) => {
    const { positions, indices } = part;
    const welded = new Uint32Array(positions.length / 3).map((_, at) => match(vectorAt(positions, at)));
    const corners: number[] = [];
    for (let at = 0; at < indices.length; at += 3) {
      const [a, b, c] = [welded[indices[at]], welded[indices[at + 1]], welded[indices[at + 2]]];
      if (a === b || b === c || c === a) continue;
      if (seen.idOf(Math.min(a, b, c), a + b + c, Math.max(a, b, c)) < faces.length / 3) continue;
      faces.push(a, b, c);
      corners.push(indices[at], indices[at + 1], indices[at + 2]);
    }
    return { part, welded, corners };
  });

  const turned = misfits(faces);
  const isUsed = new Uint8Array(found.length);
  for (const vertex of faces) isUsed[vertex] = 1;
  const points: Vec3[] = [];
  const renamed = found.map((point, vertex) => (isUsed[vertex] ? points.push(applyPose(pose, point)) - 1 : -1));
  let face = 0;
  const skin = kept.map(({ part, welded, corners }): SkinPart => {
    for (let at = 0; at < corners.length; at += 3)
      if (turned[face++]) [corners[at], corners[at + 1]] = [corners[at + 1], corners[at]];
    const { positions, indices, sources } = compact({ positions: part.positions, indices: Uint32Array.from(corners) });
    const uvs = part.uvs && gather(part.uvs, 2, sources);
    return { positions, indices, uvs, material: part.material, sources: sources.map((own) => renamed[welded[own]]) };
  });
  return {
    points,
    faces: Uint32Array.from(skin.flatMap(({ indices, sources }) => Array.from(indices, (own) => sources[own]))),
    skin: skin.filter(({ indices }) => indices.length > 0),
  };
}
