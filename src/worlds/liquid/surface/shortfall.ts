import { brief } from '../../../core/numbers.ts';
import type { LiquidScene } from '../schema.ts';

/** The surface is short when it misses both this share of the liquid and this many cells of it. */
const MISSED_SHARE = 0.25;
const MISSED_CELLS = 50;

/** A warning if the surface holds much less than there is liquid. Volumes are in cells. */
export function describeShortfall(scene: LiquidScene, time: number, volume: number, shown: number): string | undefined {
  if (volume - shown < Math.max(MISSED_SHARE * volume, MISSED_CELLS)) return undefined;
  const causes = [
    scene.substeps && 'If it crosses many cells in a step, raise "substeps" or leave it out.',
    scene.inflows.length > 0 &&
      scene.obstacles.length > 0 &&
      'If an inflow has filled a closed space, give the inflow an "end".',
    scene.obstacles.some(({ keyframes }) => keyframes?.length) &&
      'If an obstacle has closed on it, leave it a way out.',
    `If it is thinner than a cell, raise "resolution"${scene.method === 'grid' ? ' or use "method": "flip"' : ''}.`,
  ];
  const percent = Math.round((100 * shown) / volume);
  return `at ${brief(time)} s the surface holds only ${percent}% of the liquid. ${causes.filter(Boolean).join(' ')}`;
}
