// Springs for any triangles. Each is as stiff as the area beside it, as in Van Gelder, "Approximate Simulation of
// Elastic Membranes by Triangulated Spring Meshes" (1998).

import { mean, square, sum, times } from '../../../core/numbers.ts';
import { cross, distance, dot, length, subtract, unit, type Vec3 } from '../../../core/vector.ts';
import { nextCorner } from '../../../geometry/mesh-measure.ts';
import type { Bend, Fabric } from './fabric.ts';
import { cornersByEdge } from './weld.ts';

/** A vertex is at least this share of the mean mass, so that a sliver's corner is not flung about. */
const LIGHTEST = 0.05;
/** A triangle lower than this share of an edge has no side of it on which to fold. */
const FLATTEST = 1e-3;

/** Where a vertex is, seen from an edge: how far along it, as a share, and how far out. */
function wingOf(from: Vec3, to: Vec3, tip: Vec3): { along: number; height: number; out: Vec3; cosine: number } {
  const edge = subtract(to, from);
  const along = dot(subtract(tip, from), edge) / dot(edge, edge);
  const out = cross(unit(edge), subtract(tip, from));
  return {
    along,
    height: length(out),
    out: unit(out),
    cosine: dot(unit(subtract(from, tip)), unit(subtract(to, tip))),
  };
}

/** The bend across the edge ab, and whether that edge is only the diagonal of a flat quad. */
function hingeOf(
  points: Vec3[],
  a: number,
  b: number,
  c: number,
  d: number,
): { bend: Bend; isDiagonal: boolean } | undefined {
  const [left, right] = [c, d].map((tip) => wingOf(points[a], points[b], points[tip]));
  const edge = distance(points[a], points[b]);
  if (Math.min(left.height, right.height) < FLATTEST * edge) return undefined;
  const ofB = -left.along / left.height - right.along / right.height;
  const [ofC, ofD] = [1 / left.height, 1 / right.height];
  return {
    bend: {
      vertices: [a, b, c, d],
      weights: [-ofB - ofC - ofD, ofB, ofC, ofD],
      ratio: (2 * edge) / (left.height + right.height),
    },
    isDiagonal: dot(left.out, right.out) < -0.95 && [left, right].every(({ cosine }) => Math.abs(cosine) < 0.2),
  };
}

export function meshFabric(points: Vec3[], faces: Uint32Array): Fabric {
  const faceAreas = times(faces.length / 3, (face) => {
    const [a, b, c] = times(3, (corner) => points[faces[3 * face + corner]]);
    return length(cross(subtract(b, a), subtract(c, a))) / 2;
  });
  const areas = points.map(() => 0);
  faces.forEach((vertex, corner) => {
    areas[vertex] += faceAreas[Math.floor(corner / 3)] / 3;
  });
  const least = LIGHTEST * mean(areas);
  const fabric: Fabric = { points, areas: areas.map((area) => Math.max(area, least)), springs: [], bends: [], faces };

  for (const corners of cornersByEdge(faces)) {
    const [a, b] = [faces[corners[0]], faces[nextCorner(corners[0])]];
    const tips = corners.map((corner) => faces[nextCorner(nextCorner(corner))]);
    const hinges = tips.slice(1).flatMap((tip, index) => hingeOf(points, a, b, tips[index], tip) ?? []);
    fabric.bends.push(...hinges.map(({ bend }) => bend));
    const area = Math.max(least, sum(corners.map((corner) => faceAreas[Math.floor(corner / 3)])));
    const ratio = area / square(distance(points[a], points[b]));
    if (tips.length === 2 && hinges[0]?.isDiagonal)
      fabric.springs.push(
        { a, b, type: 'shear', ratio: 2 * ratio },
        { a: tips[0], b: tips[1], type: 'shear', ratio: 2 * ratio },
      );
    else fabric.springs.push({ a, b, type: 'stretch', ratio });
  }
  return fabric;
}
