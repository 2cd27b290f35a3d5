// Convex solids with a few dozen corners at most, such as boxes and dice.
import { times } from '../core/numbers.ts';
import { atan2 } from '../core/trigonometry.ts';
import {
  add,
  addScaled,
  cross,
  dot,
  length,
  mix,
  scale,
  subtract,
  unit,
  type Vec2,
  type Vec3,
} from '../core/vector.ts';
import type { MeshBuilder } from './mesh-builder.ts';

export interface Facet {
  /** Of unit length, and outward. */
  normal: Vec3;
  /** Indices of vertices, anticlockwise from outside. */
  corners: number[];
}

const FLAT = 1e-9;

const centroid = (points: Vec3[]): Vec3 => scale(points.reduce(add), 1 / points.length);

/** Sorts items anticlockwise, as seen from the tip of the unit vector `axis`, starting at the first. */
function sortAround<Item>(axis: Vec3, items: Item[], offset: (item: Item) => Vec3): Item[] {
  const across = cross(axis, offset(items[0]));
  const along = cross(across, axis);
  const angle = (item: Item): number => atan2(-dot(offset(item), across), -dot(offset(item), along));
  return [items[0], ...items.slice(1).sort((a, b) => angle(a) - angle(b))];
}

/** The faces of the hull of points that surround the origin at a distance of about 1. It tries every triple. */
export function facetsOf(vertices: Vec3[]): Facet[] {
  const facets = new Map<string, Facet>();
  const all = [...vertices.keys()];
  for (const a of all)
    for (const b of all.slice(a + 1))
      for (const c of all.slice(b + 1)) {
        const plane = unit(cross(subtract(vertices[b], vertices[a]), subtract(vertices[c], vertices[a])));
        const normal = dot(plane, vertices[a]) < 0 ? subtract([0, 0, 0], plane) : plane;
        const heights = vertices.map((vertex) => dot(subtract(vertex, vertices[a]), normal));
        if (length(normal) === 0 || heights.some((height) => height > FLAT)) continue;
        const corners = all.filter((vertex) => heights[vertex] > -FLAT);
        const middle = centroid(corners.map((corner) => vertices[corner]));
        const offset = (corner: number): Vec3 => subtract(vertices[corner], middle);
        facets.set(corners.join(), { normal, corners: sortAround(normal, corners, offset) });
      }
  return [...facets.values()];
}

interface Rounding {
  radius: number;
  /** How many flat strips make each edge. */
  steps: number;
  /** The place in a texture of a point on a face, or with no face, of a point on an edge or a corner. */
  uv?: (point: Vec3, facet?: number) => Vec2;
}

/** Adds the surface that lies `radius` outside a convex solid: flat faces, round edges and round corners. */
export function addRounded(mesh: MeshBuilder, core: Vec3[], facets: Facet[], { radius, steps, uv }: Rounding): void {
  const known = new Map<string, number>();
  const vertex = (corner: number, direction: Vec3, facet?: number): number => {
    const normal = unit(direction);
    const key = `${corner} ${normal.map((value) => Math.round(value * 1e6))} ${uv && facet}`;
    const point = addScaled(core[corner], normal, radius);
    if (!known.has(key)) known.set(key, mesh.vertex(point, normal, uv?.(point, facet)));
    return known.get(key) as number;
  };
  const apexes = core.map((_, corner) =>
    unit(centroid(facets.filter(({ corners }) => corners.includes(corner)).map(({ normal }) => normal))),
  );
  const rings = Math.ceil(steps / 2);

  for (const [facet, { normal, corners }] of facets.entries()) {
    mesh.polygon(...corners.map((corner) => vertex(corner, normal, facet)));
    for (const [k, from] of corners.entries()) {
      const to = corners[(k + 1) % corners.length];
      const other = facets.find((it, at) => at !== facet && it.corners.includes(from) && it.corners.includes(to));
      const arc = times(steps + 1, (step) => unit(mix(normal, (other as Facet).normal, step / steps)));
      const row = (corner: number, ring: number): number[] =>
        arc.map((direction) => vertex(corner, mix(direction, apexes[corner], ring / rings)));
      if (from < to) mesh.strip(row(from, 0), row(to, 0));
      for (let ring = 0; ring < rings; ring++) mesh.strip(row(to, ring), row(to, ring + 1));
    }
  }
}
