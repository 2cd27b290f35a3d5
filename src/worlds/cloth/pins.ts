// Finds the vertices that the scene pins, and what moves them.

import { badInput } from '../../core/errors.ts';
import { brief, least, most, times } from '../../core/numbers.ts';
import {
  add,
  applyPose,
  type Bounds,
  distance,
  inverseOf,
  length,
  type Pose,
  scale,
  type Vec3,
  widen,
} from '../../core/vector.ts';
import type { WorldContext } from '../../core/world.ts';
import { distanceField } from '../../geometry/distance-field.ts';
import { nextCorner } from '../../geometry/mesh-measure.ts';
import { loadShape, motionOf, type Trajectory } from '../../geometry/obstacles.ts';
import type { Shape } from '../../geometry/shape.ts';
import type { Fabric } from './fabric/fabric.ts';
import { cornersByEdge } from './fabric/weld.ts';
import { type Obstacle, obstacleNamed } from './obstacles.ts';
import type { ClothScene, PinGroupSpec, PinName } from './schema.ts';

export interface PinGroup {
  place: string;
  vertices: number[];
  /** They keep their places in its frame from time 0 on. */
  motion?: Trajectory;
}

/** On a mesh, a side holds the vertices within this share of the cloth's extent from it. */
const SIDE = 0.01;
const FIELD_CELLS = 64;

const CORNERS: Partial<Record<PinName, PinName[]>> = {
  'top-corners': ['top-left', 'top-right'],
  'bottom-corners': ['bottom-left', 'bottom-right'],
  'left-corners': ['top-left', 'bottom-left'],
  'right-corners': ['top-right', 'bottom-right'],
  corners: ['top-left', 'top-right', 'bottom-left', 'bottom-right'],
};

/** How far right and how far down each vertex is, from 0 to 1. A mesh that lies flat has its top toward −Z. */
function layoutOf({ points, grid }: Fabric): [across: number[], down: number[]] {
  if (grid)
    return [
      points.map((_, vertex) => (vertex % grid[0]) / (grid[0] - 1)),
      points.map((_, vertex) => Math.floor(vertex / grid[0]) / (grid[1] - 1)),
    ];
  const axes = [0, 1, 2].map((axis) => {
    const values = points.map((point) => (axis === 1 ? -point[axis] : point[axis]));
    const [low, extent] = [least(values), most(values) - least(values)];
    return { extent, shares: values.map((value) => (value - low) / (extent || 1)) };
  });
  const [x, y, z] = axes;
  const isFlat = ({ extent }: { extent: number }): boolean => extent < SIDE * z.extent;
  return [(isFlat(x) ? z : x).shares, (isFlat(y) ? z : y).shares];
}

function named(name: PinName, fabric: Fabric, place: string): number[] {
  const { strands, faces, grid } = fabric;
  if (name === 'none') return [];
  if (name === 'roots' || name === 'tips' || name === 'ends') {
    if (!strands) throw badInput(`only strands have "${name}". Try "top", "left" or "corners".`, { place });
    return strands.flatMap(({ first, last }) => ({ roots: [first], tips: [last], ends: [first, last] })[name]);
  }
  if (name === 'edges')
    return cornersByEdge(faces).flatMap(([corner, other]) =>
      other === undefined ? [faces[corner], faces[nextCorner(corner)]] : [],
    );
  const corners = CORNERS[name];
  if (corners) return corners.flatMap((corner) => named(corner, fabric, place));

  const [across, down] = layoutOf(fabric);
  const gaps = across.map((_, vertex) => {
    const from = { left: across[vertex], right: 1 - across[vertex], top: down[vertex], bottom: 1 - down[vertex] };
    return name.split('-').reduce((sum, side) => sum + from[side as keyof typeof from], 0);
  });
  if (name.includes('-')) return [gaps.indexOf(least(gaps))];
  const limit = least(gaps) + (grid || strands ? 1e-9 : SIDE);
  return times(gaps.length, (vertex) => vertex).filter((vertex) => gaps[vertex] <= limit);
}

