// Where the action is.

import { times } from '../../core/numbers.ts';
import {
  add,
  type Bounds,
  byAxis,
  distance,
  dot,
  subtract,
  union,
  type Vec3,
  vectorAt,
  widen,
} from '../../core/vector.ts';
import { longestSide } from '../../geometry/mesh-measure.ts';
import { massMean, rangeOf } from './arrays.ts';
import { findForce } from './forces/schema.ts';
import type { ParticlesScene } from './schema.ts';
import type { Cell, System } from './system.ts';

const SAMPLE = 2048;
/** The share of the particles at each end of an axis that may be strays. */
const STRAYS = 0.03;
/** Those no further out than this share of the others' span are kept all the same. */
const MARGIN = 0.2;
/** A body that gravity cannot hold is let go at this many times the size of the start. */
const ESCAPE_REACH = 2;

/** The box round most of the points. */
export function bulkOf(positions: Float64Array, keeps: (particle: number) => boolean = () => true): Bounds {
  const count = positions.length / 3;
  const size = Math.min(count, SAMPLE);
  const sample = times(size, (at) => Math.floor((at * count) / size));
  const kept = sample.some(keeps) ? sample.filter(keeps) : sample;
  const strays = Math.floor(STRAYS * kept.length);
  const sorted = [0, 1, 2].map((axis) => Float64Array.from(kept, (particle) => positions[3 * particle + axis]).sort());
  const core: Bounds = {
    min: byAxis((axis) => sorted[axis][strays]),
    max: byAxis((axis) => sorted[axis][kept.length - 1 - strays]),
  };
  const { min, max } = widen(core, MARGIN * longestSide(core));
  const ranges = sorted.map((values, axis) => rangeOf(values.filter((at) => at >= min[axis] && at <= max[axis])));
  return { min: byAxis((axis) => ranges[axis][0]), max: byAxis((axis) => ranges[axis][1]) };
}

function boundsOfCell({ origin, vectors }: Cell, dimensions: 2 | 3): Bounds {
  const edges = vectors.slice(0, dimensions);
  const corner = (pick: (a: number, b: number) => number): Vec3 =>
    edges.reduce(
      (total, edge) =>
        add(
          total,
          byAxis((axis) => pick(0, edge[axis])),
        ),
      origin,
    );
  return { min: corner(Math.min), max: corner(Math.max) };
}

/** A function from the points as they are shown to the space to frame. `radius` is that of the largest, as drawn. */
export function framerOf(scene: ParticlesScene, system: System, radius: number): (shown: Float64Array) => Bounds {
  const { cell, dimensions, positions, velocities, masses } = system;
  const pull = (findForce(scene.forces, 'gravity')?.constant ?? 0) * masses.reduce((total, mass) => total + mass, 0);
  const reach = ESCAPE_REACH * longestSide(bulkOf(positions));
  const holder = (): ((particle: number) => boolean) => {
    const [center, drift] = [massMean(positions, masses), massMean(velocities, masses)];
    return (particle) => {
      const away = distance(vectorAt(positions, particle), center);
      const velocity = subtract(vectorAt(velocities, particle), drift);
      return away <= reach || dot(velocity, velocity) * away < 2 * pull;
    };
  };
  const box = cell && boundsOfCell(cell, dimensions);
  const keptIn = (axis: number): boolean => !!cell && (cell.walled[axis] || (cell.periodic[axis] && !scene.unwrap));
  return (shown) => {
    const bulk = widen(bulkOf(shown, pull > 0 && !cell ? holder() : undefined), radius);
    if (!box) return bulk;
    const both = union(box, bulk);
    const [min, max] = (['min', 'max'] as const).map((end) => byAxis((axis) => (keptIn(axis) ? box : both)[end][axis]));
    return { min, max };
  };
}
