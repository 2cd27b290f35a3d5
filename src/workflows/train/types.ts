// The options and results of `train`.
import type * as z from 'zod';
import type { BakeOptions, BakeReport, QueueOptions, Report } from '../types.ts';
import type { collisionRecipeSchema } from './collisions/recipe.ts';
import type { pressureRecipeSchema } from './pressure/recipe.ts';
import type { tunerRecipeSchema } from './tuner/recipe.ts';

type AnyRecipe = z.input<typeof collisionRecipeSchema | typeof pressureRecipeSchema | typeof tunerRecipeSchema>;

/**
 * A recipe as a user writes it, of any kind or of one.
 *
 * @example
 * const recipe: Recipe<'collision-model'> = { version: 1, kind: 'collision-model', tracks: { file: 'pucks.csv' } };
 */
export type Recipe<Kind extends AnyRecipe['kind'] = AnyRecipe['kind']> = Extract<AnyRecipe, { kind: Kind }>;

/**
 * A recipe itself, the path or URL of a recipe, of a model to train again or of recorded tracks, or the name of a
 * built-in example.
 *
 * @example
 * const sources: RecipeSource[] = ['pressure-network', 'pucks.csv', { version: 1, kind: 'collision-model' }];
 */
export type RecipeSource = Recipe | string | URL;

/**
 * How a model is trained. `outputs` may be `.json` (the model), `.onnx`, `.svg` (the loss plot) and `.csv` (the losses).
 *
 * @example
 * await train('pressure-network', { outputs: ['mine.model.json', 'loss.svg'], resume: true });
 */
export interface TrainOptions
  extends Pick<
      BakeOptions,
      'overrides' | 'seed' | 'threads' | 'files' | 'outputs' | 'inMemory' | 'signal' | 'onProgress' | 'onWarning'
    >,
    QueueOptions {
  /** Where the training is saved as it goes. Default: on disk, beside the first output, until it is over. */
  checkpoint?: string;
  /** Goes on from the checkpoint, to the bytes that one unbroken run would give. */
  resume?: boolean;
}

/**
 * What `gambol train --json` prints. Its `kind` is the recipe's.
 *
 * @example
 * console.log((await train('collision-model', { outputs: [] })).report.scores);
 */
export interface TrainReport extends Report, Pick<BakeReport, 'seconds' | 'outputs'> {
  kind: Recipe['kind'];
  /** Epochs done, those before a resume included. */
  epochs: number;
  /** How many numbers were fitted. */
  weights: number;
  /** How the model did on held-out data. The fields depend on `kind`. */
  scores: Record<string, unknown>;
  /** The checkpoint, if one was left. */
  checkpoint?: string;
}

/**
 * What `train` resolves to.
 *
 * @example
 * const { files } = await train('collision-model', { outputs: ['discs.model.json'], inMemory: true });
 */
export interface TrainResult {
  report: TrainReport;
  /** The outputs by name when they were kept in memory, and otherwise empty. */
  files: Map<string, Uint8Array>;
}
