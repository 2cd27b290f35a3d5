import { type DirectOptions, type DirectReport, direct } from '../index.node.ts';
import { type JobFlags, runJob } from './job.ts';
import { count, formatGoals, formatSeconds, formatTable, indent } from './text.ts';

const MOST_ROWS = 40;

const percent = (rate: number): string => `${Math.round(100 * rate)}%`;

function describeTakes({ takes }: DirectReport): string[] {
  if (takes.length === 1) return formatGoals(takes[0].goals);
  const rows = takes.map(({ name, met, plausibility, frames }) => ({
    clip: name,
    goals: met ? 'met' : 'MISSED',
    plausibility,
    frames,
  }));
  return [
    ...formatTable(rows.slice(0, MOST_ROWS)),
    ...(rows.length > MOST_ROWS ? [`and ${rows.length - MOST_ROWS} more`] : []),
  ];
}

function summarise(report: DirectReport): string[] {
  const { takes, simulations, seconds, acceptanceRate, swapRate } = report;
  const found = takes.filter(({ met }) => met).length;
  const rates = [
    acceptanceRate !== null && `${percent(acceptanceRate)} of proposals`,
    swapRate !== null && `${percent(swapRate)} of swaps`,
  ].filter(Boolean);
  return [
    `Found ${found > 0 ? count(found, 'take') : 'no take'} in ${count(simulations, 'simulation')} and ${formatSeconds(seconds)}.`,
    ...indent([...describeTakes(report), ...(rates.length > 0 ? [`Accepted ${rates.join(' and ')}.`] : [])]),
  ];
}

export const runDirect = (scene: string, flags: JobFlags<DirectOptions>): Promise<void> =>
  runJob(flags, { work: 'takes', run: (options) => direct(scene, options), summarise });
