import type { TriangleMesh } from '../core/take.ts';
import { type Bounds, byAxis, type Vec3 } from '../core/vector.ts';
import { type Body, closedSurface, faceOutward, findBodies } from './field/bodies.ts';
import { markSurrounded, windingInside } from './field/inside.ts';
import { joinTriangles, type Triangles } from './field/lattice.ts';
import { nearestDistances } from './field/nearest.ts';
import { fillPockets } from './field/pockets.ts';
import { middleOfThinParts } from './field/thin-parts.ts';
import { trianglesOf, weld } from './field/weld.ts';

/** Signed distances in metres, negative inside, at the nodes `origin + spacing · (i, j, k)`, with x fastest. */
export interface DistanceField {
  origin: Vec3;
  spacing: number;
  counts: Vec3;
  values: Float32Array;
}

/** Lengths are in metres, in the mesh's own frame. */
export interface DistanceFieldOptions {
  spacing: number;
  /** The nodes cover at least this. The mesh may reach far outside it. */
  region: Bounds;
  /** Distances are clamped to this. */
  band: number;
  /**
   * - `volume`: all that the mesh encloses once its openings are capped.
   * - `solid`: what it encloses, but a cup, pipe or ramp made of one sheet stays a wall. Thin parts are thickened.
   * - `shell`: only the surface, thickened.
   */
  role: 'volume' | 'solid' | 'shell';
  /** Half the thickness of the thinnest wall of a `solid`, and of every wall of a `shell`. Default: `spacing`. */
  minHalfThickness?: number;
  /** The unit vector that points up, by which a `solid` tells a cup from a statue with no base. Default: +Y. */
  up?: Vec3;
}

function signedDistances(surface: Triangles, counts: Vec3, band: number, inside: Uint8Array): Float32Array {
  const values = nearestDistances(surface, counts, band, inside);
  for (let node = 0; node < values.length; node++) if (inside[node]) values[node] = -values[node];
  return values;
}

function shellField(surface: Triangles, counts: Vec3, band: number, halfThickness: number): Float32Array {
  const values = nearestDistances(surface, counts, band + halfThickness);
  for (let node = 0; node < values.length; node++) values[node] -= halfThickness;
  return values;
}

function volumeField(bodies: Body[], counts: Vec3, band: number): Float32Array {
  faceOutward(bodies);
  const closed = closedSurface(bodies);
  const inside = windingInside(closed, counts);
  const open = bodies.filter(({ caps }) => caps.length > 0);
  if (open.length > 0) markSurrounded(joinTriangles(open.map(({ skin }) => skin)), counts, inside);
  return signedDistances(closed, counts, band, inside);
}

function solidField(bodies: Body[], counts: Vec3, band: number, halfThickness: number): Float32Array {
  const filled = bodies.filter(({ isSheet }) => !isSheet);
  const sheets = bodies.filter(({ isSheet }) => isSheet).map(({ skin }) => skin);
  faceOutward(filled);
  const closed = closedSurface(filled);
  const inside = windingInside(closed, counts);
  const values = signedDistances(closed, counts, band, inside);

  const thin = joinTriangles([...sheets, middleOfThinParts(closed, counts, inside, halfThickness, band)]);
  if (thin.length > 0) {
    const walls = shellField(thin, counts, band, halfThickness);
    for (let node = 0; node < values.length; node++) values[node] = Math.min(values[node], walls[node]);
  }
  const hasCavity = filled.some(({ volume }) => volume < -1);
  if (sheets.length > 0 && !hasCavity) fillPockets(values, counts, halfThickness);
  return values;
}

/**
 * Samples the signed distance to triangle meshes, which may be open, wound any way, doubled or overlapping.
 *
 * The inside is where the winding number is not zero, as in Jacobson, Kavan and Sorkine-Hornung, "Robust
 * Inside-Outside Segmentation using Generalized Winding Numbers" (2013). They sum solid angles at each point. Here the
 * mesh is rewound and its holes are capped, which makes the number whole, so that one sweep along the rows finds it,
 * and gives a surface across each hole from which to measure.
 */
export function distanceField(meshes: TriangleMesh[], options: DistanceFieldOptions): DistanceField {
  const { spacing, region, role, minHalfThickness = spacing, up = [0, 1, 0] } = options;
  const origin: Vec3 = [...region.min];
  const counts = byAxis((axis) => Math.max(2, Math.ceil((region.max[axis] - origin[axis]) / spacing) + 1));
  const band = options.band / spacing;
  const halfThickness = minHalfThickness / spacing;
  const mesh = weld(meshes, origin, spacing);

  let values: Float32Array;
  if (role === 'shell') values = shellField(trianglesOf(mesh), counts, band, halfThickness);
  else if (role === 'volume') values = volumeField(findBodies(mesh, up), counts, band);
  else values = solidField(findBodies(mesh, up), counts, band, halfThickness);
  for (let node = 0; node < values.length; node++) values[node] = Math.max(-band, values[node]) * spacing;
  return { origin, spacing, counts, values };
}
