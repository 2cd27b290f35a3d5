// The options and results of `direct` and `search`.
import type { BakeOptions, BakeReport, GoalReport, Progress, QueueOptions, TakeFacts } from '../types.ts';

/** How much to search for, and for how long. */
export interface SearchControls {
  /** Finds four times as many, and gives the most plausible that really differ. Default: the first that is found. */
  takes?: number;
  /** The most simulations for each outcome. */
  simulations?: number;
  /** The most time for the whole search. Given alone, it lifts the default limit on simulations. */
  seconds?: number;
}

/**
 * How a scene is directed.
 *
 * @example
 * await direct('dice', { each: true, outputs: ['rolls.glb', 'rolls.json'] });
 */
export interface DirectOptions
  extends Omit<BakeOptions, 'physics' | 'checkpoint' | 'resume'>,
    SearchControls,
    QueueOptions {
  /** Finds a take for every outcome of the goals: each face, region or pocket. */
  each?: boolean;
}

/**
 * What happened at one temperature. A rate is `null` if nothing was tried.
 *
 * @example
 * for (const { temperature, swapRate } of report.chains) console.log(temperature, swapRate);
 */
export interface ChainReport {
  temperature: number;
  /** The share of proposals that were accepted. */
  acceptanceRate: number | null;
  /** The share of swaps with the next hotter chain that were made. */
  swapRate: number | null;
}

/** The rates over all chains, and for each. */
export interface SearchRates extends Omit<ChainReport, 'temperature'> {
  /** The coldest first. */
  chains: ChainReport[];
}

/**
 * One take, as its replay went. The other fields are those of its kind's bake report.
 *
 * @example
 * const clips = report.takes.filter(({ met }) => met).map(({ name }) => name);
 */
export interface TakeReport extends TakeFacts {
  /** The name of its clip. */
  name: string;
  met: boolean;
  goals: GoalReport[];
  /** −½ Σ z² over its choices, each in its own σ. Nearer to 0 is more plausible. */
  plausibility: number;
}

/**
 * What `gambol direct --json` prints. The fields of a bake report are those of the first take.
 *
 * @example
 * const { report } = await direct('dice');
 * console.log(`${report.simulations} simulations, ${report.seconds} s`);
 */
export interface DirectReport extends BakeReport, SearchRates {
  /** Whether every take that was asked for was found, and met its goals when it was replayed. */
  met: boolean;
  simulations: number;
  takes: TakeReport[];
  /** In words: each goal that was missed, and each take that is lacking. */
  missed: string[];
}

/**
 * What `direct` resolves to.
 *
 * @example
 * const { files } = await direct('dice', { outputs: ['roll.glb'], inMemory: true });
 */
export interface DirectResult {
  report: DirectReport;
  /** The outputs by name when they were kept in memory, and otherwise empty. */
  files: Map<string, Uint8Array>;
}

/**
 * How a simulator of your own is searched.
 *
 * @example
 * await search(throwBall, { seed: 7, takes: 3, simulations: 50_000 });
 */
export interface SearchOptions extends SearchControls {
  /** Default: 1. */
  seed?: number;
  /** The most threads to use for a simulator that is given as a module. It never changes the result. */
  threads?: number;
  /** Chains in a ladder. 1 is Metropolis–Hastings with no tempering. */
  chains?: number;
  /** The temperatures of the first and the last chain, in the units of the misses. */
  coldest?: number;
  hottest?: number;
  /** Steps of each chain between swaps. Lower it if a simulation takes more than a few milliseconds. */
  sweep?: number;
  /** Ends the search, which then resolves with what it has. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/**
 * Choices that the search found, and how their replay went.
 *
 * @example
 * throwBall(replayOf(takes[0].choices));
 */
export interface FoundTake {
  choices: Record<string, number>;
  misses: number[];
  /** −½ Σ z² over its normal choices. Nearer to 0 is more plausible. */
  plausibility: number;
}

/**
 * What `search` resolves to.
 *
 * @example
 * const { met, takes, closest } = await search(throwBall);
 */
export interface SearchResult extends SearchRates {
  /** Whether as many takes were found as were asked for. */
  met: boolean;
  /** Those that meet every goal, the most plausible first. */
  takes: FoundTake[];
  /** The take with the least total miss. It is absent only if the search was stopped before its first round ended. */
  closest?: FoundTake;
  simulations: number;
  /** Up to 1,000 evenly spaced rounds: the least total miss so far, and that of each chain, the coldest first. */
  trace: { simulations: number; closest: number; chains: number[] }[];
}
