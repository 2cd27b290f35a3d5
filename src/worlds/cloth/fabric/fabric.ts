// What a sheet, some strands and a mesh all become: masses and springs, with no material yet.
import { badInput } from '../../../core/errors.ts';
import { cross, distance, dot, subtract, unit, type Vec3 } from '../../../core/vector.ts';

/** Setting up more than this would run out of memory. */
const MOST_VERTICES = 500_000;

interface Spring {
  a: number;
  b: number;
  type: 'stretch' | 'shear';
  /** Its stiffness in N/m, as a multiple of the material's. */
  ratio: number;
}

/**
 * Provot's bend spring joins two vertices across a third, and so barely changes length in a gentle curve. This one
 * pulls the third toward the line between them, which gives the same bending stiffness at any resolution.
 */
export interface Bend {
  /** Three in a row, or the ends of an edge and the vertices on each side of it. */
  vertices: number[];
  /** The positions, so weighted, add up to a vector as long as the angle of the fold in radians. */
  weights: number[];
  /** Its stiffness in N·m, as a multiple of the material's. */
  ratio: number;
}

export interface Fabric {
  /** In metres, at rest. */
  points: Vec3[];
  /** Each vertex's share of the area, in m². */
  areas: number[];
  springs: Spring[];
  bends: Bend[];
  /** Three vertices for each triangle. A length of a strand is its first vertex and then its second twice. */
  faces: Uint32Array;
  /** A sheet's vertices across and down. */
  grid?: [columns: number, rows: number];
  strands?: Strand[];
}

export interface Strand {
  /** Its root and its tip. The vertices between them are the rest of it. */
  first: number;
  last: number;
  /** The index of its item in the scene's `strands`. */
  item: number;
}

export function checkVertexCount(count: number, place: string, fix: string): void {
  if (count > MOST_VERTICES)
    throw badInput(`that makes ${count} vertices, and a cloth can have ${MOST_VERTICES}. ${fix}`, { place });
}

/** The bend at the middle one of three vertices in a row, which stands for a strip of this width. */
export function bendInRow(points: Vec3[], before: number, middle: number, after: number, width: number): Bend {
  const back = distance(points[before], points[middle]);
  const ahead = distance(points[middle], points[after]);
  return {
    vertices: [before, middle, after],
    weights: [1 / back, -1 / back - 1 / ahead, 1 / ahead],
    ratio: (2 * width) / (back + ahead),
  };
}

/** For each vertex, the vertices that share a spring with it. */
export function neighboursOf({ points, springs }: Fabric): number[][] {
  const neighbours = points.map((): number[] => []);
  for (const { a, b } of springs) {
    neighbours[a].push(b);
    neighbours[b].push(a);
  }
  return neighbours;
}

/** The sets of vertices that are joined to each other through vertices that `belong`, each in breadth-first order. */
export function piecesOf(neighbours: number[][], belongs: (vertex: number) => boolean = () => true): number[][] {
  const seen = new Uint8Array(neighbours.length);
  const pieces: number[][] = [];
  for (let start = 0; start < neighbours.length; start++) {
    if (seen[start] || !belongs(start)) continue;
    const piece = [start];
    seen[start] = 1;
    for (const vertex of piece)
      for (const next of neighbours[vertex])
        if (!seen[next] && belongs(next)) {
          seen[next] = 1;
          piece.push(next);
        }
    pieces.push(piece);
  }
  return pieces;
}

/** Whether it has faces, and a direction lies in the plane of every one. */
export function isEdgeOn({ points, faces }: Fabric, direction: Vec3): boolean {
  for (let at = 0; at < faces.length; at += 3) {
    const [a, b, c] = [points[faces[at]], points[faces[at + 1]], points[faces[at + 2]]];
    if (Math.abs(dot(unit(cross(subtract(b, a), subtract(c, a))), unit(direction))) > 1e-3) return false;
  }
  return faces.length > 0;
}
