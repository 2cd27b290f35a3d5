import {
  Clipper,
  ClipType,
  EndType,
  FillRule,
  JoinType,
  type Paths64,
  PointInPolygonResult,
  type PolyPath64,
  PolyTree64,
} from 'clipper2-ts';
import { times } from '../core/numbers.ts';
import { sinCosDegrees } from '../core/trigonometry.ts';
import type { Vec2 } from '../core/vector.ts';

/** A sharp corner is cut off when its tip would move this many times as far as its sides. */
const MITER_LIMIT = 4;
/** How far a rounded corner may stray from its arc, in steps of the grid. */
const ARC_TOLERANCE = 150;

/** A regular polygon with its corners on a circle, anticlockwise. */
export const circle = ([x, y]: Vec2, radius: number, segments: number): Vec2[] =>
  times(segments, (segment) => {
    const [sin, cos] = sinCosDegrees((360 * segment) / segments);
    return [x + radius * cos, y + radius * sin];
  });

/**
 * Any part of the plane with straight edges: several pieces, perhaps with holes. Corners are rounded to a grid, which
 * makes clipping robust, and hides the last bit of the sines that Clipper takes for round corners.
 */
export class Region {
  private readonly paths: Paths64;
  /** The grid's step. About a millionth of the drawing suits, and regions that are combined must share it. */
  private readonly step: number;

  private constructor(paths: Paths64, step: number) {
    this.paths = paths;
    this.step = step;
  }

  /** All that lies in any of some simple polygons, of either winding. */
  static of(polygons: Vec2[][], step: number): Region {
    const paths = polygons
      .map((polygon) => polygon.map(([x, y]) => ({ x: Math.round(x / step), y: Math.round(y / step) })))
      .map((path) => (Clipper.area(path) < 0 ? path.reverse() : path));
    return new Region(Clipper.union(paths, FillRule.NonZero), step);
  }

  plus(other: Region): Region {
    return new Region(Clipper.union(this.paths, other.paths, FillRule.NonZero), this.step);
  }

  minus(other: Region): Region {
    return new Region(Clipper.difference(this.paths, other.paths, FillRule.NonZero), this.step);
  }

  within(other: Region): Region {
    return new Region(Clipper.intersect(this.paths, other.paths, FillRule.NonZero), this.step);
  }

  /** Moves every edge out by a distance, or in by a negative one. */
  grown(distance: number, corners: 'sharp' | 'round' = 'sharp'): Region {
    const join = corners === 'sharp' ? JoinType.Miter : JoinType.Round;
    const paths = Clipper.inflatePaths(
      this.paths,
      distance / this.step,
      join,
      EndType.Polygon,
      MITER_LIMIT,
      ARC_TOLERANCE,
    );
    return new Region(Clipper.simplifyPaths(paths, corners === 'sharp' ? 3 : ARC_TOLERANCE / 2), this.step);
  }

  contains([x, y]: Vec2): boolean {
    const point = { x: Math.round(x / this.step), y: Math.round(y / this.step) };
    const around = this.paths.filter((path) => Clipper.pointInPolygon(point, path) !== PointInPolygonResult.IsOutside);
    return around.length % 2 === 1;
  }

  /** Each piece is its outline, anticlockwise, and then its holes, clockwise. */
  pieces(): Vec2[][][] {
    const tree = new PolyTree64();
    Clipper.booleanOpWithPolyTree(ClipType.Union, this.paths, null, tree, FillRule.NonZero);
    const children = (node: PolyPath64): PolyPath64[] => times(node.count, (index) => node.child(index));
    const ring = ({ poly }: PolyPath64): Vec2[] => (poly ?? []).map(({ x, y }) => [x * this.step, y * this.step]);
    const piecesIn = (node: PolyPath64): Vec2[][][] =>
      children(node).flatMap((outline) => [
        [outline, ...children(outline)].map(ring),
        ...children(outline).flatMap(piecesIn),
      ]);
    return piecesIn(tree);
  }
}
