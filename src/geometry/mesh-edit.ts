// Small edits that return a new mesh. None of them opens a closed one.
import type { TriangleMesh } from '../core/take.ts';

export const EMPTY_MESH: TriangleMesh = { positions: new Float32Array(0), indices: new Uint32Array(0) };

/** The rows of `values`, each `width` long, that `rows` lists. */
export function gather(values: Float32Array, width: number, rows: ArrayLike<number>): Float32Array {
  const picked = new Float32Array(width * rows.length);
  for (let row = 0; row < rows.length; row++)
    for (let k = 0; k < width; k++) picked[width * row + k] = values[width * rows[row] + k];
  return picked;
}

/** Drops the vertices that no triangle uses. `sources` gives each new vertex's old index. */
export function compact({ positions, indices }: TriangleMesh): TriangleMesh & { sources: Uint32Array } {
  const renamed = new Int32Array(positions.length / 3).fill(-1);
  const used = new Uint32Array(Math.min(renamed.length, indices.length));
  const newIndices = new Uint32Array(indices.length);
  let count = 0;
  for (let i = 0; i < indices.length; i++) {
    const vertex = indices[i];
    if (renamed[vertex] < 0) {
      used[count] = vertex;
      renamed[vertex] = count++;
    }
    newIndices[i] = renamed[vertex];
  }
  const sources = used.subarray(0, count);
  return { positions: gather(positions, 3, sources), indices: newIndices, sources };
}

/** Replaces each vertex by its target, and drops the triangles that are left with fewer than three. */
export function mergeVertices(indices: Uint32Array, targets: Uint32Array): Uint32Array {
  const merged = new Uint32Array(indices.length);
  let length = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const a = targets[indices[i]];
    const b = targets[indices[i + 1]];
    const c = targets[indices[i + 2]];
    if (a === b || b === c || c === a) continue;
    merged[length++] = a;
    merged[length++] = b;
    merged[length++] = c;
  }
  return merged.subarray(0, length);
}

/** For each vertex, the first one with the same key. */
export function firstAlike(positions: Float32Array, key: (x: number, y: number, z: number) => unknown): Uint32Array {
  const firsts = new Map<unknown, number>();
  return new Uint32Array(positions.length / 3).map((_, vertex) => {
    const name = key(positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]);
    if (!firsts.has(name)) firsts.set(name, vertex);
    return firsts.get(name) as number;
  });
}

/** The corners at each vertex: `corners[starts[v]]` up to `corners[starts[v + 1]]`, as places in `indices`. */
export function cornersByVertex(indices: Uint32Array, vertices: number): { starts: Uint32Array; corners: Uint32Array } {
  const starts = new Uint32Array(vertices + 1);
  for (let i = 0; i < indices.length; i++) starts[indices[i]]++;
  for (let vertex = 0; vertex < vertices; vertex++) starts[vertex + 1] += starts[vertex];
  const corners = new Uint32Array(indices.length);
  for (let i = indices.length - 1; i >= 0; i--) corners[--starts[indices[i]]] = i;
  return { starts, corners };
}

/** Drops pairs of triangles that lie back to back. They hold nothing, and are what a collapsed sheet leaves. */
export function dropFolds({ positions, indices }: TriangleMesh): TriangleMesh {
  const { starts, corners } = cornersByVertex(indices, positions.length / 3);
  const dropped = new Uint8Array(indices.length / 3);
  const kept = new Uint32Array(indices.length);
  let length = 0;
  for (let i = 0; i < indices.length; i += 3) {
    for (let at = starts[indices[i]]; at < starts[indices[i] + 1] && !dropped[i / 3]; at++) {
      const turn = corners[at] % 3;
      const other = corners[at] - turn;
      const reversed =
        indices[other + ((turn + 1) % 3)] === indices[i + 2] && indices[other + ((turn + 2) % 3)] === indices[i + 1];
      if (reversed && !dropped[other / 3]) dropped[i / 3] = dropped[other / 3] = 1;
    }
    if (!dropped[i / 3]) for (let corner = 0; corner < 3; corner++) kept[length++] = indices[i + corner];
  }
  return { positions, indices: kept.subarray(0, length) };
}

export function joinFloats(first: Float32Array, second: Float32Array): Float32Array {
  const joined = new Float32Array(first.length + second.length);
  joined.set(first);
  joined.set(second, first.length);
  return joined;
}

export function joinMeshes(first: TriangleMesh, second: TriangleMesh): TriangleMesh {
  const offset = first.positions.length / 3;
  const indices = new Uint32Array(first.indices.length + second.indices.length);
  indices.set(first.indices);
  for (let i = 0; i < second.indices.length; i++) indices[first.indices.length + i] = second.indices[i] + offset;
  return { positions: joinFloats(first.positions, second.positions), indices };
}
