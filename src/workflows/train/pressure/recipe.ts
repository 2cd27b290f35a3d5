import * as z from 'zod';
import { designSchema } from '../../../worlds/liquid/pressure/network/design.ts';
import {
  cellsIn,
  problemCount,
  rangeOf,
  resolutionRange,
  sceneCount,
  sceneDuration,
  TOO_MANY_CELLS,
} from '../problem-fields.ts';
import { recipeEnvelope } from '../trainer.ts';

/** Cells in all the problems, if each filled a cubic tank. They are kept in memory, at under 48 bytes each. */
const MOST_CELLS = 400e6;

const data = z
  .strictObject({
    scenes: sceneCount(10_000, 64),
    heldOut: z.int().min(1).max(1000).default(12).describe('Further scenes that are only used to judge the network.'),
    problemsPerScene: problemCount(8),
    duration: sceneDuration,
    resolution: resolutionRange
      .default([12, 32])
      .describe('The least and most cells along a tank. The network then runs at any size.'),
    fps: rangeOf(z.number().min(1).max(1000)).default([15, 60]).describe('The least and most frames a second.'),
    methods: z
      .array(z.enum(['flip', 'grid']))
      .min(1)
      .default(['flip', 'grid'])
      .describe('The methods that the scenes take in turn.'),
  })
  .refine((problems) => cellsIn(problems) <= MOST_CELLS, { error: TOO_MANY_CELLS });

const training = z.strictObject({
  loss: z
    .enum(['divergence', 'energy', 'both'])
    .default('both')
    .describe(
      "`divergence`, Pack's, is the squared divergence left, which hardly sees the broad errors that let a pool sink. `energy` is the squared error of the velocity, which hardly sees thin cells at the surface. `both` is their mean.",
    ),
  obstacleWeight: z
    .number()
    .min(1)
    .max(100)
    .default(3)
    .describe("How many times as much a cell's divergence counts when it touches an obstacle or a wall."),
  epochs: z.int().min(1).max(100_000).default(100).describe('Rounds of `steps`, after each of which it is judged.'),
  steps: z.int().min(1).max(10_000).default(64).describe('Steps of Adam in an epoch.'),
  batch: z.int().min(1).max(256).default(4).describe('Problems in each step. More is steadier and slower.'),
  rate: z
    .number()
    .positive()
    .max(1)
    .default(0.01)
    .describe("Adam's highest rate, which then falls to zero. Higher learns faster, and may go astray."),
  rollouts: z
    .int()
    .min(0)
    .max(4)
    .default(1)
    .describe(
      'Times that the network so far replays a quarter of the scenes, so that it also learns from the errors that it leaves itself.',
    ),
});

export const pressureRecipeSchema = z.strictObject({
  ...recipeEnvelope('pressure-network'),
  data: data.prefault({}).describe('The problems to learn from.'),
  network: designSchema.prefault({}).describe('The design of the network.'),
  training: training.prefault({}).describe('How it is fitted.'),
});

export type PressureRecipe = z.output<typeof pressureRecipeSchema>;
