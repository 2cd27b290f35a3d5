/** The over-relaxation of one stage of the smoother. A cell's weight lies between the two, by its diagonal. */
export interface StageWeights {
  /** For a cell that the surface pins, whose diagonal is very large. */
  pinned: number;
  /** For a cell against a wall, whose diagonal is small. Cells deep in the liquid are nearly as these. */
  walled: number;
}

/** How one level is smoothed, and how the next is made from it. */
interface LevelTuning {
  /** From 2 to `MOST_STAGES`, of alternate colours. */
  stages: StageWeights[];
  /** Scales the summed couplings. A plain sum is twice as stiff as the same problem on cells of twice the size. */
  stiffness: number;
  /** Each leak is summed as scale · leak / (1 + saturation · leak), in units of an open face's coupling. */
  leakScale: number;
  leakSaturation: number;
}

/**
 * From the finest level down; the last serves all that remain. The cycle is symmetric and positive definite whenever
 * every weight is between 0 and 2, the stiffness and scale are positive, and the saturation is not negative.
 */
export type Tuning = readonly LevelTuning[];

export const MOST_STAGES = 5;

/** Iterations after which a tuned solve counts as stalled. A sound tuning reaches the limit of rounding in about 10. */
export const PATIENCE = 16;

const plainLevel = (weight: number): LevelTuning => ({
  stages: Array.from({ length: 4 }, () => ({ pinned: weight, walled: weight })),
  stiffness: 0.5,
  leakScale: 0.62,
  leakSaturation: 0,
});

/** The best of a scan over these constants. Three stages, five stages and W-cycles are no faster. */
export const PLAIN_TUNING: Tuning = [plainLevel(1.13), plainLevel(1.4)];
