// The options and results of the library.
import type { CustomPhysics } from '../core/particles.ts';
import type { Scene } from '../worlds/kinds.ts';

/**
 * A scene itself, the path or URL of a scene file, or the name of a built-in example.
 *
 * @example
 * const sources: SceneSource[] = ['dam-break', 'scenes/pool.json', new URL('pool.json', import.meta.url)];
 */
export type SceneSource = Scene | string | URL;

/**
 * How a scene is read and run.
 *
 * @example
 * await createWorld('dam-break', { overrides: { resolution: 32, 'liquid[0].velocity': [1, 0, 0] }, threads: 1 });
 */
export interface SceneOptions {
  /** Fields to replace: values by path, or `path=VALUE` strings as `--set` takes them. */
  overrides?: Readonly<Record<string, unknown>> | readonly string[];
  /** Replaces the scene's `seed`. */
  seed?: number;
  /** The most threads to use. Default, and limit: the number of cores. It never changes the result. */
  threads?: number;
  /** The contents of files that the scene names, under those names. Others are read from beside the scene. */
  files?: Readonly<Record<string, Uint8Array | ArrayBuffer | string>>;
  /** Your own forces, integrator or collision response, for a `particles` scene. */
  physics?: CustomPhysics;
  /** Hears of whatever does not stop the run. Default: `console.warn`. */
  onWarning?: (message: string) => void;
}

/** How `direct`, `evolve` and `train` use other machines. */
export interface QueueOptions {
  /** The URL of a Redis server, whose `gambol worker`s then do the evaluations. It never changes the result. */
  queue?: string | URL;
  /** How many seconds to wait whenever there is no worker, or Redis has gone away. Default: 30. */
  queueWait?: number;
}

/**
 * How a file is inspected.
 *
 * @example
 * await inspect('fox.glb', { outputs: ['fox.json', 'body.png'] });
 */
export interface InspectOptions extends SceneOptions {
  /** For a character: a `.json` file gets its creature scene, and a `.png` a picture of its body. Default: none. */
  outputs?: readonly string[];
  /** Leaves the disk alone. Always so in a browser. */
  inMemory?: boolean;
  /** The size of the picture, in pixels. */
  pictureSize?: [width: number, height: number];
}

/**
 * How a scene is baked.
 *
 * @example
 * await bake('dam-break', { outputs: ['dam.glb'], maxSize: 5e6, signal: AbortSignal.timeout(60_000) });
 */
export interface BakeOptions extends SceneOptions {
  /** File names, whose extensions give the formats. Default: a GLB named after the scene. `[]` only simulates. */
  outputs?: readonly string[];
  /** Returns the outputs as bytes, and leaves the disk alone. Always so in a browser. */
  inMemory?: boolean;
  /** The size budget of a GLB in bytes, or `Infinity` for none. */
  maxSize?: number;
  /** The size of pictures and video, in pixels. */
  pictureSize?: [width: number, height: number];
  /** Where a liquid, particles or cloth are saved as they go. Default: on disk, beside the first output, until done. */
  checkpoint?: string;
  /** Goes on from the checkpoint, to the bytes that one unbroken run would give. */
  resume?: boolean;
  /** Stops the run after the current solver step. The outputs keep the frames so far. */
  signal?: AbortSignal;
  /** Called after each solver step and each drawn frame. */
  onProgress?: (progress: Progress) => void;
}

/**
 * How far one phase of a job has come.
 *
 * @example
 * await bake('dam-break', { onProgress: ({ phase, done, total }) => console.log(phase, done / total) });
 */
export interface Progress {
  /**
   * `settling`, `resuming` and `simulating` in a bake, `directing` before one, `searching` and `proving` for each action
   * of `evolve`, and then `rendering` if there are pictures. `train` and `study` have their own. Later releases may add
   * phases.
   */
  phase: string;
  /** The action that is being searched for or proved. */
  action?: string;
  /** How many are finished. It may include the share of the next. */
  done: number;
  /** `Infinity` for a search whose only budget is time. */
  total: number;
  /** What `done` and `total` count, such as `frame`, `take`, `simulation`, `outcome`, `generation` or `epoch`. */
  unit: string;
  /** An estimate for this phase, once there is enough to go on. */
  secondsLeft?: number;
}

