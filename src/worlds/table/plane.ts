// Geometry on the cloth.

import { clamp } from '../../core/numbers.ts';
import type { Vec2 } from '../../core/vector.ts';
import { type Rim, sideOf } from '../../engines/spheres/arena.ts';

export const lengthOf = (x: number, y: number): number => Math.sqrt(x * x + y * y);

export const apart = (a: Vec2, b: Vec2): number => lengthOf(a[0] - b[0], a[1] - b[1]);

/** From the origin to the segment from (x0, y0) to (x1, y1). */
export function toSegment(x0: number, y0: number, x1: number, y1: number): number {
  const dx = x1 - x0;
  const dy = y1 - y0;
  const share = clamp(-(x0 * dx + y0 * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return lengthOf(x0 + share * dx, y0 + share * dy);
}

/** From a point to a box about the origin, and negative inside it. */
export function toBox(x: number, y: number, halfX: number, halfY: number): number {
  const outX = Math.abs(x) - halfX;
  const outY = Math.abs(y) - halfY;
  return outX > 0 && outY > 0 ? lengthOf(outX, outY) : Math.max(outX, outY);
}

/** From a segment to a box about the origin. If it enters, this is minus the depth of the middle of what is inside. */
export function segmentToBox(x0: number, y0: number, x1: number, y1: number, halfX: number, halfY: number): number {
  const dx = x1 - x0;
  const dy = y1 - y0;
  // A segment that does not move along an axis gets a range of shares that is everything, or far beyond its ends.
  const perX = 1 / (dx || 1e-200);
  const perY = 1 / (dy || 1e-200);
  const enters = Math.max(0, -x0 * perX - halfX * Math.abs(perX), -y0 * perY - halfY * Math.abs(perY));
  const leaves = Math.min(1, -x0 * perX + halfX * Math.abs(perX), -y0 * perY + halfY * Math.abs(perY));
  const middle = (enters + leaves) / 2;
  if (enters <= leaves) return Math.min(0, toBox(x0 + middle * dx, y0 + middle * dy, halfX, halfY));
  let nearest = Math.min(toBox(x0, y0, halfX, halfY), toBox(x1, y1, halfX, halfY));
  for (let corner = 0; corner < 4; corner++) {
    const x = corner & 1 ? halfX : -halfX;
    const y = corner & 2 ? halfY : -halfY;
    nearest = Math.min(nearest, toSegment(x0 - x, y0 - y, x1 - x, y1 - y));
  }
  return nearest;
}

/** From a point to the rim, and negative off the table. */
export function insideRim(rim: Rim, x: number, y: number): number {
  if ('radius' in rim) return rim.radius - lengthOf(x, y);
  const { points } = rim;
  let nearest = Infinity;
  let inside = false;
  for (let k = 0; k < points.length; k++) {
    const [x0, y0] = points[k];
    const [x1, y1] = points[(k + 1) % points.length];
    nearest = Math.min(nearest, toSegment(x0 - x, y0 - y, x1 - x, y1 - y));
    if (y0 > y !== y1 > y && x < x0 + ((y - y0) / (y1 - y0)) * (x1 - x0)) inside = !inside;
  }
  return inside ? nearest : -nearest;
}

const isOn = (point: Vec2, a: Vec2, b: Vec2): boolean =>
  toSegment(a[0] - point[0], a[1] - point[1], b[0] - point[0], b[1] - point[1]) <= 1e-12 * apart(a, b);

/** Two edges of a polygon that cross, touch or fold back on each other, each by the index of its first point. */
export function crossingEdges(points: Vec2[]): [number, number] | undefined {
  const count = points.length;
  for (let first = 0; first < count; first++) {
    const [a, b, after] = [0, 1, 2].map((step) => points[(first + step) % count]);
    if (isOn(after, a, b) || isOn(a, b, after)) return [first, (first + 1) % count];
    for (let second = first + 2; second < (first === 0 ? count - 1 : count); second++) {
      const [c, d] = [points[second], points[(second + 1) % count]];
      const crosses = sideOf(a, b, c) * sideOf(a, b, d) < 0 && sideOf(c, d, a) * sideOf(c, d, b) < 0;
      if (crosses || isOn(c, a, b) || isOn(a, c, d)) return [first, second];
    }
  }
  return undefined;
}
