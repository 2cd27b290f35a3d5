// Side s of a mesh runs from corner s to the next corner of the same triangle.

import { length } from '../../core/vector.ts';
import { nextCorner } from '../mesh-measure.ts';
import { TripleIndex } from '../triple-index.ts';
import { areaVector } from './lattice.ts';
import type { WeldedMesh } from './weld.ts';

/** An edge along which a surface ends, directed as its triangle runs. */
export interface RimEdge {
  from: number;
  to: number;
  face: number;
  /** Whether no other triangle meets it. Otherwise it is a seam between three or more. */
  isFree: boolean;
}

/** Triangles that hang together and wind the same way, and the closed loops in which they end. */
interface Surface {
  faces: number[];
  rims: RimEdge[][];
}

interface Edges {
  /** The edge that each side lies on. */
  ofSide: Int32Array;
  /** How many sides lie on each edge. */
  uses: Int32Array;
  /** For each edge, its sides XORed together: on an edge with two, each gives the other. */
  sides: Int32Array;
}

function findEdges(corners: Int32Array): Edges {
  const index = new TripleIndex(corners.length);
  const ofSide = corners.map((from, side) => {
    const to = corners[nextCorner(side)];
    return index.idOf(Math.min(from, to), Math.max(from, to), 0);
  });
  const edges = { ofSide, uses: new Int32Array(index.size), sides: new Int32Array(index.size) };
  ofSide.forEach((edge, side) => {
    edges.uses[edge]++;
    edges.sides[edge] ^= side;
  });
  return edges;
}

/** Splits a mesh where other than two triangles meet, and winds each patch as most of its area was wound. */
function orientPatches({ points, corners }: WeldedMesh, { ofSide, uses, sides }: Edges): number[][] {
  const sense = new Int8Array(corners.length / 3);
  const patches: number[][] = [];
  for (let seed = 0; seed < sense.length; seed++) {
    if (sense[seed]) continue;
    sense[seed] = 1;
    const patch = [seed];
    let agreement = 0;
    for (const face of patch) {
      const at = 3 * face;
      agreement += sense[face] * length(areaVector(points, 3 * corners[at], 3 * corners[at + 1], 3 * corners[at + 2]));
      for (let side = at; side < at + 3; side++) {
        if (uses[ofSide[side]] !== 2) continue;
        const facing = sides[ofSide[side]] ^ side;
        const neighbour = Math.floor(facing / 3);
        if (sense[neighbour]) continue;
        sense[neighbour] = corners[facing] === corners[side] ? -sense[face] : sense[face];
        patch.push(neighbour);
      }
    }
    for (const face of patch) {
      if (sense[face] === (agreement < 0 ? -1 : 1)) continue;
      corners.subarray(3 * face, 3 * face + 3).reverse();
      ofSide.subarray(3 * face, 3 * face + 2).reverse();
    }
    patches.push(patch);
  }
  return patches;
}

/** The sides of `faces` that no opposite side cancels. `balance` is scratch space, zero for each edge. */
function rimEdges(corners: Int32Array, { ofSide, uses }: Edges, faces: number[], balance: Int32Array): RimEdge[] {
  const direction = (side: number): number => (corners[side] < corners[nextCorner(side)] ? 1 : -1);
  for (const face of faces)
    for (let side = 3 * face; side < 3 * face + 3; side++) balance[ofSide[side]] += direction(side);
  const rim: RimEdge[] = [];
  for (const face of faces)
    for (let side = 3 * face; side < 3 * face + 3; side++) {
      if (balance[ofSide[side]] * direction(side) <= 0) continue;
      balance[ofSide[side]] -= direction(side);
      rim.push({ from: corners[side], to: corners[nextCorner(side)], face, isFree: uses[ofSide[side]] === 1 });
    }
  return rim;
}

export function edgeLength(points: Float64Array, { from, to }: RimEdge): number {
  const along = (axis: number): number => points[3 * to + axis] - points[3 * from + axis];
  return length([along(0), along(1), along(2)]);
}

/**
 * Sorts rim edges into loops. Where rims touch, it takes the shortest way round, so a crack or a missing triangle is
 * a loop of its own. There is always a way, since as many rim edges leave a vertex as reach it.
 */
function traceLoops(points: Float64Array, edges: RimEdge[]): RimEdge[][] {
  interface Path {
    edge: RimEdge;
    distance: number;
    before?: Path;
  }
  const leaving = new Map<number, RimEdge[]>(edges.map((edge) => [edge.from, []]));
  const exits = (vertex: number): RimEdge[] => leaving.get(vertex) ?? [];
  for (const edge of edges) exits(edge.from).push(edge);

  const shortestLoop = (first: RimEdge): Path => {
    const frontier: Path[] = [{ edge: first, distance: 0 }];
    const reached = new Set<number>();
    for (;;) {
      let nearest = 0;
      for (let index = 1; index < frontier.length; index++)
        if (frontier[index].distance < frontier[nearest].distance) nearest = index;
      const [path] = frontier.splice(nearest, 1);
      if (path.edge.to === first.from) return path;
      if (reached.has(path.edge.to)) continue;
      reached.add(path.edge.to);
      for (const edge of exits(path.edge.to))
        frontier.push({ edge, distance: path.distance + edgeLength(points, edge), before: path });
    }
  };

  const loops: RimEdge[][] = [];
  for (const first of edges) {
    if (!exits(first.from).includes(first)) continue;
    const loop: RimEdge[] = [];
    for (let path: Path | undefined = shortestLoop(first); path; path = path.before) loop.push(path.edge);
    for (const edge of loop) exits(edge.from).splice(exits(edge.from).indexOf(edge), 1);
    loops.push(loop);
  }
  return loops;
}

/** Rewinds the mesh's triangles to agree. Each closed patch is a surface, and so is each set of open ones that touch. */
export function findSurfaces(mesh: WeldedMesh): Surface[] {
  const { points, corners } = mesh;
  const edges = findEdges(corners);
  const balance = new Int32Array(edges.uses.length);
  const leader = Int32Array.from({ length: points.length / 3 }, (_, vertex) => vertex);
  const groupOf = (start: number): number => {
    let vertex = start;
    while (leader[vertex] !== vertex) vertex = leader[vertex] = leader[leader[vertex]];
    return vertex;
  };

  const surfaces: Surface[] = [];
  const open: { faces: number[]; vertex: number }[] = [];
  for (const faces of orientPatches(mesh, edges)) {
    const rim = rimEdges(corners, edges, faces, balance);
    if (rim.length === 0) surfaces.push({ faces, rims: [] });
    else open.push({ faces, vertex: rim[0].from });
    for (const { from } of rim) leader[groupOf(from)] = groupOf(rim[0].from);
  }
  const groups = new Map<number, number[]>();
  for (const { faces, vertex } of open) {
    const group = groups.get(groupOf(vertex));
    if (group) for (const face of faces) group.push(face);
    else groups.set(groupOf(vertex), faces);
  }
  for (const faces of groups.values())
    surfaces.push({ faces, rims: traceLoops(points, rimEdges(corners, edges, faces, balance)) });
  return surfaces;
}
