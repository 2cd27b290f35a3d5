import * as z from 'zod';
import { tunerDesignSchema } from '../../../worlds/liquid/pressure/tuner/tuner.ts';
import {
  cellsIn,
  problemCount,
  resolutionRange,
  sceneCount,
  sceneDuration,
  TOO_MANY_CELLS,
} from '../problem-fields.ts';
import { recipeEnvelope } from '../trainer.ts';

/** Cells in all the problems, if each filled a cubic tank. Every thread keeps them, at under 60 bytes each. */
const MOST_CELLS = 100e6;

const data = z
  .strictObject({
    scenes: sceneCount(1000, 24),
    heldOut: z.int().min(1).max(1000).default(6).describe('Further scenes that are only used to judge the tuner.'),
    problemsPerScene: problemCount(5),
    duration: sceneDuration,
    resolution: resolutionRange
      .default([24, 72])
      .describe('The least and most cells along a tank. The tuner then runs at any size.'),
  })
  .refine((problems) => cellsIn(problems) <= MOST_CELLS, { error: TOO_MANY_CELLS });

const training = z.strictObject({
  tolerance: z
    .number()
    .min(1e-6)
    .max(0.1)
    .default(1e-4)
    .describe('The `pressure.tolerance` that it should reach with least work.'),
  epochs: z.int().min(1).max(100_000).default(200).describe('Generations of CMA-ES.'),
  population: z.int().min(4).max(1000).default(24).describe('Tuners tried in each. More is steadier and slower.'),
  batch: z
    .int()
    .min(1)
    .max(1000)
    .default(12)
    .describe('Problems that each of them solves. More is steadier and slower.'),
});

export const tunerRecipeSchema = z.strictObject({
  ...recipeEnvelope('multigrid-tuner'),
  data: data.prefault({}).describe('The problems to learn from.'),
  network: tunerDesignSchema.prefault({}).describe('The design of the tuner.'),
  training: training.prefault({}).describe('How it is fitted.'),
});

export type TunerRecipe = z.output<typeof tunerRecipeSchema>;
