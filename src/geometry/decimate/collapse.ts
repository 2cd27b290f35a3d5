// Three ways to take triangles out of a closed mesh, from the most careful to the one that cannot fail. Each only
// merges vertices into other vertices, which leaves every edge its twin, so the mesh stays closed.
import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { TriangleMesh } from '../../core/take.ts';
import type { Bounds } from '../../core/vector.ts';
import { compact, dropFolds, firstAlike, gather, mergeVertices } from '../mesh-edit.ts';
import { longestSide, pointBounds, triangleCount, wallMasks } from '../mesh-measure.ts';

/** Await this before the first collapse. */
export const simplifierReady: Promise<void> = MeshoptSimplifier.ready;

/** Collapsing stops at whichever of these comes first. */
export interface Goal {
  triangles: number;
  /** In metres. */
  error: number;
}

export interface Collapsed {
  /** `sources` gives each vertex's index before the collapse. */
  mesh: TriangleMesh & { sources: Uint32Array };
  /** About how far the surface has moved, in metres. */
  error: number;
}

/** For each vertex, the first one at the same place. */
export const samePlace = (positions: Float32Array): Uint32Array =>
  MeshoptSimplifier.generatePositionRemap(positions, 3);

/** Merges vertices at the same place, which the simplifier would take for a knot of seams and never move. */
export function weld({ positions, indices }: TriangleMesh): TriangleMesh {
  return compact({ positions, indices: mergeVertices(indices, samePlace(positions)) });
}

/**
 * Gives each cap its own copy of its rim. The simplifier takes that for a texture seam, and so collapses a rim only
 * along itself: caps stay on their walls.
 */
function cutAlongRims({ positions, indices }: TriangleMesh, walls: Uint8Array) {
  const sources = Array.from(walls, (_, vertex) => vertex);
  const owners = new Int8Array(walls.length).fill(-1);
  const copies = new Map<number, number>();
  const cut = indices.slice();
  for (let i = 0; i < indices.length; i += 3) {
    const wall = walls[indices[i]] & walls[indices[i + 1]] & walls[indices[i + 2]];
    for (let corner = i; corner < i + 3; corner++) {
      const vertex = indices[corner];
      if (owners[vertex] < 0) owners[vertex] = wall;
      if (owners[vertex] === wall) continue;
      const key = 64 * vertex + wall;
      if (!copies.has(key)) copies.set(key, sources.push(vertex) - 1);
      cut[corner] = copies.get(key) as number;
    }
  }
  return { positions: gather(positions, 3, sources), indices: cut, sources: Uint32Array.from(sources) };
}

/** Locks a vertex at each side of the mesh's box, so that the front of a wave stays where it is. */
function lockExtremes(positions: Float32Array): Uint8Array {
  const locks = new Uint8Array(positions.length / 3);
  for (let axis = 0; axis < 3; axis++) {
    let [lowest, highest] = [axis, axis];
    for (let i = axis; i < positions.length; i += 3) {
      if (positions[i] < positions[lowest]) lowest = i;
      if (positions[i] > positions[highest]) highest = i;
    }
    locks[(lowest - axis) / 3] = locks[(highest - axis) / 3] = 1;
  }
  return locks;
}

function simplify({ positions, indices }: TriangleMesh, goal: Goal): [indices: Uint32Array, error: number] {
  const target = Math.min(indices.length, 3 * Math.floor(goal.triangles));
  const [none, locks] = [new Float32Array(0), lockExtremes(positions)];
  return MeshoptSimplifier.simplifyWithAttributes(indices, positions, 3, none, 0, [], locks, target, goal.error, [
    'ErrorAbsolute',
  ]);
}

/** Collapses edges by quadric error, and keeps the caps on the walls of `bounds`. Many small caps can stall it. */
export function collapseWithinWalls(mesh: TriangleMesh, bounds: Bounds, goal: Goal): Collapsed {
  const cut = cutAlongRims(mesh, wallMasks(mesh.positions, bounds));
  const [indices, error] = simplify(cut, goal);
  return { mesh: compact(dropFolds({ ...mesh, indices: mergeVertices(indices, cut.sources) })), error };
}

/** Collapses edges by quadric error alone. */
export function collapseFreely(mesh: TriangleMesh, goal: Goal): Collapsed {
  const [indices, error] = simplify(mesh, goal);
  return { mesh: compact(dropFolds({ ...mesh, indices })), error };
}

/**
 * Merges the vertices in each cell of ever coarser grids. Crude, but it meets any count, even for open meshes. The
 * cells have the proportions of the mesh's box, so a shallow pool is not flattened first.
 */
export function collapseToGrid(mesh: TriangleMesh, triangles: number): Collapsed {
  const bounds = pointBounds(mesh.positions);
  const { min, max } = bounds;
  for (let cells = Math.min(1000, Math.ceil(4 * Math.sqrt(triangles))); ; cells = Math.floor(0.8 * cells)) {
    const cellOf = (value: number, axis: number) =>
      Math.min(cells - 1, Math.floor((cells * (value - min[axis])) / (max[axis] - min[axis] || 1)));
    const targets = firstAlike(
      mesh.positions,
      (x, y, z) => cellOf(x, 0) + cells * (cellOf(y, 1) + cells * cellOf(z, 2)),
    );
    const merged = dropFolds({ ...mesh, indices: mergeVertices(mesh.indices, targets) });
    if (triangleCount(merged) <= triangles)
      return { mesh: compact(merged), error: longestSide(bounds) / Math.max(2, 2 * cells) };
  }
}
