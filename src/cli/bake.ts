import { type BakeOptions, type BakeReport, bake } from '../index.node.ts';
import { type JobFlags, runJob } from './job.ts';
import { count, formatFacts, formatGoals, formatSeconds, indent, isNested } from './text.ts';

/** Lists that grow with the take, such as its events, are only counted. --json has them whole. */
const briefly = (facts: object): object =>
  Object.fromEntries(
    Object.entries(facts).map(([name, fact]) => [
      name,
      Array.isArray(fact) && fact.some(isNested) ? fact.length : fact,
    ]),
  );

function summarise(report: BakeReport): string[] {
  const { kind, frames, steps, seconds, outputs: _outputs, warnings: _warnings, goals = [], ...facts } = report;
  return [
    `Baked ${count(frames, 'frame')} of ${kind} in ${formatSeconds(seconds)}.`,
    ...indent([...formatFacts({ steps, ...briefly(facts) }), ...formatGoals(goals)]),
  ];
}

export const runBake = (scene: string, flags: JobFlags<BakeOptions>): Promise<void> =>
  runJob(flags, {
    work: 'frames',
    run: (options) => bake(scene, options),
    summarise,
    isWorthTelling: (_, { code }) => code === 'goal-not-met',
  });
