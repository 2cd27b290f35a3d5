import { badInput } from '../../core/errors.ts';
import { brief } from '../../core/numbers.ts';
import { type Bounds, byAxis, scale, type Vec3 } from '../../core/vector.ts';
import type { LiquidScene } from './schema.ts';

/** The tank in the solver's units, in which a cell's side is 1 and times are in seconds. */
export interface Tank {
  /** A cell's side, in metres. */
  cell: number;
  /** The far corner, which may lie inside the last cells. */
  extent: Vec3;
  counts: Vec3;
  gravity: Vec3;
}

/** A last cell with less than this share inside the tank is dropped. */
const SLIVER = 0.05;

export function tankOf({ size, resolution, gravity }: LiquidScene): Tank {
  const cell = Math.max(...size) / resolution;
  const counts = byAxis((axis) => Math.ceil(size[axis] / cell - SLIVER));
  const extent = byAxis((axis) => Math.min(counts[axis], Math.fround(size[axis] / cell)));
  const thin = extent.findIndex((cells) => cells < 1 - SLIVER);
  if (thin >= 0) {
    const enough = Math.ceil(Math.max(...size) / size[thin]);
    throw badInput(
      `${size[thin]} m is less than one cell, which is ${brief(cell)} m. ` +
        `Make the tank thicker, or raise "resolution" to ${enough}.`,
      { place: `size[${thin}]` },
    );
  }
  return { cell, extent, counts, gravity: scale(gravity, 1 / cell) };
}

export const inCells = ({ cell }: Tank, { min, max }: Bounds): Bounds => ({
  min: scale(min, 1 / cell),
  max: scale(max, 1 / cell),
});

export const productOf = ([x, y, z]: Vec3): number => x * y * z;
