import { add, dot, length, scale, subtract, type Vec3, vectorAt } from '../../core/vector.ts';
import { windingInside } from './inside.ts';
import { areaVector, boundsOf, cellAt, joinTriangles, markedCorners, type Triangles } from './lattice.ts';
import { edgeLength, findSurfaces, type RimEdge } from './topology.ts';
import { trianglesOf, type WeldedMesh } from './weld.ts';

/** A connected surface, and the caps that close it. */
export interface Body {
  skin: Triangles;
  caps: Triangles;
  /** Of the skin and the caps together; negative when they face inward. */
  volume: number;
  /** Whether it is open on purpose, as a cup, a pipe or a ramp is, and not merely holed or without a base. */
  isSheet: boolean;
}

interface Opening {
  /** A fan from the middle of the rim. */
  cap: Triangles;
  /** The cap's normal, as long as its area in outline. */
  outline: Vec3;
  /** The mean cosine between the cap and the skin at the rim: near 1 for a hole in a wall, 0 for a neck. */
  flushness: number;
  /** False for one missing triangle, and for a seam where the surface goes on. */
  mayBeMouth: boolean;
}

// An opening's size is its area as a share of the skin's. A cup's mouth is about 0.15, a bowl's 0.5, a ramp's 1.
const SMALLEST_MOUTH = 0.05;
const SMALLEST_NECK = 0.001;
const LARGEST_BASE = 0.6;
/** A body with more openings than this is damaged, and its small ones are holes whatever their shape. */
const MOST_NECKS = 6;

function describeOpening({ points, corners }: WeldedMesh, rim: RimEdge[]): Opening {
  const point = (vertex: number): Vec3 => vectorAt(points, vertex);
  let perimeter = 0;
  let freeLength = 0;
  let moment: Vec3 = [0, 0, 0];
  let skinNormal: Vec3 = [0, 0, 0];
  for (const edge of rim) {
    const size = edgeLength(points, edge);
    const at = 3 * edge.face;
    const normal = areaVector(points, 3 * corners[at], 3 * corners[at + 1], 3 * corners[at + 2]);
    perimeter += size;
    if (edge.isFree) freeLength += size;
    moment = add(moment, scale(add(point(edge.from), point(edge.to)), size / 2));
    skinNormal = add(skinNormal, scale(normal, size / (length(normal) || 1)));
  }
  const middle = scale(moment, 1 / perimeter);
  const cap = new Float64Array(9 * rim.length);
  let outline: Vec3 = [0, 0, 0];
  rim.forEach(({ from, to }, index) => {
    cap.set([...point(to), ...point(from), ...middle], 9 * index);
    outline = add(outline, areaVector(cap, 9 * index, 9 * index + 3, 9 * index + 6));
  });
  const flushness = dot(skinNormal, outline) / (perimeter * length(outline));
  return { cap, outline, flushness, mayBeMouth: rim.length > 3 && freeLength > perimeter / 2 };
}

function measure(triangles: Triangles, apex: Vec3): { area: number; volume: number } {
  let area = 0;
  let volume = 0;
  for (let at = 0; at < triangles.length; at += 9) {
    const normal = areaVector(triangles, at, at + 3, at + 6);
    area += length(normal);
    volume += dot(normal, subtract([triangles[at], triangles[at + 1], triangles[at + 2]], apex)) / 3;
  }
  return { area, volume };
}

/** Splits a mesh into bodies. `up` is a unit vector: an opening that faces away from it is a missing base. */
export function findBodies(mesh: WeldedMesh, up: Vec3): Body[] {
  return findSurfaces(mesh).map(({ faces, rims }) => {
    const skin = trianglesOf(mesh, faces);
    const openings = rims.map((rim) => describeOpening(mesh, rim));
    const caps = joinTriangles(openings.map(({ cap }) => cap));
    const apex: Vec3 = [skin[0], skin[1], skin[2]];
    const { area, volume: skinVolume } = measure(skin, apex);
    const volume = skinVolume + measure(caps, apex).volume;
    const isDamaged = openings.filter(({ outline }) => length(outline) > 1e-5 * area).length > MOST_NECKS;
    const isSheet = openings.some(({ outline, flushness, mayBeMouth }) => {
      const size = length(outline) / area;
      if (size > LARGEST_BASE) return true;
      const facesDown = Math.sign(volume) * dot(outline, up) < -0.7 * length(outline);
      return mayBeMouth && !facesDown && size > (flushness < 0.25 && !isDamaged ? SMALLEST_NECK : SMALLEST_MOUTH);
    });
    return { skin, caps, volume, isSheet };
  });
}

export const closedSurface = (bodies: Body[]): Triangles =>
  joinTriangles(bodies.flatMap(({ skin, caps }) => [skin, caps]));

function turnInsideOut(body: Body): void {
  for (const triangles of [body.skin, body.caps])
    for (let at = 0; at < triangles.length; at += 9)
      for (let first = at; first < at + 3; first++)
        [triangles[first], triangles[first + 3]] = [triangles[first + 3], triangles[first]];
  body.volume = -body.volume;
}

/** Makes every body face outward, but for one that faces inward within the others, which is a cavity. */
export function faceOutward(bodies: Body[]): void {
  if (bodies.reduce((sum, { volume }) => sum + volume, 0) < 0) bodies.forEach(turnInsideOut);
  const inward = bodies.filter(({ volume }) => volume < 0);
  if (inward.length === 0) return;

  // The field's own lattice may cover only a corner of the mesh, so containment is judged on one that covers it all.
  const cells = 96;
  const counts: Vec3 = [cells + 3, cells + 3, cells + 3];
  const outer = closedSurface(bodies.filter(({ volume }) => volume > 0));
  const { min, max } = boundsOf(outer);
  const fit = (value: number, at: number): number => 1 + (cells * (value - min[at % 3])) / (max[at % 3] - min[at % 3]);
  const inside = windingInside(outer.map(fit), counts);
  for (const body of inward) {
    const points = body.skin.map(fit);
    for (let at = 0; at < points.length; at += 3) {
      const cell = cellAt(counts, points[at], points[at + 1], points[at + 2]);
      if (cell >= 0 && markedCorners(inside, counts, cell) > 0) continue;
      turnInsideOut(body);
      break;
    }
  }
}
