import * as z from 'zod';
import { FORMULATIONS, type Formulation, layersSchema } from '../../../learn/collisions/design.ts';
import { DEFAULT_EPOCHS } from '../../../learn/collisions/fit.ts';
import { recipeEnvelope } from '../trainer.ts';
import { tracksSchema } from './tracks/schema.ts';

export const DEFAULT_SAMPLES = 1000;
export const DEFAULT_LAYERS: Record<Formulation, number[]> = { contact: [8], world: [25] };

export const collisionRecipeSchema = z
  .strictObject({
    ...recipeEnvelope('collision-model'),
    formulation: z
      .enum(FORMULATIONS)
      .default('contact')
      .describe(
        "`contact` learns an impulse: it suits any spheres, conserves momentum and never adds energy. `world` is Larionov's, which maps velocities to velocities for equal discs, and conserves nothing.",
      ),
    layers: layersSchema
      .optional()
      .describe(
        'The tanh units in each of one or two hidden layers. More fit finer detail, more slowly, and need more samples. Default: [8], or [25] for `world`.',
      ),
    epochs: z
      .int()
      .min(1)
      .max(10_000)
      .default(DEFAULT_EPOCHS)
      .describe('The most Levenberg–Marquardt steps. The fit ends sooner once the held-out loss stops falling.'),
    heldOut: z
      .number()
      .min(0)
      .max(0.5)
      .default(0.15)
      .describe('The share of the collisions that is not fitted, but decides when to stop and gives the errors.'),
    samples: z
      .int()
      .min(1)
      .max(20_000)
      .optional()
      .describe(`How many collisions to collect from \`scene\`, held-out ones included. Default: ${DEFAULT_SAMPLES}.`),
    scene: z
      .union([z.string().min(1), z.record(z.string(), z.unknown())])
      .optional()
      .describe(
        'The `particles` scene whose collisions are learned: a file, a built-in example, or the scene itself. One without `particles` changes the default, five elastic discs of radius 20 in a 256² box.',
      ),
    tracks: tracksSchema.optional().describe('Recordings to learn from, in place of `scene` and `samples`.'),
  })
  .superRefine((recipe, context) => {
    for (const field of ['scene', 'samples'] as const)
      if (recipe.tracks && recipe[field] !== undefined)
        context.addIssue({
          code: 'custom',
          path: [field],
          message: 'does not apply with "tracks", which gives every collision that it has. Remove one or the other.',
        });
  });

export type CollisionRecipe = z.output<typeof collisionRecipeSchema>;
