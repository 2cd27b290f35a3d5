// What `train` knows of each kind of model.
import * as z from 'zod';
import { badInput, type GambolError } from '../../core/errors.ts';
import type { ModelKind, TrainedModel, Weights } from '../../core/trained.ts';
import type { Facts } from '../../core/world.ts';
import type { Panel } from '../../formats/plot/figure.ts';
import type { OnnxGraph } from '../../learn/onnx-graph.ts';
import type { JobContext } from '../job-context.ts';
import { AFRESH } from '../outputs/checkpoint-file.ts';

/** The fields that every kind of recipe starts with. */
export function recipeEnvelope<const Kind extends ModelKind>(kind: Kind) {
  return {
    $schema: z.string().optional().describe('The JSON Schema with which an editor completes this file.'),
    version: z.literal(1).describe('The version of the recipe format.'),
    kind: z.literal(kind).describe('The kind of model to train.'),
    description: z.string().optional().describe('A note for people. It has no effect.'),
    seed: z
      .int()
      .min(0)
      .default(1)
      .describe('Seeds the data and the first weights. The same seed gives the same bytes.'),
  };
}

export interface TrainingContext extends JobContext {
  /** Reads a file that the recipe names, from beside it. Its errors name that file. */
  readFile(file: string): Promise<Uint8Array>;
}

/** The losses after one epoch: on the data that is fitted, and on the data that is held out. */
export interface Losses {
  training: number;
  validation: number;
}

/** All that a training needs to go on to the same bytes. Data is not kept, but made again from the seed. */
export interface TrainingState {
  /** Plain JSON. */
  values: Record<string, unknown>;
  arrays: Record<string, Weights>;
}

/** For a `TrainingState` that is not one of this model's. */
export const misfit = (): GambolError =>
  badInput(`the checkpoint is damaged, or is not of this model. Name another, ${AFRESH}`);

export interface Training {
  /** The most epochs that it will take. An epoch should last from a moment to a few seconds. */
  readonly epochs: number;
  /** What the loss is, for the plot's axis. */
  readonly loss: string;
  /** Does one epoch, or gives undefined when the training is over. After a rejection only `dispose` is called. */
  advance(): Promise<Losses | undefined>;
  /** A copy of the state between two epochs. It is asked for after each. */
  state(): TrainingState;
  /** A copy of the model that has done best on the held-out data so far. It is asked for after each epoch. */
  best(): Pick<TrainedModel, 'design' | 'weights' | 'scores'>;
  /** Asked for once, at the end: further scores, which may be slow to find, and panels to plot beside the loss. */
  conclude?(): Promise<{ scores?: Facts; panels?: Panel[] }>;
  dispose(): void | Promise<void>;
}

/** Errors name the field; the caller adds the file. */
export interface Trainer<Recipe = unknown> {
  schema: z.ZodType<Recipe>;
  /** Whether it makes its data on the context's `queue`, if there is one. */
  queues?: boolean;
  /** Makes or reads the data, and starts afresh or from `saved`. */
  open(recipe: Recipe, context: TrainingContext, saved?: TrainingState): Promise<Training>;
  /** Checks a model's design and weights, and says what it is, for `inspect`. */
  describe(model: TrainedModel): Facts;
  toOnnx(model: TrainedModel): OnnxGraph;
}