/** A test of whether a point in a shape's own frame is inside it or on it. */
function insideTest(shape: Shape): (point: Vec3) => boolean {
  const size = distance(shape.bounds.min, shape.bounds.max);
  const holds = ({ min, max }: Bounds, point: Vec3): boolean =>
    point.every((part, axis) => part >= min[axis] && part <= max[axis]);
  const bounds = widen(shape.bounds, 1e-6 * size);
  if (shape.type === 'sphere') return (point) => length(point) <= shape.radius + 1e-6 * size;
  if (shape.type === 'box' || size === 0) return (point) => holds(bounds, point);
  const spacing = size / FIELD_CELLS;
  const { origin, counts, values } = distanceField(shape.parts, {
    spacing,
    region: widen(bounds, spacing),
    band: 2 * spacing,
    role: 'volume',
  });
  return (point) => {
    const [x, y, z] = point.map((part, axis) => Math.round((part - origin[axis]) / spacing));
    return holds(bounds, point) && values[x + counts[0] * (y + counts[1] * z)] <= spacing / 2;
  };
}

function within(shape: Shape, pose: Pose, { points }: Fabric, place: string): number[] {
  const [isInside, toOwn] = [insideTest(shape), inverseOf(pose)];
  const vertices = points.flatMap((point, vertex) => (isInside(applyPose(toOwn, point)) ? [vertex] : []));
  if (vertices.length > 0) return vertices;
  const gaps = points.map((point) => distance(point, pose.position));
  const nearest = points[gaps.indexOf(least(gaps))].map(brief).join(', ');
  throw badInput(`no vertex is inside this shape. Move it or enlarge it: the nearest is at [${nearest}].`, { place });
}

function listed(vertices: number[], { points }: Fabric, place: string): number[] {
  const stray = vertices.find((vertex) => vertex >= points.length);
  if (stray === undefined) return vertices;
  throw badInput(`there is no vertex ${stray}. Give one from 0 to ${points.length - 1}.`, { place });
}

/** Where groups share a vertex, the later one moves it. */
export async function resolvePins(
  scene: ClothScene,
  fabric: Fabric,
  obstacles: Obstacle[],
  context: WorldContext,
): Promise<PinGroup[]> {
  async function groupOf(spec: PinGroupSpec, place: string): Promise<PinGroup> {
    const leader = spec.follow ? obstacleNamed(obstacles, spec.follow, `${place}.follow`).motion : undefined;
    if (spec.at === undefined) {
      const motion = motionOf(spec, spec, place);
      const vertices = within(await loadShape(spec, context, place), motion.poseAt(0), fabric, place);
      return { place, vertices, motion: leader ?? motion };
    }
    const vertices =
      typeof spec.at === 'string' ? named(spec.at, fabric, `${place}.at`) : listed(spec.at, fabric, `${place}.at`);
    const center = scale(
      vertices.map((vertex) => fabric.points[vertex]).reduce(add, [0, 0, 0]),
      1 / (vertices.length || 1),
    );
    return { place, vertices, motion: leader ?? motionOf({ sphere: { center, radius: 1 } }, spec, place) };
  }

  const groups: PinGroup[] = [];
  for (const [index, pin] of [scene.pins ?? []].flat().entries()) {
    const place = Array.isArray(scene.pins) ? `pins[${index}]` : 'pins';
    if (typeof pin === 'object') groups.push(await groupOf(pin, place));
    else
      groups.push({
        place,
        vertices: typeof pin === 'string' ? named(pin, fabric, place) : listed([pin], fabric, place),
      });
  }
  scene.strands?.forEach(({ grow }, index) => {
    if (!grow) return;
    const { place, motion } = obstacleNamed(obstacles, grow.from, 'strands');
    // Two vertices hold a direction as well as a place.
    const vertices = (fabric.strands ?? []).flatMap(({ first, item }) => (item === index ? [first, first + 1] : []));
    groups.push({ place, vertices, motion });
  });
  return groups;
}
