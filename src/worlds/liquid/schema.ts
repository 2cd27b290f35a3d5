import * as z from 'zod';
import { colorField } from '../../core/color.ts';
import { gravityField } from '../../core/fields.ts';
import { sceneEnvelope, vec3 } from '../../core/scene.ts';
import { obstacleFields, shapeWith } from '../../geometry/shape-schema.ts';

const timing = {
  start: z.number().min(0).default(0).describe('When it opens, in seconds.'),
  end: z.number().min(0).optional().describe('When it closes, in seconds. Default: never.'),
};

const endsAfterStart = ({ start, end }: { start: number; end?: number }): boolean => end === undefined || end >= start;
const endsTooSoon = { error: '"end" is before "start". Swap them, or leave "end" out to keep it open.' };

const body = shapeWith({
  velocity: vec3.default([0, 0, 0]).describe('Its velocity at time 0, in m/s.'),
});

export const obstacleSchema = shapeWith({
  ...obstacleFields,
  opacity: obstacleFields.opacity.describe(
    '0 leaves it out of the take, and 1 is opaque. Default: 1, or 0.2 if it is hollow.',
  ),
  hollow: z.boolean().default(false).describe('Only the surface is solid, so the shape can hold liquid inside it.'),
});

const inflow = shapeWith({
  velocity: vec3
    .optional()
    .describe('The velocity of the stream, in m/s. Default: along gravity, at the speed that gives `rate`.'),
  rate: z
    .number()
    .positive()
    .optional()
    .describe(
      "Volume poured, in m³/s. The stream narrows or widens to carry it. Default: the speed times the shape's area as seen along the stream.",
    ),
  ...timing,
})
  .refine(({ velocity, rate }) => rate !== undefined || velocity?.some((part) => part !== 0), {
    error: 'pours nothing. Give it a "velocity" that is not zero, a "rate" in m³/s, or both.',
  })
  .refine(endsAfterStart, endsTooSoon);

const outflow = shapeWith(timing).refine(endsAfterStart, endsTooSoon);

const pressure = z.strictObject({
  solver: z
    .enum(['multigrid', 'network', 'hybrid'])
    .default('multigrid')
    .describe(
      '`multigrid` iterates until `tolerance` is met. `hybrid` does too, with a trained model to help it. `network` is a pressure network alone: its residual is reported, and not checked.',
    ),
  model: z
    .string()
    .min(1)
    .optional()
    .describe(
      'A file from `gambol train`: a pressure network for `network`; for `hybrid`, a multigrid tuner, or a pressure network to make the first guess. Default: the one that comes with Gambol.',
    ),
  tolerance: z
    .number()
    .positive()
    .max(0.1)
    .default(1e-4)
    .describe('The largest divergence left in any cell, as a share of the largest before the solve.'),
  maxIterations: z.int().min(1).default(200).describe('A solve that needs more iterations than this stops the run.'),
});

const surface = z.strictObject({
  smoothing: z
    .number()
    .min(0)
    .max(1)
    .default(1)
    .describe('How far ripples at the scale of the particles are ironed out. Sheets and drops are left alone.'),
  droplets: z.boolean().default(true).describe('Shows spray that is finer than the surface as small drops.'),
  color: colorField
    .default('#7fcbe6')
    .describe('The colour that light takes on in a quarter of the tank: a name or `#rrggbb`.'),
});

const MOST_SHAPES = 10_000;

export const liquidSchema = z.strictObject({
  ...sceneEnvelope('liquid'),
  size: z
    .tuple([z.number().positive(), z.number().positive(), z.number().positive()])
    .default([1, 1, 1])
    .describe('The tank, a closed free-slip box from the origin to this corner, in metres.'),
  resolution: z
    .int()
    .min(4)
    .default(64)
    .describe('Cubic cells along the longest side. Twice as many take 8 times the memory and 16 times the time.'),
  gravity: gravityField,
  method: z
    .enum(['flip', 'grid'])
    .default('flip')
    .describe('`flip` carries the liquid on particles, and splashes; `grid` moves a level set, and is smoother.'),
  flipRatio: z
    .number()
    .min(0)
    .max(1)
    .default(0.97)
    .describe('Share of FLIP in the velocity update. Lower is calmer and more viscous; 1 is lively and noisy.'),
  substeps: z.int().min(1).max(100_000).optional().describe('Steps in each frame. Default: as many as `cfl` needs.'),
  cfl: z
    .number()
    .min(0.1)
    .max(5)
    .default(2)
    .describe(
      'Cells that the fastest liquid may cross in an adaptive step; half as many for `grid`. Lower is more exact and slower.',
    ),
  liquid: z.array(body).max(MOST_SHAPES).default([]).describe('The shapes that are full of liquid at time 0.'),
  obstacles: z.array(obstacleSchema).max(MOST_SHAPES).default([]).describe('Solid shapes, still or keyframed.'),
  inflows: z
    .array(inflow)
    .max(MOST_SHAPES)
    .default([])
    .describe('Nozzles. Each pours a stream from the middle of its shape.'),
  outflows: z
    .array(outflow)
    .max(MOST_SHAPES)
    .default([])
    .describe('Drains. Liquid that enters one of these shapes is removed.'),
  pressure: pressure.prefault({}).describe('The pressure solve.'),
  surface: surface.prefault({}).describe('The surface mesh. It has no effect on the motion.'),
  device: z
    .enum(['cpu', 'gpu'])
    .default('cpu')
    .describe(
      'Where the simulation runs. `gpu` needs WebGPU, and is an error without it. It never falls back to `cpu`.',
    ),
});

/** A liquid scene as a user writes it. */
export type LiquidSceneInput = z.input<typeof liquidSchema>;

/** A checked liquid scene, with every default filled in. */
export type LiquidScene = z.output<typeof liquidSchema>;