/**
 * What every report starts with. The other fields depend on `kind`.
 *
 * @example
 * const log = ({ kind, warnings }: Report) => console.log(kind, warnings.length);
 */
export interface Report {
  kind: string;
  /** All that `onWarning` heard. */
  warnings: string[];
  [fact: string]: unknown;
}

/**
 * An output that was finished.
 *
 * @example
 * for (const { path, bytes } of report.outputs) console.log(path, bytes);
 */
export interface OutputReport {
  /** For a sequence, `#` stands for each digit of the frame number. */
  path: string;
  /** For a sequence, the total. */
  bytes: number;
  /** How many files a sequence has. */
  files?: number;
}

/**
 * What `inspect` found: the object that `gambol inspect --json` prints. Its `kind` is a scene's, a recipe's or a trained
 * model's, or else `mesh`, `particle-file` or `recording`.
 *
 * @example
 * const { kind, particles } = await inspect('dam-break');
 */
export interface InspectReport extends Report {
  /** If any were asked for. */
  outputs?: OutputReport[];
  /** The outputs by name, if they were kept in memory. */
  files?: Map<string, Uint8Array>;
}

/**
 * How one of a scene's goals turned out.
 *
 * @example
 * const missed = report.goals?.filter(({ met }) => !met);
 */
export interface GoalReport {
  /** In words, such as "ball 1 drops in pocket 0". */
  goal: string;
  met: boolean;
  /** For a miss, what happened instead. */
  instead?: string;
}

/**
 * A ball on a table hits something, or drops.
 *
 * @example
 * const potted = report.events?.filter(({ type }) => type === 'pocket').map(({ ball }) => ball);
 */
export interface TableEvent {
  /** In seconds. */
  time: number;
  type: 'ball' | 'bumper' | 'rim' | 'pocket';
  /** Balls, bumpers and pockets count from 0. */
  ball: number;
  /** The other ball, or the bumper. */
  other?: number;
  pocket?: number;
  /** The anticlockwise turn of a collision's normal. */
  degrees?: number;
  /** In metres a second: of closing, or of entering the pocket. */
  speed: number;
  /** Of a collision, in newton seconds. */
  impulse?: number;
}

/** What a bake says of one take. Each kind of world has further fields. */
export interface TakeFacts {
  /** Frames in the take, frame 0 included. */
  frames: number;
  /** Solver steps taken. */
  steps: number;
  /** For `liquid` and `particles`: how many there are at the start. */
  particles?: number;
  /** For `particles`, as totals. A take that was cut short may have no `end`. */
  energy?: { start: { kinetic: number; potential: number }; end?: { kinetic: number; potential: number } };
  /** For `table`, in order. */
  events?: TableEvent[];
  /** For a scene that has goals. */
  goals?: GoalReport[];
  /** Whether they are all met. */
  met?: boolean;
  [fact: string]: unknown;
}

/**
 * What a bake did: the object that `gambol bake --json` prints.
 *
 * @example
 * const { report } = await bake('dam-break');
 * console.log(`${report.frames} frames in ${report.outputs[0].bytes} bytes`);
 */
export interface BakeReport extends Report, TakeFacts {
  /** With several takes: the name, frames and facts of each. The report's own are the first's. */
  takes?: (TakeFacts & { name: string })[];
  /** Wall-clock time of the bake. */
  seconds: number;
  outputs: OutputReport[];
  /** The checkpoint, if one was left. */
  checkpoint?: string;
}

/**
 * What `bake` resolves to.
 *
 * @example
 * const { files } = await bake('dam-break', { outputs: ['dam.glb'], inMemory: true });
 * const glb = files.get('dam.glb');
 */
export interface BakeResult {
  report: BakeReport;
  /** The outputs by name when they were kept in memory, and otherwise empty. */
  files: Map<string, Uint8Array>;
}
