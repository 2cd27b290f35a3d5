import { scramble } from '../../core/random.ts';
import type { PeriodicCell } from '../../core/take.ts';
import { AXES, length, scale, type Vec3 } from '../../core/vector.ts';
import { dualsOf } from './periodic.ts';

/** Keeps the index of a bin well inside 32 bits, however short the reach. */
const MOST_BINS = 1 << 28;

/** Bins at least `reach` wide along one axis. `count` is 0 unless they repeat. */
function binsAlong(axis: number, reach: number, cell?: PeriodicCell): { across: Vec3; count: number } {
  const dual = cell ? dualsOf(cell.vectors)[axis] : AXES[axis];
  const fit = 1 / (length(dual) * reach);
  const count = cell?.periodic[axis] ? Math.max(1, Math.min(MOST_BINS, Math.floor(fit))) : 0;
  return { across: scale(dual, count || fit), count };
}

/**
 * Visits, once each and with `first < second`, every pair that may lie within `reach`, by the nearest image. The caller
 * tests the distance. It is for setting a scene up: the bins are hashed, so it takes linear time and memory in any space.
 */
export function forNearPairs(
  { positions, dimensions, cell }: { positions: Float64Array; dimensions: 2 | 3; cell?: PeriodicCell },
  reach: number,
  visit: (first: number, second: number) => void,
): void {
  const count = positions.length / 3;
  const axes = [0, 1, 2].map((axis) => binsAlong(axis, reach, cell));
  if (dimensions === 2) axes[2] = { across: [0, 0, 0], count: 1 };
  const fold = (bin: number, bins: number): number => (bins ? bin - bins * Math.floor(bin / bins) : bin) | 0;
  // With fewer than three bins round an axis, the neighbours on either side are the same bin.
  const [offsetsX, offsetsY, offsetsZ] = axes.map(({ count }) => [0, 1, -1].slice(0, count || 3));

  const mask = (1 << (33 - Math.clz32(count))) - 1;
  const latest = new Int32Array(mask + 1).fill(-1);
  const earlier = new Int32Array(count);
  const bins = new Int32Array(3 * count);
  const rowOf = (y: number, z: number): number => scramble(y + scramble(z));

  for (let second = 0; second < count; second++) {
    const at = 3 * second;
    for (let axis = 0; axis < 3; axis++) {
      const { across, count: around } = axes[axis];
      const along = positions[at] * across[0] + positions[at + 1] * across[1] + positions[at + 2] * across[2];
      bins[at + axis] = fold(Math.floor(along), around);
    }
    for (const offsetZ of offsetsZ)
      for (const offsetY of offsetsY) {
        const y = fold(bins[at + 1] + offsetY, axes[1].count);
        const z = fold(bins[at + 2] + offsetZ, axes[2].count);
        const row = rowOf(y, z);
        for (const offsetX of offsetsX) {
          const x = fold(bins[at] + offsetX, axes[0].count);
          for (let first = latest[(row + x) & mask]; first >= 0; first = earlier[first])
            if (bins[3 * first] === x && bins[3 * first + 1] === y && bins[3 * first + 2] === z) visit(first, second);
        }
      }
    const bucket = (rowOf(bins[at + 1], bins[at + 2]) + bins[at]) & mask;
    earlier[second] = latest[bucket];
    latest[bucket] = second;
  }
}
