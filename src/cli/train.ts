import { MODEL_KINDS } from '../core/trained.ts';
import { type TrainOptions, type TrainReport, train } from '../index.node.ts';
import { type JobFlags, runJob } from './job.ts';
import { count, formatFacts, formatSeconds, indent } from './text.ts';

const summarise = ({ kind, weights, epochs, seconds, scores }: TrainReport): string[] => [
  `Trained ${MODEL_KINDS[kind]} of ${count(weights, 'weight')} for ${count(epochs, 'epoch')} in ${formatSeconds(seconds)}.`,
  ...indent(formatFacts(scores)),
];

export const runTrain = (recipe: string, flags: JobFlags<TrainOptions>): Promise<void> =>
  runJob(flags, { work: 'training', run: (options) => train(recipe, options), summarise });
