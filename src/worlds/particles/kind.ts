import type { Facts, WorldContext, WorldKind } from '../../core/world.ts';
import { type Assembly, assemble } from './assemble.ts';
import { refuseInfiniteStart } from './coincident.ts';
import { enclosedVolume, type Measures, measure } from './measures.ts';
import { type ParticlesScene, particlesSchema } from './schema.ts';
import type { PairLaw } from './spheres/law.ts';
import { bytesFor } from './start/plan.ts';
import { ParticleWorld } from './world.ts';

const MOST_SPECIES_SHOWN = 20;

function release({ forces }: Assembly): void {
  for (const force of forces) force.dispose();
}

/** Assembles and measures the scene, and gives both to `use`. Its threads are ended if any of that fails. */
async function withStart<Result>(
  scene: ParticlesScene,
  context: WorldContext,
  use: (parts: Assembly, atStart: Measures) => Result,
  law?: PairLaw,
): Promise<Result> {
  const parts = await assemble(scene, context, law);
  try {
    const atStart = measure(parts, 0);
    if (!Number.isFinite(atStart.kinetic + atStart.potential)) refuseInfiniteStart(parts);
    return use(parts, atStart);
  } catch (error) {
    release(parts);
    throw error;
  }
}

function describe(parts: Assembly, atStart: Measures): Facts {
  const { scene, start, forces, learned, integrates, substeps } = parts;
  const { system, groups } = start;
  const { count, dimensions, cell, speciesNames } = system;
  const { kinetic, potential, temperature, pressure } = atStart;
  const sideAlong = (axis: number): string =>
    cell?.periodic[axis] ? 'periodic' : cell?.walled[axis] ? 'walls' : 'open';
  const volume = enclosedVolume(system);
  return {
    dimensions,
    particles: count,
    groups: groups
      .filter(({ form }) => form !== 'particle')
      .map(({ item, form, first, count, file }) => ({
        ...{ from: item.file ?? item.lattice ?? form, first, count },
        ...(file && { frame: file.frame, frames: file.frames }),
      })),
    species: speciesNames.slice(0, MOST_SPECIES_SHOWN),
    boundary: [0, 1, 2].slice(0, dimensions).map(sideAlong),
    ...(cell && { cell: { origin: cell.origin, vectors: cell.vectors.slice(0, dimensions) } }),
    ...(volume && { volume, density: count / volume }),
    forces: scene.forces.map(({ type }, index) => {
      const { links } = forces[index];
      return links ? `${links.length / 2} ${type}` : type;
    }),
    ...(scene.collisions && { collisions: scene.collisions }),
    ...(learned && { learned: learned.describe() }),
    integrator: integrates ? scene.integrator : 'none: no force acts, so the motion is exact',
    timeStep: 1 / scene.fps / substeps,
    substeps,
    energy: { kinetic, potential },
    temperature,
    ...(pressure !== undefined && { pressure }),
    memoryBytes: Math.ceil(bytesFor(scene, count)),
  };
}

export const createWorld = (scene: ParticlesScene, context: WorldContext, law?: PairLaw): Promise<ParticleWorld> =>
  withStart(scene, context, (parts, atStart) => new ParticleWorld(parts, atStart), law);

export const particles: WorldKind<ParticlesScene> = {
  schema: particlesSchema,
  stateVersion: 1,
  inspect: (scene, context) =>
    withStart(scene, context, (parts, atStart) => {
      const facts = describe(parts, atStart);
      release(parts);
      return facts;
    }),
  create: (scene, context) => createWorld(scene, context),
};
