import type { TriangleMesh } from '../core/take.ts';
import { cornersByVertex, gather } from './mesh-edit.ts';
import { areaNormal, squaredDistance } from './mesh-measure.ts';

export interface ShadedMesh extends TriangleMesh {
  /** A unit x, y, z for each vertex. */
  normals: Float32Array;
}

interface Creases {
  /** Faces that meet at an angle with a smaller cosine than this get normals of their own. */
  cosine: number;
  /** A face with no edge longer than this is a coarse piece of a curve, and never makes a crease by its angle. */
  smallFace?: number;
  /** From `wallMasks`. A cap is always creased from whatever is not on its wall. */
  walls?: Uint8Array;
}

interface Faces {
  /** A unit x, y, z for each triangle, or zeros for one without area. */
  normals: Float32Array;
  /** How much each corner counts at its vertex. */
  weights: Float32Array;
  small: Uint8Array;
  wall: Uint8Array;
}

/**
 * A corner's weight is its triangle's area times a measure of its angle. The area lets the large triangles of calm
 * water outvote the small ones of a ripple beside them, and the angle discounts the tips of slivers.
 */
function measureFaces({ positions, indices }: TriangleMesh, { smallFace = 0, walls }: Creases): Faces {
  const faces: Faces = {
    normals: new Float32Array(indices.length),
    weights: new Float32Array(indices.length),
    small: new Uint8Array(indices.length / 3),
    wall: new Uint8Array(indices.length / 3),
  };
  const normal = new Float64Array(3);
  // 2 sin(angle / 2), from the squared sides. Unlike `Math.acos`, it gives the same bits in every engine.
  const chord = (left: number, right: number, opposite: number) =>
    Math.sqrt(Math.max(0, 2 - (left + right - opposite) / Math.sqrt(left * right)));

  for (let i = 0; i < indices.length; i += 3) {
    const a = indices[i];
    const b = indices[i + 1];
    const c = indices[i + 2];
    areaNormal(positions, a, b, c, normal);
    const area = Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    const ab = squaredDistance(positions, a, b);
    const bc = squaredDistance(positions, b, c);
    const ca = squaredDistance(positions, c, a);
    faces.small[i / 3] = Number(area === 0 || Math.max(ab, bc, ca) <= smallFace * smallFace);
    if (walls) faces.wall[i / 3] = walls[a] & walls[b] & walls[c];
    if (area === 0) continue;
    for (let axis = 0; axis < 3; axis++) faces.normals[i + axis] = normal[axis] / area;
    faces.weights[i] = area * chord(ca, ab, bc);
    faces.weights[i + 1] = area * chord(ab, bc, ca);
    faces.weights[i + 2] = area * chord(bc, ca, ab);
  }
  return faces;
}

/** Stores x, y, z as a unit vector, or "up" if it has no direction. */
function setUnit(vectors: Float32Array, index: number, x: number, y: number, z: number): void {
  const length = Math.sqrt(x * x + y * y + z * z);
  const usable = length > 0 && length < Infinity;
  vectors[3 * index] = usable ? x / length : 0;
  vectors[3 * index + 1] = usable ? y / length : 1;
  vectors[3 * index + 2] = usable ? z / length : 0;
}

export function unitNormals(normals: Float32Array): Float32Array {
  const units = new Float32Array(normals.length);
  for (let i = 0; i < normals.length; i += 3) setUnit(units, i / 3, normals[i], normals[i + 1], normals[i + 2]);
  return units;
}

/**
 * Gives a mesh smooth normals, and splits its vertices along creases. Triangles keep their order, and `sources` gives
 * each new vertex's old index.
 *
 * At each vertex the heaviest corner left gathers those that face its way, until none is left. That needs no edge
 * table, so it copes with the non-manifold meshes that decimation and users' files both produce.
 */
export function shade(mesh: TriangleMesh, creases: Creases): ShadedMesh & { sources: Uint32Array } {
  const { normals: faceNormals, weights, small, wall } = measureFaces(mesh, creases);
  const { starts, corners } = cornersByVertex(mesh.indices, mesh.positions.length / 3);
  const indices = new Uint32Array(mesh.indices.length);
  const sources = new Uint32Array(mesh.indices.length);
  const normals = new Float32Array(3 * mesh.indices.length);
  let count = 0;

  for (let vertex = 0; vertex + 1 < starts.length; vertex++) {
    const first = starts[vertex];
    for (let end = starts[vertex + 1]; end > first; ) {
      let heaviest = corners[first];
      for (let at = first + 1; at < end; at++) if (weights[corners[at]] > weights[heaviest]) heaviest = corners[at];
      const lead = heaviest - (heaviest % 3);
      let x = 0;
      let y = 0;
      let z = 0;
      let left = first;
      for (let at = first; at < end; at++) {
        const corner = corners[at];
        const face = corner - (corner % 3);
        const cosine =
          faceNormals[face] * faceNormals[lead] +
          faceNormals[face + 1] * faceNormals[lead + 1] +
          faceNormals[face + 2] * faceNormals[lead + 2];
        const smooth = wall[face / 3] === wall[lead / 3] && (small[face / 3] || cosine >= creases.cosine);
        if (smooth || corner === heaviest) {
          indices[corner] = count;
          x += weights[corner] * faceNormals[face];
          y += weights[corner] * faceNormals[face + 1];
          z += weights[corner] * faceNormals[face + 2];
        } else corners[left++] = corner;
      }
      end = left;
      setUnit(normals, count, x, y, z);
      sources[count++] = vertex;
    }
  }
  const used = sources.slice(0, count);
  return { positions: gather(mesh.positions, 3, used), indices, normals: normals.slice(0, 3 * count), sources: used };
}
