import { badInput } from '../../core/errors.ts';
import { brief } from '../../core/numbers.ts';
import { stepsInFrame } from '../../core/scene.ts';
import type { WorldContext } from '../../core/world.ts';
import type { ActingForce } from './forces/acting.ts';
import { createForces } from './forces/create.ts';
import type { ParticlesScene } from './schema.ts';
import type { PairLaw } from './spheres/law.ts';
import type { LearnedHits } from './spheres/learned/hits.ts';
import { createMover } from './spheres/mover.ts';
import { populate, type Start } from './start/populate.ts';
import type { Mover } from './system.ts';

/** The least steps in a frame, by default. Nothing is known of the pace of a user's own force. */
const LEAST_STEPS = { usual: 1, custom: 32 };
const MOST_STEPS_A_FRAME = 1e9;
const MANY_STEPS_A_FRAME = 1e5;

/** All that a world is made of, at time 0. Its forces must be disposed of. */
export interface Assembly {
  scene: ParticlesScene;
  context: WorldContext;
  start: Start;
  forces: ActingForce[];
  /** Absent when there is nothing to hit. */
  mover?: Mover;
  /** Present when a model answers the hits between spheres. */
  learned?: LearnedHits;
  /** Whether there is anything to integrate. If not, a frame is one exact drift. */
  integrates: boolean;
  /** The step that the forces call for. */
  goodStep: number;
  substeps: number;
}

function stepsFor(scene: ParticlesScene, goodStep: number, { physics, warn }: WorldContext): number {
  const least = LEAST_STEPS[physics?.forces?.length || scene.integrator !== 'verlet' ? 'custom' : 'usual'];
  const steps = Math.max(scene.timeStep ? 1 : least, stepsInFrame(scene.fps, scene.timeStep ?? goodStep));
  if (scene.duration === 0) return steps;
  const cause = `a frame of ${brief(1 / scene.fps)} takes ${brief(steps)} steps of ${brief(1 / scene.fps / steps)}`;
  const fix = 'Check that "duration" and "fps" are in the same unit of time as the forces.';
  if (steps > MOST_STEPS_A_FRAME) throw badInput(`${cause}. ${fix}`, { place: 'timeStep' });
  if (steps > MANY_STEPS_A_FRAME && !scene.timeStep) warn(`timeStep: to follow the forces, ${cause}. ${fix}`);
  return steps;
}

/** `law` answers the hits between spheres, in place of all that the scene and its user ask for. */
export async function assemble(scene: ParticlesScene, context: WorldContext, law?: PairLaw): Promise<Assembly> {
  const custom = context.physics?.integrator;
  if (custom !== undefined && typeof custom !== 'function')
    throw badInput('is not a function. Give (system, dt) => { … }.', { place: 'physics.integrator' });
  const start = await populate(scene, context);
  const { system } = start;
  if (scene.collisions && !system.cell?.walled.includes(true) && !system.radii.some(Boolean))
    context.warn('collisions: the particles are points, and so never hit each other. Give them a "radius".');
  if (context.physics?.collisionResponse && !scene.collisions)
    context.warn('physics.collisionResponse: is never called, since the scene has no hits. Add "collisions": {}.');
  const model = law ? undefined : scene.collisions?.model;
  const learned = model
    ? await (await import('./spheres/learned/hits.ts')).openLearnedHits(model, start, context)
    : undefined;
  const laws = learned ? { pair: learned.law, lossy: true } : law && { pair: law };
  const forces = await createForces(scene, start, context);
  try {
    const integrates = forces.length > 0 || custom !== undefined;
    const hits = scene.collisions || system.cell?.walled.includes(true);
    const mover = hits ? createMover(scene.collisions, system, context, integrates, laws) : undefined;
    const goodStep = Math.min(...forces.map((force) => force.goodStep));
    const substeps = integrates ? stepsFor(scene, goodStep, context) : 1;
    return { scene, context, start, forces, mover, learned, integrates, goodStep, substeps };
  } catch (error) {
    for (const force of forces) force.dispose();
    throw error;
  }
}
