// The things on a table, as the plan shows them and as the pointer finds them.

import { linearColor } from '../../../core/color.ts';
import { least, most, times } from '../../../core/numbers.ts';
import type { Vec2 } from '../../../core/vector.ts';
import type { Disc } from '../../../engines/spheres/arena.ts';
import type { Goal, RegionShape } from '../../../worlds/table/goal-schema.ts';
import { usualBall } from '../../../worlds/table/look/ball.ts';
import { apart, insideRim, toBox } from '../../../worlds/table/plane.ts';
import type { TableScene } from '../../../worlds/table/schema.ts';
import { type Table, tableOf } from '../../../worlds/table/table.ts';
import { gridBelow, snapped } from '../fields.tsx';
import { hexOf } from '../paths.tsx';

/** A `region` is one of the scene's named ones, and a `spot` is the shape in the goal with that index. */
type Sort = 'ball' | 'bumper' | 'pocket' | 'region' | 'spot';

export interface Piece extends Disc {
  sort: Sort;
  index: number;
  title: string;
  /** A box has half its sides here, and no radius. */
  half?: Vec2;
}

export interface Layout {
  table: Table;
  /** From the lowest to the uppermost. */
  pieces: Piece[];
  /** Of each ball. */
  colors: string[];
  centre: Vec2;
  /** Of the rim with its pockets. */
  size: Vec2;
  /** The longer side of the rim. */
  span: number;
  /** What positions are rounded to. */
  grid: number;
}

export const isZone = ({ sort }: Piece): boolean => sort === 'region' || sort === 'spot';

export const isTheSame = (a?: Pick<Piece, 'sort' | 'index'>, b?: Pick<Piece, 'sort' | 'index'>): boolean =>
  a !== undefined && a.sort === b?.sort && a.index === b.index;

export function shapeOf(goal: Goal): RegionShape | undefined {
  const given = goal.passes ?? goal.endsIn;
  return typeof given === 'object' ? given : undefined;
}

function zoneOf({ circle, box }: RegionShape): Pick<Piece, 'position' | 'radius' | 'half'> {
  if (circle) return { position: circle.center, radius: circle.radius };
  const { min, max } = box as NonNullable<typeof box>;
  const half: Vec2 = [(max[0] - min[0]) / 2, (max[1] - min[1]) / 2];
  return { position: [min[0] + half[0], min[1] + half[1]], radius: 0, half };
}

function boundsOf(discs: Disc[]): { centre: Vec2; size: Vec2 } {
  const [low, high] = [
    [0, 1].map((axis) => least(discs.map(({ position, radius }) => position[axis] - radius))),
    [0, 1].map((axis) => most(discs.map(({ position, radius }) => position[axis] + radius))),
  ];
  return { centre: [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2], size: [high[0] - low[0], high[1] - low[1]] };
}

/** Throws if the scene has no table, as when its rim crosses itself. */
export function layoutOf(scene: TableScene): Layout {
  const table = tableOf(scene);
  const { rim, pockets, bumpers, balls } = table;
  const piece = (
    sort: Sort,
    index: number,
    title: string,
    { position, radius, half }: Omit<Piece, 'sort' | 'index' | 'title'>,
  ): Piece => ({ sort, index, title, position, radius, half });
  const pieces = [
    ...scene.regions.map((region, index) => piece('region', index, region.name, zoneOf(region))),
    ...scene.goals.flatMap((goal, index) => {
      const shape = shapeOf(goal);
      return shape ? piece('spot', index, `spot of goal ${index}`, zoneOf(shape)) : [];
    }),
    ...pockets.map((pocket, index) => piece('pocket', index, `pocket ${index}`, pocket)),
    ...bumpers.map((bumper, index) => piece('bumper', index, `bumper ${index}`, bumper)),
    ...balls.map((ball, index) => piece('ball', index, scene.balls[index].name ?? ball.title, ball)),
  ];
  const edge: Disc[] =
    'radius' in rim
      ? [{ position: [0, 0], radius: rim.radius }]
      : rim.points.map((position) => ({ position, radius: 0 }));
  return {
    table,
    pieces,
    colors: balls.map(({ color }, index) => hexOf(color ? linearColor(color) : usualBall(index).color)),
    ...boundsOf([...edge, ...pockets]),
    span: most(boundsOf(edge).size),
    grid: gridBelow(least(balls.map(({ radius }) => radius)) / 20),
  };
}

