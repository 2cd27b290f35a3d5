// Finds the parts of a closed surface that are too thin for the lattice. It measures them with rays, not from the
// nodes, because a wall can pass between the nodes and leave none inside it.
import { add, byAxis, dot, length, scale, subtract, type Vec3 } from '../../core/vector.ts';
import { NUDGE } from './inside.ts';
import { areaVector, cellAt, markedCorners, stridesOf, type Triangles } from './lattice.ts';
import { cutUp, PIECE_SIZE, type Piece } from './pieces.ts';
import { type Hit, RayCaster } from './rays.ts';

/** Faces that meet at more than about 65° make an edge of a thick part, not a thin one. */
const LEAST_OPPOSITION = 0.42;
/** Faces this close along a ray touch. */
const CONTACT = 1e-3;

/** A point near the middle of a piece, but off it, so that its ray misses the edges of a symmetric mesh. */
const probeOf = ([a, b, c, d]: Piece): Vec3 =>
  byAxis((axis) => 0.2371 * a[axis] + 0.2113 * b[axis] + 0.2903 * c[axis] + 0.2613 * d[axis]);

/** Where a ray into the body from the triangle at offset `own` comes out again, if it does within `reach`. */
function findExit(rays: RayCaster, own: number, start: Vec3, inward: Vec3, reach: number): Hit | undefined {
  const hits = rays.cast(add(start, scale(inward, -CONTACT)), inward, reach + CONTACT);
  // Where one part ends and another begins, the ray enters the second before it leaves the first.
  const order = ({ distance, cosine }: Hit): number => (cosine < 0 ? distance - CONTACT : distance);
  let depth = 1;
  for (const hit of hits.sort((a, b) => order(a) - order(b))) {
    if (hit.at !== own) depth += hit.cosine < 0 ? 1 : -1;
    if (depth === 0) return { ...hit, distance: hit.distance - CONTACT };
  }
  return undefined;
}

/** Whether a point is inside, from the nearest node and the crossings on the way to it. */
function isInside(rays: RayCaster, counts: Vec3, inside: Uint8Array, point: Vec3): boolean {
  const node = byAxis((axis) => Math.min(counts[axis] - 1, Math.max(0, Math.round(point[axis]))));
  const path = subtract(add(node, NUDGE), point);
  const hits = rays.cast(point, scale(path, 1 / length(path)), length(path));
  return hits.reduce((depth, { cosine }) => depth + Math.sign(cosine), inside[dot(node, stridesOf(counts))]) > 0;
}

/**
 * The middle surface of every part that is thinner than `2 * halfThickness`, as far as `band` beyond the lattice.
 * `closed` faces outward, and `inside` marks the nodes within it.
 */
export function middleOfThinParts(
  closed: Triangles,
  counts: Vec3,
  inside: Uint8Array,
  halfThickness: number,
  band: number,
): Triangles {
  const margin = band + 2 * halfThickness;
  const rays = new RayCaster(closed, counts, margin + 2 * halfThickness);

  const thicknessAt = (at: number, probe: Vec3, inward: Vec3): number => {
    const exit = findExit(rays, at, probe, inward, 2 * halfThickness);
    if (exit) return exit.cosine > LEAST_OPPOSITION ? exit.distance : Infinity;
    // A face with no inside node behind it is a wall that the field would miss, however it is wound.
    const cell = cellAt(counts, ...add(probe, scale(inward, halfThickness)));
    return cell < 0 || markedCorners(inside, counts, cell) > 0 ? Infinity : 0;
  };

  // Two faces back to back are a sheet if there is air beside them, and a joint between parts if there is not.
  const isJoint = (piece: Piece, probe: Vec3, inward: Vec3): boolean =>
    piece.every((corner) => {
      const within = add(corner, scale(subtract(probe, corner), 0.05));
      return isInside(rays, counts, inside, add(within, scale(inward, 2 * CONTACT)));
    });

  // The triangles of a fine mesh share measurements: one for each half cell and each rough direction.
  const measured = new Map<number, number>();
  const keyOf = (probe: Vec3, inward: Vec3): number => {
    let key = 0;
    for (let axis = 0; axis < 3; axis++) {
      const place = Math.floor(2 * (probe[axis] + margin + PIECE_SIZE));
      key = (key * Math.ceil(2 * counts[axis] + 4 * (margin + PIECE_SIZE)) + place) * 5 + Math.round(2 * inward[axis]);
    }
    return key;
  };

  const middle: number[] = [];
  for (let at = 0; at < closed.length; at += 9) {
    const normal = areaVector(closed, at, at + 3, at + 6);
    if (!(length(normal) > 1e-12)) continue;
    const inward = scale(normal, -1 / length(normal));
    for (const piece of cutUp(closed, at, counts, margin)) {
      const probe = probeOf(piece);
      const key = keyOf(probe, inward);
      const thickness = measured.get(key) ?? thicknessAt(at, probe, inward);
      measured.set(key, thickness);
      if (thickness === Infinity || (thickness < CONTACT && isJoint(piece, probe, inward))) continue;
      const [a, b, c, d] = piece.map((corner) => add(corner, scale(inward, thickness / 2)));
      middle.push(...a, ...c, ...d);
      if (length(subtract(a, b)) > 0) middle.push(...a, ...b, ...c);
    }
  }
  return Float64Array.from(middle);
}
