import type { TriangleMesh } from '../../core/take.ts';
import { compact } from '../mesh-edit.ts';
import { squaredDistance } from '../mesh-measure.ts';

/** A piece with no more triangles than an icosahedron has nothing left to simplify. */
const MOST_TRIANGLES = 20;

/** Small pieces, one after another in the order in which they came. */
interface Droplets extends TriangleMesh {
  /** Entry k is how many indices the first k droplets have. */
  indexEnds: number[];
  /** Entry k is how many vertices the first k droplets have. */
  vertexEnds: number[];
}

/** For each vertex, the lowest-numbered vertex of its connected piece. */
function findPieces({ positions, indices }: TriangleMesh): Uint32Array {
  const parents = new Uint32Array(positions.length / 3);
  for (let vertex = 0; vertex < parents.length; vertex++) parents[vertex] = vertex;
  const root = (start: number) => {
    let vertex = start;
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (let i = 0; i < indices.length; i += 3) {
    const a = root(indices[i]);
    const b = root(indices[i + 1]);
    const c = root(indices[i + 2]);
    parents[a] = parents[b] = parents[c] = Math.min(a, b, c);
  }
  for (let vertex = 0; vertex < parents.length; vertex++) parents[vertex] = parents[parents[vertex]];
  return parents;
}

/** Takes out the pieces that have few triangles and are at most about `size` across. The body shares `positions`. */
export function separateDroplets(mesh: TriangleMesh, size: number): { body: TriangleMesh; droplets: Droplets } {
  const { positions, indices } = mesh;
  const pieces = findPieces(mesh);
  const triangles = new Uint32Array(pieces.length);
  for (let i = 0; i < indices.length; i += 3) triangles[pieces[indices[i]]]++;
  for (let vertex = 0; vertex < pieces.length; vertex++) {
    const piece = pieces[vertex];
    if (triangles[piece] <= MOST_TRIANGLES && squaredDistance(positions, vertex, piece) > size * size)
      triangles[piece] = MOST_TRIANGLES + 1;
  }

  const bodyIndices = new Uint32Array(indices.length);
  const smallPieces = new Map<number, number[]>();
  let length = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const piece = pieces[indices[i]];
    if (triangles[piece] > MOST_TRIANGLES) {
      bodyIndices[length++] = indices[i];
      bodyIndices[length++] = indices[i + 1];
      bodyIndices[length++] = indices[i + 2];
      continue;
    }
    if (!smallPieces.has(piece)) smallPieces.set(piece, []);
    smallPieces.get(piece)?.push(indices[i], indices[i + 1], indices[i + 2]);
  }

  const dropletIndices = new Uint32Array(indices.length - length);
  const [indexEnds, vertexEnds] = [[0], [0]];
  for (const piece of smallPieces.values()) {
    const before = indexEnds.length - 1;
    dropletIndices.set(piece, indexEnds[before]);
    indexEnds.push(indexEnds[before] + piece.length);
    vertexEnds.push(vertexEnds[before] + new Set(piece).size);
  }
  return {
    body: { positions, indices: bodyIndices.subarray(0, length) },
    droplets: { ...compact({ positions, indices: dropletIndices }), indexEnds, vertexEnds },
  };
}

/** As many of the first droplets as `fits` allows. */
export function firstDroplets(droplets: Droplets, fits: (vertices: number, indices: number) => boolean): TriangleMesh {
  const { indexEnds, vertexEnds } = droplets;
  let count = 0;
  while (count + 1 < indexEnds.length && fits(vertexEnds[count + 1], indexEnds[count + 1])) count++;
  return {
    positions: droplets.positions.subarray(0, 3 * vertexEnds[count]),
    indices: droplets.indices.subarray(0, indexEnds[count]),
  };
}
