// Runs the hunts of one search, for `direct` and for `search` alike.
import type { SearchField, Tuning } from '../../core/directing.ts';
import { badInput, isInterrupt } from '../../core/errors.ts';
import { sum } from '../../core/numbers.ts';
import { toDigits } from '../../formats/words.ts';
import type { JobQueue } from '../../jobs/queue/types.ts';
import { Hunt, type HuntSettings } from '../../search/mcmc/hunt.ts';
import type { Host } from '../host.ts';
import { Crew, type CrewOptions } from './crew.ts';
import { QueueCrew } from './queue-crew.ts';
import type { ChainReport, SearchControls, SearchRates } from './types.ts';

export interface Quarry extends CrewOptions {
  /** Takes the place of the threads, if the `setup` is of one of our worlds. */
  queue?: JobQueue;
  endings: number;
  settings: Omit<HuntSettings, 'ending'>;
  /** Hears after each round of every hunt so far, and of how many of them have ended. */
  onRound(hunts: Hunt[], ended: number): void;
}

export function checkControls({ takes, simulations, seconds }: SearchControls): void {
  for (const [place, value] of Object.entries({ takes, simulations }))
    if (value !== undefined && !(Number.isSafeInteger(value) && value >= 1))
      throw badInput(`${value} is not a count. Give a whole number from 1 up.`, { place });
  if (seconds !== undefined && !(seconds > 0))
    throw badInput(`${seconds} is not a time. Give a number of seconds above 0.`, { place: 'seconds' });
}

/** A budget in time alone lifts the default one in simulations. The clock starts now. */
export function settingsFrom(tuning: Tuning, field: SearchField, seed: number, takes?: number): Quarry['settings'] {
  const { seconds, simulations = seconds === undefined ? tuning.simulations : Infinity } = field;
  const { chains = tuning.chains, coldest = Math.min(tuning.coldest, field.hottest ?? Infinity) } = field;
  const { hottest = Math.max(tuning.hottest, coldest) } = field;
  if (hottest < coldest)
    throw badInput(`${hottest} is below "coldest", which is ${coldest}. Swap the two.`, { place: 'hottest' });
  const deadline = seconds === undefined ? undefined : Date.now() + 1000 * seconds;
  return { sweep: tuning.sweep, simulations, chains, coldest, hottest, seed, takes, deadline };
}

/**
 * A hunt for each ending, in order. The list stops short if time ran out, the signal was aborted or the queue failed.
 * Only one runs for each thread, so that a search which is cut short has some endings whole and not all in part.
 */
export async function runHunts(host: Host, quarry: Quarry): Promise<Hunt[]> {
  const { endings, settings, setup, queue, signal, onRound } = quarry;
  const crew = queue && setup && 'kind' in setup ? new QueueCrew(queue, setup, signal) : new Crew(host, quarry);
  const hunts: Hunt[] = [];
  let ended = 0;
  let failure: { error: unknown } | undefined;
  const hasTime = (): boolean => hunts.length === 0 || Date.now() <= (settings.deadline ?? Infinity);
  const work = async (): Promise<void> => {
    while (hunts.length < endings && hasTime() && !failure) {
      const hunt = new Hunt({ ...settings, ending: hunts.length });
      hunts.push(hunt);
      try {
        while (!hunt.done && !failure) {
          await crew.advance(hunt);
          onRound(hunts, ended);
          widen();
        }
      } catch (error) {
        failure ??= { error };
      }
      hunt.finish();
      ended++;
    }
  };
  // Workers may join a queue at any time.
  const lanes: Promise<void>[] = [];
  const widen = (): void => {
    while (lanes.length < Math.min(crew.threads, endings)) lanes.push(work());
  };
  widen();
  for (const lane of lanes) await lane;
  await crew.close();
  const wasStopped = signal?.aborted && isInterrupt(failure?.error);
  if (failure && !wasStopped && failure.error !== queue?.failure) throw failure.error;
  return hunts;
}

export const simulationsOf = (hunts: Hunt[]): number => sum(hunts.map(({ simulations }) => simulations));

const rate = (made: number, tried: number): number | null => (tried > 0 ? Number((made / tried).toFixed(4)) : null);

export function ratesOf(hunts: Hunt[]): SearchRates {
  const rateOver = (rungs: Hunt['rungs']): Omit<ChainReport, 'temperature'> => ({
    acceptanceRate: rate(sum(rungs.map((rung) => rung.accepted)), sum(rungs.map((rung) => rung.proposed))),
    swapRate: rate(sum(rungs.map((rung) => rung.swapsMade)), sum(rungs.map((rung) => rung.swapsTried))),
  });
  return {
    ...rateOver(hunts.flatMap(({ rungs }) => rungs)),
    chains: hunts[0].rungs.map(({ temperature }, index) => ({
      temperature: toDigits(temperature, 4),
      ...rateOver(hunts.map(({ rungs }) => rungs[index])),
    })),
  };
}
