import type { Bounds, Vec2 } from '../../core/vector.ts';
import type { Boundary, Soonest } from './boundary.ts';
import { type Contact, ROUNDING_SQUARED } from './contact.ts';
import type { Spheres } from './spheres.ts';

export interface Disc {
  position: Vec2;
  radius: number;
}

/** A circle about the origin, or a simple polygon in either winding. */
export type Rim = { radius: number } | { points: Vec2[] };

/** An edge is its start's x and y, its unit direction's x and y, and its length. */
const EDGE = 5;
/** A disc is x, y, its radius, and the share of a sphere's radius that counts toward reaching it. */
const DISC = 4;

/** Positive if `c` is to the left of the line from `a` to `b`. */
export const sideOf = (a: Vec2, b: Vec2, c: Vec2): number =>
  (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

function anticlockwise(points: Vec2[]): Vec2[] {
  const area = points.reduce((sum, point, k) => sum + sideOf(points[0], point, points[(k + 1) % points.length]), 0);
  return area < 0 ? points.toReversed() : points;
}

function boundsOf(rim: Rim): Bounds {
  if ('radius' in rim) return { min: [-rim.radius, -rim.radius, 0], max: [rim.radius, rim.radius, 0] };
  const [xs, ys] = [0, 1].map((axis) => rim.points.map((point) => point[axis]));
  return { min: [Math.min(...xs), Math.min(...ys), 0], max: [Math.max(...xs), Math.max(...ys), 0] };
}

/**
 * A flat area with a rim, round sinks and round posts. The features are the rim's edges (a circle has one), its corners
 * that jut inward, the sinks and the posts. A sink takes a sphere whose centre reaches it.
 */
export class Arena implements Boundary {
  readonly bounds: Bounds;
  readonly features: number;
  readonly firstSink: number;
  readonly firstPost: number;
  private readonly firstDisc: number;
  /** 0 for a polygon. */
  private readonly radius: number;
  private readonly edges: Float64Array;
  private readonly discs: Float64Array;

  constructor(rim: Rim, sinks: Disc[] = [], posts: Disc[] = []) {
    const points = 'points' in rim ? anticlockwise(rim.points) : [];
    const after = (k: number): Vec2 => points[(k + 1) % points.length];
    const corners = points.filter((point, k) => sideOf(points.at(k - 1) as Vec2, point, after(k)) < 0);
    this.bounds = boundsOf(rim);
    this.radius = 'radius' in rim ? rim.radius : 0;
    this.edges = Float64Array.from(
      points.flatMap(([x, y], k) => {
        const [dx, dy] = [after(k)[0] - x, after(k)[1] - y];
        const length = Math.sqrt(dx * dx + dy * dy);
        return [x, y, dx / length, dy / length, length];
      }),
    );
    this.discs = Float64Array.from([
      ...corners.flatMap((corner) => [...corner, 0, 1]),
      ...sinks.flatMap(({ position, radius }) => [...position, radius, 0]),
      ...posts.flatMap(({ position, radius }) => [...position, radius, 1]),
    ]);
    this.firstDisc = points.length || 1;
    this.firstSink = this.firstDisc + corners.length;
    this.firstPost = this.firstSink + sinks.length;
    this.features = this.firstPost + posts.length;
  }

  predict(spheres: Spheres, ball: number, soonest: Soonest): void {
    const { position, velocity } = spheres;
    const x = position[3 * ball];
    const y = position[3 * ball + 1];
    const vx = velocity[3 * ball];
    const vy = velocity[3 * ball + 1];
    const radius = spheres.radius[ball];
    const squared = vx * vx + vy * vy;
    if (squared === 0) return;

    if (this.radius > 0) {
      const room = this.radius - radius;
      const outward = x * vx + y * vy;
      const discriminant = outward * outward - squared * (x * x + y * y - room * room);
      soonest.offer((Math.sqrt(Math.max(discriminant, 0)) - outward) / squared, 0);
    } else this.predictEdges(spheres, ball, soonest);

    const { discs } = this;
    for (let at = 0, feature = this.firstDisc; at < discs.length; at += DISC, feature++) {
      const dx = discs[at] - x;
      const dy = discs[at + 1] - y;
      const toward = dx * vx + dy * vy;
      const reach = discs[at + 2] + discs[at + 3] * radius;
      const gap = dx * dx + dy * dy - reach * reach;
      const discriminant = toward * Math.abs(toward) - squared * gap;
      if (discriminant > 0 && toward > 0 && toward * toward > ROUNDING_SQUARED * squared * reach * reach)
        soonest.offer(gap / (toward + Math.sqrt(discriminant)), feature);
    }
  }

  private predictEdges(spheres: Spheres, ball: number, soonest: Soonest): void {
    const { edges } = this;
    const { position, velocity } = spheres;
    const vx = velocity[3 * ball];
    const vy = velocity[3 * ball + 1];
    const radius = spheres.radius[ball];
    const least = Math.sqrt(ROUNDING_SQUARED * (vx * vx + vy * vy));
    // Edges overlap a little at their ends, so that nothing slips through where two of them meet.
    const overlap = 1e-7 * radius;
    for (let at = 0, feature = 0; at < edges.length; at += EDGE, feature++) {
      const alongX = edges[at + 2];
      const alongY = edges[at + 3];
      const closing = vx * alongY - vy * alongX;
      if (closing <= least) continue;
      const dx = position[3 * ball] - edges[at];
      const dy = position[3 * ball + 1] - edges[at + 1];
      const height = dy * alongX - dx * alongY;
      if (height <= 0) continue;
      const wait = height > radius ? (height - radius) / closing : 0;
      const along = (dx + vx * wait) * alongX + (dy + vy * wait) * alongY;
      if (along >= -overlap && along <= edges[at + 4] + overlap) soonest.offer(wait, feature);
    }
  }

  describe({ position }: Spheres, contact: Contact): void {
    const feature = contact.other;
    const x = position[3 * contact.ball];
    const y = position[3 * contact.ball + 1];
    const disc = DISC * (feature - this.firstDisc);
    contact.type = feature >= this.firstSink && feature < this.firstPost ? 'sink' : 'wall';
    contact.hollow = disc < 0 && this.radius > 0;
    if (disc >= 0) contact.aim(this.discs[disc] - x, this.discs[disc + 1] - y, 0);
    else if (contact.hollow) contact.aim(x, y, 0);
    else contact.aim(this.edges[EDGE * feature + 3], -this.edges[EDGE * feature + 2], 0);
  }
}
