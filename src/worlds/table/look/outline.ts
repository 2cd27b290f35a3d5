// The table as seen from above: where the cloth, the cushions, the rail and the pockets are.

import { clamp, most, sum } from '../../../core/numbers.ts';
import type { Vec2 } from '../../../core/vector.ts';
import { distanceToPath } from '../../../geometry/path.ts';
import { circle, Region } from '../../../geometry/region.ts';

export interface Disc {
  position: Vec2;
  radius: number;
}

export interface TablePlan {
  /** A circle about the origin, or a simple polygon of either winding. */
  rim: { radius: number } | { points: Vec2[] };
  pockets: Disc[];
  bumpers: Disc[];
  ballRadius: number;
}

export interface Outline {
  /** The unit of the table's trim. On a full-size pool table it is a ball's radius. */
  trim: number;
  /** The rim's corners, with the first again at the end. */
  rim: Vec2[];
  /** From the rim to the outside of the rail. */
  border: number;
  playing: Region;
  holes: Region;
  /** The playing area and what lies under the cushions, holes included. */
  bed: Region;
  /** The leather round the back of each pocket. */
  liners: Region;
  rail: Region;
  whole: Region;
  regionOf(polygons: Vec2[][]): Region;
}

// In trims.
export const CUSHION_WIDTH = 1.7;
export const LINER_WIDTH = 0.65;
/** A liner stands this far into its pocket, so that it hides the end of the cushion. */
const LINER_PROUD = 0.04;
const BORDER = 5.6;
/** The wood behind a pocket, which has room for its number. */
export const BEHIND_POCKET = 3.1;
/** The rail widens by up to this much all round, rather than bulge a little at a pocket. */
const SLIGHT_BULGE = 1;
const FILLET = 5;

/** The square root of a full-size table's area, in ball radii. */
const FULL_SIZE = 63;

/** Enough to look round, and to stay within a twentieth of a ball's radius of the circle. */
const rimSegments = (ballRadii: number): number => clamp(12 * Math.ceil(Math.sqrt(0.7 * ballRadii)), 120, 600);

/** Fewer segments for each of many round things keep the file small. */
export const segmentsFor = (count: number): number => 4 * Math.round(clamp(22 / Math.sqrt(count), 3, 10));

export function outlineOf({ rim: given, pockets, ballRadius }: TablePlan): Outline {
  const corners =
    'radius' in given ? circle([0, 0], given.radius, rimSegments(given.radius / ballRadius)) : given.points;
  const rim = [...corners, corners[0]];
  const area = Math.abs(sum(corners.map(([x, y], k) => x * rim[k + 1][1] - y * rim[k + 1][0]))) / 2;
  const trim = Math.sqrt((ballRadius * Math.sqrt(area)) / FULL_SIZE);
  const regionOf = (polygons: Vec2[][]): Region => Region.of(polygons, trim / 10_000);
  const discs = (margin: number): Region =>
    regionOf(
      pockets.map(({ position, radius }) => circle(position, radius + margin * trim, segmentsFor(pockets.length))),
    );

  const playing = regionOf([corners]);
  const needs = pockets.map(({ position, radius }) => {
    const outside = distanceToPath(position, rim) * (playing.contains(position) ? -1 : 1);
    return (outside + radius) / trim + LINER_WIDTH + BEHIND_POCKET;
  });
  const border =
    trim * most([BORDER, ...needs.filter((need) => need < BORDER + SLIGHT_BULGE).map((need) => need + 0.05)]);
  const whole = playing
    .grown(border + FILLET * trim, 'round')
    .plus(discs(LINER_WIDTH + BEHIND_POCKET + FILLET))
    .grown(-FILLET * trim, 'round');

  const holes = discs(0);
  const bed = playing.grown(CUSHION_WIDTH * trim).within(playing.grown(2 * CUSHION_WIDTH * trim, 'round'));
  const liners = discs(LINER_WIDTH)
    .minus(discs(-LINER_PROUD))
    .minus(playing.grown(0.6 * CUSHION_WIDTH * trim));
  const rail = whole.minus(bed).minus(discs(LINER_WIDTH / 2));
  return { trim, rim, border, playing, holes, bed, liners, rail, whole, regionOf };
}
