// A quick first pass over a mesh that is far finer than it needs to be. The quadric simplifier spends as long on a
// vertex in the middle of a flat cap as on the crest of a wave. This pass merges such vertices into their neighbours
// with no quadrics, no sorting and no adjacency, and leaves every real choice to the simplifier.
import type { TriangleMesh } from '../../core/take.ts';
import type { Bounds } from '../../core/vector.ts';
import { compact, gather, mergeVertices } from '../mesh-edit.ts';
import { areaNormal, squaredDistance, triangleCount, wallMasks } from '../mesh-measure.ts';
import { unitNormals } from '../normals.ts';
import type { Goal } from './collapse.ts';

/** A round that keeps more than this share of the triangles is the last. */
const WORTHWHILE = 0.8;
/** The squared cosine of the most that a triangle may turn in one round. */
const TURN_LIMIT = 0.5;
/** Added to a vertex's wall mask if it has a triangle that is on no wall. */
const FREE = 1 << 6;

/** What a vertex may do in a round. */
const [STAYS, MAY_MOVE, MOVED] = [0, 1, 2];

/** Smooth normals of the free surface, the part that is on no wall. Marks that part's vertices in `masks`. */
function freeNormals({ positions, indices }: TriangleMesh, masks: Uint8Array): Float32Array {
  const sums = new Float32Array(positions.length);
  const normal = new Float64Array(3);
  for (let i = 0; i < indices.length; i += 3) {
    if (masks[indices[i]] & masks[indices[i + 1]] & masks[indices[i + 2]] & ~FREE) continue;
    areaNormal(positions, indices[i], indices[i + 1], indices[i + 2], normal);
    for (let corner = i; corner < i + 3; corner++) {
      const vertex = indices[corner];
      masks[vertex] |= FREE;
      for (let axis = 0; axis < 3; axis++) sums[3 * vertex + axis] += normal[axis];
    }
  }
  return unitNormals(sums);
}

/**
 * A vertex may move if the surface is nearly flat along all its edges. A chord of twice an edge's length strays from
 * the surface by about half of that length times the turn of the normal. The rim of a cap stays as it is.
 */
function findMovable(mesh: TriangleMesh, normals: Float32Array, masks: Uint8Array, tolerance: number): Uint8Array {
  const { positions, indices } = mesh;
  const states = masks.map((mask) => (mask > FREE ? STAYS : MAY_MOVE));
  const limit = 4 * tolerance * tolerance;
  for (let i = 0; i < indices.length; i += 3) {
    if (masks[indices[i]] & masks[indices[i + 1]] & masks[indices[i + 2]] & ~FREE) continue;
    for (let corner = 0, a = indices[i + 2]; corner < 3; a = indices[i + corner++]) {
      const b = indices[i + corner];
      if (a < b && squaredDistance(positions, a, b) * squaredDistance(normals, a, b) > limit)
        states[a] = states[b] = STAYS;
    }
  }
  return states;
}

/** Sends each movable vertex to a neighbour that stays and is on all of its walls. */
function chooseTargets({ indices }: TriangleMesh, states: Uint8Array, masks: Uint8Array): Uint32Array {
  const targets = new Uint32Array(states.length);
  for (let vertex = 0; vertex < targets.length; vertex++) targets[vertex] = vertex;
  for (let i = 0; i < indices.length; i += 3)
    for (let corner = 0, to = indices[i + 2]; corner < 3; to = indices[i + corner++]) {
      const from = indices[i + corner];
      if (states[from] !== MAY_MOVE || states[to] === MOVED || masks[from] & ~masks[to]) continue;
      targets[from] = to;
      states[from] = MOVED;
      states[to] = STAYS;
    }
  return targets;
}

/** Takes back the moves that would turn a triangle over. That changes other triangles, which are then checked again. */
function undoFlips({ positions, indices }: TriangleMesh, targets: Uint32Array): void {
  const before = new Float64Array(3);
  const after = new Float64Array(3);
  const dueInSweep = new Uint32Array(targets.length);
  for (let sweep = 0, undone = true; undone; sweep++) {
    undone = false;
    for (let i = 0; i < indices.length; i += 3) {
      const a = indices[i];
      const b = indices[i + 1];
      const c = indices[i + 2];
      if (dueInSweep[a] < sweep && dueInSweep[b] < sweep && dueInSweep[c] < sweep) continue;
      const newA = targets[a];
      const newB = targets[b];
      const newC = targets[c];
      if (newA === newB || newB === newC || newC === newA || (newA === a && newB === b && newC === c)) continue;
      areaNormal(positions, a, b, c, before);
      areaNormal(positions, newA, newB, newC, after);
      const dot = before[0] * after[0] + before[1] * after[1] + before[2] * after[2];
      const squares =
        (before[0] * before[0] + before[1] * before[1] + before[2] * before[2]) *
        (after[0] * after[0] + after[1] * after[1] + after[2] * after[2]);
      if (dot > 0 && dot * dot > TURN_LIMIT * squares) continue;
      const vertex = newA !== a ? a : newB !== b ? b : c;
      targets[vertex] = vertex;
      dueInSweep[vertex] = sweep + 1;
      undone = true;
    }
  }
}

/**
 * Merges vertices where that moves the surface by less than about `goal.error`. Caps keep their exact shape. It works
 * in rounds, each of which may halve the mesh, and starts none once it is down to `goal.triangles`.
 */
export function thin(mesh: TriangleMesh, bounds: Bounds, goal: Goal): TriangleMesh {
  let current = mesh;
  let masks = wallMasks(mesh.positions, bounds);
  let normals = freeNormals(mesh, masks);
  while (triangleCount(current) > goal.triangles) {
    const targets = chooseTargets(current, findMovable(current, normals, masks, goal.error), masks);
    undoFlips(current, targets);
    const next = compact({ positions: current.positions, indices: mergeVertices(current.indices, targets) });
    if (triangleCount(next) >= WORTHWHILE * triangleCount(current)) return next;
    const oldMasks = masks;
    masks = new Uint8Array(next.sources.length).map((_, vertex) => oldMasks[next.sources[vertex]]);
    normals = gather(normals, 3, next.sources);
    current = next;
  }
  return current;
}
