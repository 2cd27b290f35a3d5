import type { Vec2 } from '../core/vector.ts';

/** The distance from a point to a chain of straight lines in the plane. */
export function distanceToPath(point: Vec2, path: Vec2[]): number {
  let nearest = Infinity;
  for (let k = 1; k < path.length; k++) {
    const alongX = path[k][0] - path[k - 1][0];
    const alongY = path[k][1] - path[k - 1][1];
    const x = point[0] - path[k - 1][0];
    const y = point[1] - path[k - 1][1];
    const share = Math.max(0, Math.min(1, (x * alongX + y * alongY) / (alongX * alongX + alongY * alongY || 1)));
    const offX = x - share * alongX;
    const offY = y - share * alongY;
    nearest = Math.min(nearest, offX * offX + offY * offY);
  }
  return Math.sqrt(nearest);
}
