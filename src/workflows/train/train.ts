import { type GambolError, interrupted, isInterrupt, locate } from '../../core/errors.ts';
import { MODEL_KINDS } from '../../core/trained.ts';
import type { Host } from '../host.ts';
import { openJobContext } from '../job-context.ts';
import { CheckpointFile } from '../outputs/checkpoint-file.ts';
import { openDestination } from '../outputs/destination.ts';
import { savedIn, sentences, wrote } from '../outputs/outcome.ts';
import { checkFormats, choosePaths } from '../outputs/plan.ts';
import { WholeOutputs } from '../outputs/whole-outputs.ts';
import { secondsSince } from '../progress.ts';
import { planQueue } from '../queueing.ts';
import { extensionOf } from '../sources.ts';
import { readCheckpoint } from './checkpoint.ts';
import { contentsOf, TRAIN_FORMATS } from './contents.ts';
import { runEpochs } from './epochs.ts';
import { openRecipe } from './open-recipe.ts';
import { TrainError } from './train-error.ts';
import type { RecipeSource, TrainOptions, TrainReport, TrainResult } from './types.ts';

const FORMAT_ADVICE = 'Use .json for the model, .onnx to export it, .svg for the loss plot, or .csv for the losses.';

const describeOutcome = ({ outputs, checkpoint, epochs }: TrainReport, stopped: boolean): string =>
  sentences(wrote(outputs, stopped ? `, as of epoch ${epochs}` : ''), savedIn('training', checkpoint));

/** Fits a model by a recipe, and writes it. Whatever stops it, the work so far is kept. */
export async function train(host: Host, given: RecipeSource, options: TrainOptions = {}): Promise<TrainResult> {
  const started = performance.now();
  checkFormats(options, 'train', TRAIN_FORMATS, FORMAT_ADVICE);
  const openQueue = planQueue(host, options);
  const opened = await openRecipe(host, given, options);
  const { kind, trainer, recipe, threads, readFile, warn, warnings } = opened;
  const { disk, storage, files } = openDestination(host, options);
  const paths = options.outputs ?? [`${opened.stem}.model.json`];
  const checkpointPath = options.checkpoint ?? (disk && paths[0]?.replace(/(\.model)?\.[^.]*$/, '.checkpoint.json'));
  const checkPaths = () => choosePaths([...paths, ...(checkpointPath ? [checkpointPath] : [])], opened, disk);
  await checkPaths();

  const checkpoint = new CheckpointFile(checkpointPath, storage, 'training', warn);
  const earlier = await checkpoint.open(host, options);
  const saved = await earlier
    ?.read()
    .then((bytes) => readCheckpoint(bytes, opened))
    .catch((error) => Promise.reject(locate(error, { file: earlier.name })));

  if (options.queue !== undefined && !trainer.queues)
    warn(`The queue is not used: ${MODEL_KINDS[kind]} has no data that is worth making on other machines.`);
  const queue = trainer.queues ? await openQueue(warn) : undefined;
  const context = { ...openJobContext(host, threads, options, warn), readFile, queue };
  const fitted = async () => {
    const training = await trainer.open(recipe, context, saved?.state);
    try {
      // Only now are the recipe's own files known.
      await checkPaths();
      return await runEpochs(opened, training, context, checkpoint, saved);
    } finally {
      await training.dispose();
    }
  };
  const explain = (error: unknown): unknown => (isInterrupt(error) ? interrupted() : opened.locate(error));

  const outputs = new WholeOutputs();
  try {
    await outputs.open(storage, paths);
    const { outcome, fault: stop } = await fitted().catch((error) => Promise.reject(explain(error)));
    if (stop) outputs.cutShort();
    await outputs.write((path) => contentsOf(extensionOf(path), trainer, outcome));
    const [fault, ...lesser] = [...(stop ? [explain(stop) as GambolError] : []), ...outputs.failures];
    for (const { message } of lesser) warn(message);
    if (!fault && options.checkpoint === undefined) await checkpoint.remove();
    const report: TrainReport = {
      kind,
      epochs: outcome.history.length,
      weights: outcome.model.weights.length,
      scores: outcome.model.scores,
      seconds: secondsSince(started),
      outputs: outputs.written,
      ...(checkpoint.savedAt !== undefined && { checkpoint: checkpoint.savedAt }),
      warnings,
    };
    const result = { report, files };
    if (fault) throw new TrainError(fault, describeOutcome(report, stop !== undefined), result);
    return result;
  } finally {
    await queue?.close();
    await outputs.discardRest();
  }
}
