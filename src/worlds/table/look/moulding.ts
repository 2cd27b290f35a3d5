// Solids raised from regions of the table's plane, whose (x, y) is (x, -z) in space.
import earcut, { flatten, refine } from 'earcut';
import { add, addScaled, dot, length, scale, subtract, unit, type Vec2, type Vec3 } from '../../../core/vector.ts';
import type { MeshBuilder } from '../../../geometry/mesh-builder.ts';
import type { Region } from '../../../geometry/region.ts';
import type { ProfilePoint } from '../../../geometry/solids.ts';

export type Mapping = (point: Vec3) => Vec2;

/** Edges that turn by over 35° meet in a crease. */
const CREASE_COSINE = 0.82;
const LONGEST_MITER = 2.5;

export const inSpace = ([x, y]: Vec2, height: number): Vec3 => [x, height, 0 - y];

/** A point on an upright wall, `out` from the region's edge. */
export const wallAt = (out: number, height: number): ProfilePoint => ({ at: [out, height], normal: [1, 0] });

/** Covers a region with a level face, which looks up if `facing` is 1 and down if it is -1. */
export function addFlat(mesh: MeshBuilder, region: Region, height: number, facing: 1 | -1, uv?: Mapping): void {
  for (const piece of region.pieces()) {
    const { vertices, holes } = flatten(piece);
    const triangles = earcut(vertices, holes);
    refine(triangles, vertices);
    const points = piece.flat().map((point) => inSpace(point, height));
    const corners = points.map((point) => mesh.vertex(point, [0, facing, 0], uv?.(point)));
    for (let k = 0; k < triangles.length; k += 3)
      mesh.polygon(...[1 - facing, 1, 1 + facing].map((corner) => corners[triangles[k + corner]]));
  }
}

/** Runs a profile, listed from the bottom to the top, along every edge of a region. */
export function addMoulding(mesh: MeshBuilder, region: Region, profile: ProfilePoint[], uv?: Mapping): void {
  for (const ring of region.pieces().flat()) {
    const points = ring.map((point) => inSpace(point, 0));
    // Each is as long as its edge, so that a long edge stays flat where it meets a curve.
    const outwards = points.map((point, k): Vec3 => {
      const [x, , z] = subtract(points[(k + 1) % points.length], point);
      return [0 - z, 0, x];
    });
    const corners = points.map((point, k) => {
      const sides = [outwards.at(k - 1) as Vec3, outwards[k]];
      const [before, after] = sides.map(unit);
      const between = add(before, after);
      const miter = scale(unit(between), Math.min(LONGEST_MITER, 2 / length(between)));
      const column = (outward: Vec3): number[] =>
        profile.map(({ at: [out, up], normal }) => {
          const place = add(addScaled(point, miter, out), [0, up, 0]);
          return mesh.vertex(place, addScaled([0, normal[1], 0], outward, normal[0]), uv?.(place));
        });
      return dot(before, after) > CREASE_COSINE ? [column(unit(sides.reduce(add)))] : [column(before), column(after)];
    });
    for (const [k, corner] of corners.entries()) mesh.strip(corner[0], corners.at(k - 1)?.at(-1) as number[]);
  }
}
