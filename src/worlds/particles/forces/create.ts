import { badInput, GambolError } from '../../../core/errors.ts';
import { length } from '../../../core/vector.ts';
import type { WorldContext } from '../../../core/world.ts';
import { rangeOf } from '../arrays.ts';
import { toVec3 } from '../fields.ts';
import type { ParticlesScene } from '../schema.ts';
import { outOfPlane } from '../start/plan.ts';
import type { Start } from '../start/populate.ts';
import type { ForceModel, System } from '../system.ts';
import type { ActingForce } from './acting.ts';
import { createCustom } from './custom.ts';
import { createDrag } from './drag.ts';
import { gravityStep, lennardJonesStep } from './good-steps.ts';
import { type ForceSpec, findForce } from './schema.ts';
import { createSprings } from './springs.ts';
import { createThermostat } from './thermostat.ts';
import { createUniformGravity } from './uniform-gravity.ts';

const paced = (model: ForceModel, goodStep: number): ActingForce => ({
  goodStep,
  addTo: (forces) => model.addTo(forces),
  measure: () => model.measure(),
  keepState: (keeper) => model.keepState?.(keeper),
  dispose: () => model.dispose(),
});

/** The least length that matters to a hit: the smallest sphere, or a small part of the space between walls. */
function grainOf({ collisions }: ParticlesScene, { radii, cell }: System): number {
  const gaps = cell?.vectors.filter((_, axis) => cell.walled[axis]).map(length) ?? [];
  return Math.min(collisions ? rangeOf(radii.filter(Boolean))[0] : Infinity, 0.02 * Math.min(...gaps));
}

async function createForce(
  spec: ForceSpec,
  scene: ParticlesScene,
  system: System,
  context: WorldContext,
): Promise<ActingForce> {
  switch (spec.type) {
    case 'gravity': {
      const { createGravity } = await import('../gravity/force.ts');
      return paced(await createGravity(spec, system, context), gravityStep(spec, system));
    }
    case 'lennard-jones': {
      const { createLennardJones } = await import('../lennard-jones/force.ts');
      return paced(await createLennardJones(spec, system, context), lennardJonesStep(spec, system));
    }
    case 'uniform-gravity':
      if (system.dimensions === 2 && spec.acceleration[2]) throw outOfPlane('acceleration');
      return createUniformGravity(spec, system, grainOf(scene, system));
    case 'springs':
      return createSprings(spec, system);
    case 'drag':
      if (system.dimensions === 2 && spec.wind[2]) throw outOfPlane('wind');
      return createDrag(spec, system, length(toVec3(findForce(scene.forces, 'uniform-gravity')?.acceleration)));
    case 'thermostat':
      return createThermostat(spec, system, scene.duration);
  }
}

function inItem(error: unknown, item: string): unknown {
  if (!(error instanceof GambolError)) return error;
  return new GambolError(error.code, error.detail, { place: [item, error.place].filter(Boolean).join('.') });
}

/** The scene's forces, and then the user's own. */
export async function createForces(scene: ParticlesScene, start: Start, context: WorldContext): Promise<ActingForce[]> {
  const custom = (context.physics?.forces ?? []).map((force, index) => {
    const place = `physics.forces[${index}]`;
    if (typeof force !== 'function') throw badInput('is not a function. Give (state, forces) => { … }.', { place });
    return createCustom(force, place, start);
  });
  const forces: ActingForce[] = [];
  for (const [index, spec] of scene.forces.entries())
    try {
      forces.push(await createForce(spec, scene, start.system, context));
    } catch (error) {
      for (const force of forces) force.dispose();
      throw inItem(error, `forces[${index}]`);
    }
  return [...forces, ...custom];
}
