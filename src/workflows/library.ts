import type { Simulation, World } from '../core/world.ts';
import type { Simulator } from '../search/mcmc/draw.ts';
import { bake } from './bake/bake.ts';
import type { DirectOptions, DirectResult, SearchOptions, SearchResult } from './direct/types.ts';
import type { EvolveOptions, EvolveResult } from './evolve/types.ts';
import type { Host } from './host.ts';
import { inspect } from './inspect/inspect.ts';
import { createSimulation, openScene } from './open-scene.ts';
import type { StudyName, StudyOptions, StudyResult } from './study/types.ts';
import type { RecipeSource, TrainOptions, TrainResult } from './train/types.ts';
import type { BakeOptions, BakeResult, InspectOptions, InspectReport, SceneOptions, SceneSource } from './types.ts';

/** Calls that overlap wait their turn. */
function withAdvance(world: Simulation): World {
  const advance = async (): Promise<void> => {
    if (!world.remote) return world.step();
    for await (const _share of world.remote.stepGradually());
    await world.remote.fetch();
  };
  let last = Promise.resolve();
  return Object.assign(world, {
    advance(): Promise<void> {
      last = last.then(advance, advance);
      return last;
    },
  });
}

/** The public functions, bound to one platform. They are documented where they are exported, in src/index.ts. */
export const libraryOn = (host: Host) => ({
  bake: (scene: SceneSource, options?: BakeOptions): Promise<BakeResult> => bake(host, scene, options),
  evolve: async (character: SceneSource, options?: EvolveOptions): Promise<EvolveResult> =>
    (await import('./evolve/evolve.ts')).evolve(host, character, options),
  direct: async (scene: SceneSource, options?: DirectOptions): Promise<DirectResult> =>
    (await import('./direct/direct.ts')).direct(host, scene, options),
  search: async (simulator: Simulator | URL, options?: SearchOptions): Promise<SearchResult> =>
    (await import('./direct/search.ts')).search(host, simulator, options),
  train: async (recipe: RecipeSource, options?: TrainOptions): Promise<TrainResult> =>
    (await import('./train/train.ts')).train(host, recipe, options),
  study: async (name: StudyName, options?: StudyOptions): Promise<StudyResult> =>
    (await import('./study/study.ts')).study(host, name, options),
  inspect: (scene: SceneSource, options?: InspectOptions): Promise<InspectReport> => inspect(host, scene, options),
  createWorld: async (scene: SceneSource, options: SceneOptions = {}): Promise<World> =>
    withAdvance(await createSimulation(await openScene(host, scene, options))),
});
