// Where everything lies in the buffers that structs.ts describes.
import { byAxis, type Vec3 } from '../../../core/vector.ts';
import { extentsAt } from '../../../learn/conv/graph.ts';
import { productOf } from '../tank.ts';
import { TILE } from './structs.ts';

interface LevelLayout {
  counts: Vec3;
  strides: Vec3;
  /** Where its plane starts in a stack, how long that is, and where cell (0, 0, 0) is. */
  start: number;
  plane: number;
  origin: number;
  tiles: Vec3;
  firstTile: number;
}

export interface Layout {
  levels: LevelLayout[];
  /** The level that is a single cell. A network may have more after it. */
  lastLevel: number;
  /** The entries of a plane of the finest level, and of a stack. */
  plane: number;
  stack: number;
  /** On all levels. */
  tileCount: number;
}

export function layOut(finest: Vec3, leastLevels = 0): Layout {
  const lastLevel = 32 - Math.clz32(Math.max(...finest) - 1);
  const levels: LevelLayout[] = [];
  let [stack, tileCount] = [0, 0];
  for (let depth = 0; depth <= lastLevel || depth < leastLevels; depth++) {
    const counts: Vec3 = [...extentsAt(finest, depth)];
    // Rows start on whole tiles, so the ghost before a row is the end of the last one.
    const row = TILE * Math.ceil((counts[0] + 2) / TILE);
    const slab = row * (counts[1] + 2);
    const lead = slab + row + TILE;
    const plane = lead + slab * (counts[2] + 2);
    const tiles = byAxis((axis) => Math.ceil((counts[axis] + 1) / TILE));
    levels.push({
      counts,
      strides: [1, row, slab],
      start: stack,
      plane,
      origin: stack + lead,
      tiles,
      firstTile: tileCount,
    });
    stack += plane;
    tileCount += productOf(tiles);
  }
  return { levels, lastLevel, plane: levels[0].plane, stack, tileCount };
}

/** Where the planes of `liquid` and the planes and stacks of `vectors` start. */
export const offsetsOf = ({ plane, stack }: Layout) => ({
  mass: 3 * plane,
  phi: 4 * plane,
  fill: 5 * plane,
  inflow: 0,
  excess: plane,
  pressure: 2 * plane,
  direction: 3 * plane,
  residual: 4 * plane,
  rough: 4 * plane + stack,
  trial: 4 * plane + 2 * stack,
});
