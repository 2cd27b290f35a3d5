// From a model's triangles to the convex shapes that MuJoCo can collide.
import { best, most, times } from '../../../core/numbers.ts';
import type { TriangleMesh } from '../../../core/take.ts';
import { addScaled, cross, distance, dot, length, subtract, unit, type Vec3, vectorAt } from '../../../core/vector.ts';
import { collapseFreely, collapseToGrid, simplifierReady, weld } from '../../../geometry/decimate/collapse.ts';
import { compact, joinMeshes } from '../../../geometry/mesh-edit.ts';
import { longestSide, pointBounds, triangleCount } from '../../../geometry/mesh-measure.ts';

export const MOST_TRIANGLES = 2000;
/** A mesh with more vertices keeps only those that are outermost in one of some hundreds of directions. */
const MOST_POINTS = 200;

const pointsOf = (mesh: TriangleMesh): Vec3[] => times(mesh.positions.length / 3, (at) => vectorAt(mesh.positions, at));

const trianglesOf = (mesh: TriangleMesh): Vec3[][] =>
  times(triangleCount(mesh), (face) => times(3, (corner) => vectorAt(mesh.positions, mesh.indices[3 * face + corner])));

const areaVector = ([a, b, c]: Vec3[]): Vec3 => cross(subtract(b, a), subtract(c, a));

export const asOneMesh = (parts: TriangleMesh[]): TriangleMesh => compact(weld(parts.reduce(joinMeshes)));

function outermost({ positions }: TriangleMesh, [x, y, z]: Vec3): number {
  let [found, farthest] = [0, -Infinity];
  for (let at = 0; at < positions.length; at += 3) {
    const along = x * positions[at] + y * positions[at + 1] + z * positions[at + 2];
    if (along <= farthest) continue;
    found = at / 3;
    farthest = along;
  }
  return found;
}

/** Points whose convex hull is the mesh's, or within about 1% of it. */
export function hullPoints(mesh: TriangleMesh): Vec3[] {
  if (mesh.positions.length <= 3 * MOST_POINTS) return pointsOf(mesh);
  const { min, max } = pointBounds(mesh.positions);
  const extent = subtract(max, min).map((side) => side || 1);
  // The steps crowd toward each axis, so that the rim of a flat base is kept.
  const slopes = [-1, -0.7, -0.42, -0.2, -0.02, 0.02, 0.2, 0.42, 0.7, 1];
  const kept = new Set<number>();
  for (let axis = 0; axis < 3; axis++)
    for (const side of [-1, 1])
      for (const u of slopes)
        for (const v of slopes) {
          const direction = [side, u, v];
          kept.add(outermost(mesh, times(3, (own) => direction[(own + axis) % 3] / extent[own]) as Vec3));
        }
  return [...kept].map((at) => vectorAt(mesh.positions, at));
}

/** Whether the points lie in a plane, or as good as. */
export function isFlat(points: Vec3[]): boolean {
  if (points.length < 4) return true;
  const [a] = points;
  const b = best(points, (point) => distance(point, a));
  const c = best(points, (point) => length(areaVector([a, b, point])));
  const normal = unit(areaVector([a, b, c]));
  return most(points.map((point) => Math.abs(dot(subtract(point, a), normal)))) <= 1e-5 * distance(a, b);
}

/** Whether the mesh is closed, faces outward and is nowhere hollow. An open box is not, nor is a room. */
function isConvex(mesh: TriangleMesh): boolean {
  const points = pointsOf(mesh);
  if (triangleCount(mesh) !== 2 * points.length - 4 || isFlat(points)) return false;
  const slack = 1e-5 * longestSide(pointBounds(mesh.positions));
  return trianglesOf(mesh).every((corners) => {
    const normal = unit(areaVector(corners));
    return dot(subtract(points[outermost(mesh, normal)], corners[0]), normal) <= slack;
  });
}

/** Fewer triangles for the same shape: flat patches are merged, and detail goes only if there are still too many. */
async function simplify(mesh: TriangleMesh, thickness: number): Promise<TriangleMesh> {
  await simplifierReady;
  const { mesh: merged } = collapseFreely(mesh, { triangles: 2, error: thickness / 100 });
  if (triangleCount(merged) <= MOST_TRIANGLES) return merged;
  const error = longestSide(pointBounds(mesh.positions));
  const { mesh: coarse } = collapseFreely(mesh, { triangles: MOST_TRIANGLES, error });
  return triangleCount(coarse) <= MOST_TRIANGLES ? coarse : collapseToGrid(coarse, MOST_TRIANGLES).mesh;
}

/** Hulls that follow a fixed mesh: itself if it is convex, and otherwise a thin prism behind each triangle. */
export async function surfaceHulls(given: TriangleMesh, thickness: number): Promise<Vec3[][]> {
  const mesh = triangleCount(given) > 100 ? await simplify(given, thickness) : given;
  if (isConvex(mesh)) return [pointsOf(mesh)];
  return trianglesOf(mesh).flatMap((corners) => {
    const normal = unit(areaVector(corners));
    const depth = Math.max(thickness, 1e-4 * distance(corners[0], corners[1]), 1e-4 * distance(corners[0], corners[2]));
    const prism = [...corners, ...corners.map((corner) => addScaled(corner, normal, -depth))];
    return isFlat(prism) ? [] : [prism];
  });
}
