import { badInput } from '../core/errors.ts';
import { type ActionReport, type EvolveOptions, type EvolveReport, evolve } from '../index.node.ts';
import { studioAddress } from '../records/target.ts';
import { type JobFlags, runJob } from './job.ts';
import { count, formatSeconds, indent } from './text.ts';

type EvolveFlags = JobFlags<EvolveOptions> & { from?: number };

const short = (value: number, digits = 3): number => Number(value.toPrecision(digits));

function describePace({ speed = 0, stride = 0, turnRate = 0, cycleSeconds = 0 }: ActionReport): string {
  if (speed === 0) return `${short(cycleSeconds)} s on the spot`;
  const turning =
    Math.abs(turnRate) < 0.5 ? '' : `, turning ${short(Math.abs(turnRate))}°/s ${turnRate > 0 ? 'left' : 'right'}`;
  return `${short(speed)} m/s, in strides of ${short(stride)} m and ${short(cycleSeconds)} s${turning}`;
}

function describeBalance({ staysUp, staysUpAtHalfStep, assist }: ActionReport): string[] {
  if (staysUp === undefined) return [];
  const verdict = !staysUp
    ? 'Falls within 30 s'
    : staysUpAtHalfStep
      ? 'Stays up for 30 s'
      : 'Falls at half the time step';
  if (!assist) return [`${verdict}.`];
  const alone = assist.staysUpWithout ? 'It also stays up' : 'It falls';
  return [
    `${verdict}, with an assist of ${short(assist.rms, 2)} rms and ${short(assist.peak, 2)} at most. ${alone} without.`,
  ];
}

function describeAction(report: ActionReport): string[] {
  const { action, clips, fitness = 0, generations, trials } = report;
  if (clips.length === 0) return [`${action}: not learned`];
  const search =
    generations > 0 ? `after ${count(generations, 'generation')} (${count(trials, 'trial')})` : 'with no search';
  const details = [
    [`Fitness ${short(fitness, 4)} ${search}.`, ...describeBalance(report)].join(' '),
    `Clips: ${clips.join(', ')}`,
  ];
  return [`${action}: ${describePace(report)}`, ...indent(details)];
}

const summarise = ({ character, legs, seconds, actions, records }: EvolveReport): string[] => [
  `Evolved ${character} (${legs > 0 ? count(legs, 'leg') : 'no legs'}) in ${formatSeconds(seconds)}.`,
  ...indent(actions.flatMap(describeAction)),
  ...(records === undefined ? [] : [`Recorded in ${records}`]),
];

/** The studio of --record, with the token of the environment unless its link has one. */
function studioOf({ record }: EvolveFlags): string | undefined {
  if (typeof record !== 'string') return undefined;
  const address = studioAddress(record);
  const token = process.env.GAMBOL_TOKEN;
  if (token && !address.searchParams.has('token')) address.searchParams.set('token', token);
  return address.href;
}

export async function runEvolve(character: string | undefined, { from, ...flags }: EvolveFlags): Promise<void> {
  const studio = studioOf(flags);
  const record = studio ?? flags.record ?? (flags.output !== false || flags.db !== undefined);
  async function run(options: EvolveOptions): Promise<{ report: EvolveReport }> {
    if (from === undefined) {
      if (character !== undefined) return evolve(character, options);
      throw badInput('name a character, as in "gambol evolve dog", or a recorded generation with --from.');
    }
    if (character !== undefined) throw badInput('--from brings its own character. Leave one of the two out.');
    return (await import('./stored-generation.ts')).evolveStored(from, studio, options);
  }
  const isWorthTelling = ({ actions }: EvolveReport): boolean => actions.some(({ clips }) => clips.length > 0);
  await runJob<EvolveOptions, EvolveReport>({ ...flags, record }, { work: 'gaits', run, summarise, isWorthTelling });
}
