// Collisions from the simulator.
import { badInput, GambolError, isInterrupt } from '../../../core/errors.ts';
import { times } from '../../../core/numbers.ts';
import { Random } from '../../../core/random.ts';
import type { CollisionSample } from '../../../learn/collisions/sample.ts';
import type { ParticlesScene } from '../../../worlds/particles/schema.ts';
import { collectCollisions } from '../../../worlds/particles/spheres/collect.ts';
import type { Source } from '../../host.ts';
import { type OpenScene, openScene } from '../../open-scene.ts';
import type { SceneSource } from '../../types.ts';
import type { TrainingContext } from '../trainer.ts';
import { type CollisionRecipe, DEFAULT_SAMPLES } from './recipe.ts';

/** Larionov's discs, in pixels and frames. */
const DISCS = { count: 5, radius: 20, box: 256, fastest: 8, frames: 1000 };
/** They are given new velocities after so many collisions, so that the samples are not all of one energy. */
const HITS_A_LAUNCH = 50;
const LAUNCH_STREAM = 0x6c61756e;

function launchDiscs(random: Random): object {
  const speed = (): number => DISCS.fastest * (2 * random.uniform() - 1);
  return {
    dimensions: 2,
    fps: 1,
    duration: DISCS.frames,
    boundary: 'walls',
    box: { min: [0, 0], max: [DISCS.box, DISCS.box] },
    particles: times(DISCS.count, () => ({
      generator: 'gas',
      count: 1,
      radius: DISCS.radius,
      velocity: [speed(), speed()],
    })),
    collisions: {},
  };
}

/** Reads through the recipe, which then knows of every file that its scene uses. */
function sourceAt(path: string, context: TrainingContext): Source {
  const folder = /^.*[/\\]/.exec(path)?.[0] ?? '';
  const unnamed = (error: unknown): unknown =>
    error instanceof GambolError ? new GambolError(error.code, error.detail) : error;
  return {
    name: path,
    fileName: path.slice(folder.length),
    read: () => context.readFile(path).catch((error) => Promise.reject(unnamed(error))),
    sibling: (other) => sourceAt(/^([/\\]|\w+:)/.test(other) ? other : folder + other, context),
  };
}

/** An error that names no file is about a field of the recipe's `scene`. */
function underScene(error: unknown): unknown {
  if (!(error instanceof GambolError) || error.file !== undefined || isInterrupt(error)) return error;
  return new GambolError(error.code, error.detail, { place: error.place ? `scene.${error.place}` : 'scene' });
}

/** The scene may name the very model that is being trained, which is not there yet. */
async function dimensionsOf(scene: ParticlesScene, { kind, context }: OpenScene): Promise<2 | 3> {
  const exact = { ...scene, collisions: undefined };
  const { dimensions } = await kind.inspect(exact, { ...context, warn() {} });
  return dimensions === 2 ? 2 : 3;
}

export async function simulatedSamples(
  { scene = {}, samples: count = DEFAULT_SAMPLES, seed }: CollisionRecipe,
  context: TrainingContext,
): Promise<{ samples: CollisionSample[]; dimensions: 2 | 3 }> {
  const host = { ...context.host, disk: undefined, source: (path: string | URL) => sourceAt(String(path), context) };
  const random = new Random(seed, LAUNCH_STREAM);
  const isWhole = typeof scene === 'string' || 'particles' in scene;
  const samples: CollisionSample[] = [];
  let dimensions: 2 | 3 = 2;

  async function collect(wanted: number): Promise<void> {
    const given =
      typeof scene === 'string'
        ? scene
        : { version: 1, kind: 'particles', ...(!isWhole && launchDiscs(random)), ...scene };
    const onWarning = samples.length === 0 ? context.warn : () => {};
    const opened = await openScene(host, given as SceneSource, { threads: context.threads, onWarning });
    const pause = (more: number): Promise<void> =>
      context.tick('collecting', samples.length + more, count, 'collision');
    try {
      if (opened.scene.kind !== 'particles')
        throw badInput(`is "${opened.scene.kind}". Collisions are learned from a "particles" scene.`, {
          place: 'kind',
        });
      const checked = opened.scene as ParticlesScene;
      await pause(0);
      const found = await collectCollisions(checked, opened.context, { count: wanted, seed: random.integer(), pause });
      dimensions = checked.dimensions ?? (await dimensionsOf(checked, opened));
      samples.push(...found);
    } catch (error) {
      throw isInterrupt(error) ? error : opened.locate(error);
    }
  }

  while (samples.length < count)
    await collect(isWhole ? count : Math.min(HITS_A_LAUNCH, count - samples.length)).catch((error) =>
      Promise.reject(underScene(error)),
    );
  return { samples, dimensions };
}