/** How far a point is outside a piece, and negative within it. */
function outside({ position, radius, half }: Piece, [x, y]: Vec2): number {
  return half ? toBox(x - position[0], y - position[1], ...half) : apart(position, [x, y]) - radius;
}

/** The nearest ball or bumper within `reach` of a point, or else the pocket or the smallest zone that it is in. */
export function pieceAt({ pieces }: Layout, point: Vec2, reach: number): Piece | undefined {
  const solids = pieces.filter(({ sort }) => sort === 'ball' || sort === 'bumper');
  const [nearest] = solids.toSorted((a, b) => outside(a, point) - outside(b, point));
  if (outside(nearest, point) <= reach) return nearest;
  const area = ({ sort, radius, half }: Piece): number =>
    sort === 'pocket' ? 0 : half ? half[0] * half[1] : radius ** 2;
  return pieces.filter((piece) => outside(piece, point) <= reach / 2).sort((a, b) => area(a) - area(b))[0];
}

/** From a disc to the nearest thing that it may not start in. */
function roomFor({ table, pieces }: Layout, piece: Pick<Piece, 'sort' | 'index' | 'radius'>, at: Vec2): number {
  const isBall = piece.sort === 'ball';
  const gaps = pieces.flatMap((other) => {
    if (isTheSame(piece, other) || isZone(other) || (!isBall && other.sort !== 'ball')) return [];
    return outside(other, at) - (other.sort === 'pocket' ? 0 : piece.radius);
  });
  return Math.min(insideRim(table.rim, ...at) - (isBall ? piece.radius : 0), least(gaps));
}

const RING_POINTS = 48;

/** The place nearest to `wanted` where a ball or a bumper overlaps nothing, if there is any. */
export function freePlace(
  layout: Layout,
  piece: Pick<Piece, 'sort' | 'index' | 'radius'>,
  wanted: Vec2,
): Vec2 | undefined {
  const { grid, span } = layout;
  const rounded = (point: Vec2): Vec2 => [snapped(point[0], grid), snapped(point[1], grid)];
  const isFree = (point: Vec2): boolean => roomFor(layout, piece, point) > 0;
  const depth = -roomFor(layout, piece, rounded(wanted));
  if (depth < 0) return rounded(wanted);
  for (let beyond = grid; beyond < 2 * span; beyond *= 1.3) {
    const ring = times(RING_POINTS, (step): Vec2 => {
      const angle = (2 * Math.PI * step) / RING_POINTS;
      return rounded([wanted[0] + (depth + beyond) * Math.cos(angle), wanted[1] + (depth + beyond) * Math.sin(angle)]);
    }).filter(isFree);
    // The middle of the free arc lies straight out from what is in the way.
    if (ring.length > 0) return ring.sort((a, b) => roomFor(layout, piece, b) - roomFor(layout, piece, a))[0];
  }
  return undefined;
}

/** The largest that a ball or a bumper can be where it is. */
export const widest = (layout: Layout, piece: Piece): number =>
  least([
    ...layout.pieces
      .filter(
        (other) =>
          !isTheSame(piece, other) && (other.sort === 'ball' || (other.sort === 'bumper' && piece.sort === 'ball')),
      )
      .map((other) => outside(other, piece.position)),
    piece.sort === 'ball' ? insideRim(layout.table.rim, ...piece.position) : layout.span,
  ]);
