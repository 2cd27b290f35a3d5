// The options and results of `evolve`.
import type { ActionName, ControllerName, FitnessTerm, FitnessWeights } from '../../worlds/creature/schema.ts';
import type { OutputReport, Progress, QueueOptions, Report, SceneOptions } from '../types.ts';

/**
 * One action to learn.
 *
 * @example
 * const left: ActionSettings = { name: 'walk', turnRate: 30, clip: 'walk-left' };
 */
export interface ActionSettings {
  name: ActionName;
  /** In metres a second. Default: what suits the body's size. */
  speed?: number;
  /** In degrees a second, to the creature's left. */
  turnRate?: number;
  /** What the clips' names start with. Default: `name`. */
  clip?: string;
}

/**
 * How a character is taught. What is left out comes from the scene.
 *
 * @example
 * await evolve('fox.glb', { actions: ['walk', { name: 'run', speed: 3 }], outputs: ['fox-gaits.glb', 'fox.json'] });
 */
export interface EvolveOptions extends Omit<SceneOptions, 'physics'>, QueueOptions {
  /** What to learn. A string names one of the scene's actions, or else an action with its default settings. */
  actions?: readonly (string | ActionSettings)[];
  /** For every action that travels, in metres a second. */
  speed?: number;
  /** For every action that travels, in degrees a second to the creature's left. */
  turnRate?: number;
  /** What sets the muscles: a gait plan with balance, or a sine on each hinge. */
  controller?: ControllerName;
  /** CMA-ES, or the genetic algorithm. */
  optimizer?: 'cma' | 'genetic';
  /** The most for each action. 0 runs no search, and exports the scene's genomes or else the untrained gaits. */
  generations?: number;
  /** The weight of each term of fitness, or the path of a file of them. */
  fitness?: string | FitnessWeights;
  /** Where the search is saved after each generation. Default: beside the first output, until the search succeeds. */
  checkpoint?: string;
  /** Goes on from the checkpoint. With `inMemory`, or in a browser, it is read from `files`. */
  resume?: boolean;
  /** Records each generation: `true` into `db`, or into the studio at this address. Default: only if `db` is given. */
  record?: boolean | string | URL;
  /** The file of records, which also keeps what a studio could not be sent. Default: `gambol.db`. */
  db?: string;
  /** File names, whose extensions give the formats. Default: a GLB named after the character. `[]` only searches. */
  outputs?: readonly string[];
  /** Returns the outputs as bytes, and leaves the disk alone. Always so in a browser. */
  inMemory?: boolean;
  /** The size of pictures and video, in pixels. */
  pictureSize?: [width: number, height: number];
  /** Stops the search. The outputs keep the finished actions and the best genome so far. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Called after each generation, once it is in the checkpoint. */
  onGeneration?: (generation: GenerationReport) => void;
}

/**
 * One generation of the search for one action.
 *
 * @example
 * await evolve('dog', { onGeneration: ({ action, generation, best }) => console.log(action, generation, best) });
 */
export interface GenerationReport {
  /** What the action's clips are named after: its `clip`, or else its `name`. */
  action: string;
  /** From 1. */
  generation: number;
  /** The best fitness so far. */
  best: number;
  /** The mean fitness of this generation. */
  mean: number;
  /** Those of the best genome so far. */
  genes: Record<string, number>;
}

/**
 * What was found for one action. One that the body cannot do, or that was not reached, has no `clips` and no measures.
 *
 * @example
 * const [{ clips, speed }] = (await evolve('dog')).report.actions;
 */
export interface ActionReport {
  /** What its clips are named after: its `clip`, or else its `name`. */
  action: string;
  met: boolean;
  /** Why it is not met, and what to try. */
  reason?: string;
  /** The clip in place, and the clip with root motion. */
  clips: string[];
  controller: ControllerName;
  fitness?: number;
  /** The generation in which the genome was born. */
  generation?: number;
  /** Generations run, those before a resume included. */
  generations: number;
  /** Runs that the search scored. */
  trials: number;
  /** The length of the clips. */
  cycleSeconds?: number;
  /** In metres a second. */
  speed?: number;
  /** Metres travelled in a cycle. */
  stride?: number;
  /** In degrees a second, to the creature's left. */
  turnRate?: number;
  /** When each foot lands and lifts, in seconds from the start of the cycle. */
  footfalls?: { foot: string; down: number; up: number }[];
  /** Whether it lasts 30 s. Left out if that was not tried: after an interrupt, and for a stored motion. */
  staysUp?: boolean;
  /** The same, at half the time step. */
  staysUpAtHalfStep?: boolean;
  /** The outside torque used in those 30 s, in body weights times leg lengths. Only if the scene allows an assist. */
  assist?: { rms: number; peak: number; staysUpWithout: boolean };
  /** What its trials measured, of which `fitness` is a weighted sum. */
  terms?: Partial<Record<FitnessTerm, number>>;
  history: Pick<GenerationReport, 'generation' | 'best' | 'mean'>[];
}

/**
 * What `evolve` did: the object that `gambol evolve --json` prints.
 *
 * @example
 * const { report } = await evolve('dog');
 * console.log(`${report.character} walks at ${report.actions[0].speed} m/s`);
 */
export interface EvolveReport extends Report {
  kind: 'creature';
  character: string;
  /** How the body gets about, such as `biped` or `slither`. Later releases may add builds. */
  build: string;
  legs: number;
  actions: ActionReport[];
  /** Whether every action is met. */
  met: boolean;
  /** Wall-clock time. */
  seconds: number;
  outputs: OutputReport[];
  /** Where the search is saved, if the checkpoint was kept. */
  checkpoint?: string;
  /** The file or the studio in which the generations were recorded, if they were. */
  records?: string;
}

/**
 * What `evolve` resolves to.
 *
 * @example
 * const { files } = await evolve('dog', { inMemory: true });
 * const glb = files.get('dog.glb');
 */
export interface EvolveResult {
  report: EvolveReport;
  /** The outputs by name when they were kept in memory, and otherwise empty. */
  files: Map<string, Uint8Array>;
}
