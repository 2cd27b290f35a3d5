// The "gambol" export for a page or a worker, and the types of the export everywhere. Node runs index.node.ts.
import type { World } from './core/world.ts';
import type { Simulator } from './search/mcmc/draw.ts';
import type { DirectOptions, DirectResult, SearchOptions, SearchResult } from './workflows/direct/types.ts';
import type { EvolveOptions, EvolveResult } from './workflows/evolve/types.ts';
import { libraryOn } from './workflows/library.ts';
import type { StudyName, StudyOptions, StudyResult } from './workflows/study/types.ts';
import type { RecipeSource, TrainOptions, TrainResult } from './workflows/train/types.ts';
import type {
  BakeOptions,
  BakeResult,
  InspectOptions,
  InspectReport,
  SceneOptions,
  SceneSource,
} from './workflows/types.ts';
import { webHost } from './workflows/web-host.ts';

export { type Attempt, type Choices, replayOf } from './core/choices.ts';
export { type ErrorCode, type ErrorSite, GambolError } from './core/errors.ts';
export type {
  CollidingSphere,
  CollisionResponse,
  CustomPhysics,
  Force,
  Integrable,
  Integrator,
  ParticleState,
} from './core/particles.ts';
export type { NodePose, Points, TriangleMesh } from './core/take.ts';
export type { Vec3 } from './core/vector.ts';
export type { World } from './core/world.ts';
export type { Simulator } from './search/mcmc/draw.ts';
export { BakeError } from './workflows/bake/bake-error.ts';
export { DirectError } from './workflows/direct/direct-error.ts';
export type {
  ChainReport,
  DirectOptions,
  DirectReport,
  DirectResult,
  FoundTake,
  SearchOptions,
  SearchResult,
  TakeReport,
} from './workflows/direct/types.ts';
export { EvolveError } from './workflows/evolve/evolve-error.ts';
export type {
  ActionReport,
  ActionSettings,
  EvolveOptions,
  EvolveReport,
  EvolveResult,
  GenerationReport,
} from './workflows/evolve/types.ts';
export { StudyError } from './workflows/study/study-error.ts';
export type { StudyName, StudyOptions, StudyReport, StudyResult } from './workflows/study/types.ts';
export { TrainError } from './workflows/train/train-error.ts';
export type { Recipe, RecipeSource, TrainOptions, TrainReport, TrainResult } from './workflows/train/types.ts';
export type {
  BakeOptions,
  BakeReport,
  BakeResult,
  GoalReport,
  InspectOptions,
  InspectReport,
  OutputReport,
  Progress,
  Report,
  SceneOptions,
  SceneSource,
  TableEvent,
} from './workflows/types.ts';
export type { ActionName, ControllerName, FitnessWeights } from './worlds/creature/schema.ts';
export type { Scene } from './worlds/kinds.ts';

const library = libraryOn(webHost);

/**
 * Simulates a scene and writes its take: to disk in Node, and to `files` in a browser or with `inMemory`.
 * Rejects with a `GambolError`, which is a `BakeError` that holds the frames so far if the simulation had begun.
 *
 * @example
 * const { report } = await bake('dam-break', { outputs: ['dam.glb'], overrides: { resolution: 32 } });
 */
export const bake: (scene: SceneSource, options?: BakeOptions) => Promise<BakeResult> = library.bake;

/**
 * Learns gaits for a rigged glTF file, a creature scene or a built-in character, and adds them to its file as clips.
 * Rejects with a `GambolError`, which is an `EvolveError` that holds the work so far if an action is not met, an output
 * fails or the search is stopped.
 *
 * @example
 * const { report } = await evolve('fox.glb', { actions: ['walk', 'run'], outputs: ['fox-gaits.glb'] });
 */
export const evolve: (character: SceneSource, options?: EvolveOptions) => Promise<EvolveResult> = library.evolve;

/**
 * Searches for a plausible take of a table or rigid scene that meets its goals, and writes it as `bake` does.
 * Rejects with a `GambolError`, which is a `DirectError` that holds the closest takes if a goal is missed, an output
 * fails or the search is stopped.
 *
 * @example
 * const { report } = await direct('dice', { overrides: { 'goals[0].faceUp': 2 }, outputs: ['roll.glb'] });
 */
export const direct: (scene: SceneSource, options?: DirectOptions) => Promise<DirectResult> = library.direct;

/**
 * Runs the search behind `direct` on a simulator of your own. A function runs on the calling thread. The URL of a
 * module whose default export is one runs on all cores, with the same result. It resolves whether or not it succeeds.
 *
 * @example
 * const { met, takes } = await search((choices) => {
 *   const range = throwBall(10 + choices.normal('speed'), 45 + 5 * choices.normal('angle'));
 *   return Math.max(0, Math.abs(range - 13) - 0.01);
 * });
 */
export const search: (simulator: Simulator | URL, options?: SearchOptions) => Promise<SearchResult> = library.search;

/**
 * Fits a collision model, a pressure network or a multigrid tuner by a recipe, and writes it for scenes to name.
 * Rejects with a `GambolError`, which is a `TrainError` that holds the best model so far if an epoch had been done.
 *
 * @example
 * const { report } = await train('collision-model', { outputs: ['discs.model.json', 'discs.onnx', 'loss.svg'] });
 */
export const train: (recipe: RecipeSource, options?: TrainOptions) => Promise<TrainResult> = library.train;

/**
 * Reruns a published experiment, and writes its plot or its table.
 * Rejects with a `GambolError`, which is a `StudyError` that holds the rows so far if there are any.
 *
 * @example
 * const { report } = await study('mcmc', { overrides: { samples: [5000] }, outputs: ['mcmc.svg'] });
 */
export const study: (name: StudyName, options?: StudyOptions) => Promise<StudyResult> = library.study;

/**
 * Makes a scene's world at frame 0, to step and read as you please. Call `dispose` when you are done with it.
 *
 * @example
 * const world = await createWorld('dam-break');
 * while (world.time < 0.5) world.step();
 * const { positions, indices } = world.surface();
 * world.dispose();
 */
export const createWorld: (scene: SceneSource, options?: SceneOptions) => Promise<World> = library.createWorld;

/**
 * Checks a scene or a recipe, or reads a mesh, a trained model or a file of particles, and says what was understood.
 * It simulates nothing.
 *
 * @example
 * const { triangles, size } = await inspect('fox.glb');
 */
export const inspect: (file: SceneSource, options?: InspectOptions) => Promise<InspectReport> = library.inspect;
