// What can be known of a scene's particles before any memory is set aside for them.

import { checkMemory } from '../../../compute/memory.ts';
import { badInput, locate } from '../../../core/errors.ts';
import { toFigures } from '../../../core/numbers.ts';
import { add } from '../../../core/vector.ts';
import type { WorldContext } from '../../../core/world.ts';
import { type BoxSpec, toVec3 } from '../fields.ts';
import type { ParticlesScene } from '../schema.ts';
import type { Group } from './group.ts';
import { isFlatLattice, latticeOf } from './lattice.ts';
import { formOf } from './schema.ts';

/** For each particle, roughly. The world's share covers its state, the stage and a captured frame. */
const BYTES = { world: 260, gravity: 200, 'lennard-jones': 500, collisions: 400 };

export function bytesFor({ forces, collisions }: ParticlesScene, count: number): number {
  const shares = forces.map(({ type }) => (type === 'gravity' || type === 'lennard-jones' ? BYTES[type] : 0));
  return count * shares.reduce((total, share) => total + share, BYTES.world + (collisions ? BYTES.collisions : 0));
}

function checkCountFits(scene: ParticlesScene, count: number, place: string, machineLimit?: number): void {
  const fix = (share: number): string => `Use at most ${toFigures(0.95 * count * share, 2)}.`;
  checkMemory({ bytes: bytesFor(scene, count), what: `${count} particles`, place, fix }, machineLimit);
}

/** Reads the files and counts the particles. */
export async function planGroups(scene: ParticlesScene, context: WorldContext): Promise<Group[]> {
  const listed = Array.isArray(scene.particles);
  const groups: Group[] = [];
  let first = 0;
  for (const [index, item] of [scene.particles].flat().entries()) {
    const place = listed ? `particles[${index}]` : 'particles';
    const group: Group = { item, form: formOf(item), place, first, count: item.count ?? 1 };
    if (item.file) {
      const file = await context
        .loadParticles(item.file, item.frame)
        .catch((error) => Promise.reject(locate(error, { place: `${place}.file` })));
      group.file = file;
      group.count = file.count;
      if (group.count === 0) throw badInput(`${item.file} has no particles. Give another file.`, { place });
    } else if (item.lattice) {
      const lattice = latticeOf(item, place);
      const min = toVec3(item.position);
      checkCountFits(scene, first + Math.ceil(lattice.sites * (item.round ? 0.5 : 1)), place, context.memoryLimit);
      group.box = { min, max: add(min, lattice.size) };
      group.count = 0;
      lattice.forEachSite(() => group.count++);
    }
    first += group.count;
    checkCountFits(scene, first, place, context.memoryLimit);
    groups.push(group);
  }
  return groups;
}

/** Flat, solid, or neither, as for a gas with no box. */
function dimensionsOfGroup({ item, form, file }: Group): number | undefined {
  if (file) return file.dimensions;
  if (form === 'lattice') return isFlatLattice(item) ? 2 : 3;
  return form === 'plummer' ? 3 : (item.box?.min.length ?? item.position?.length);
}

export function chooseDimensions({ dimensions, box }: ParticlesScene, groups: Group[]): 2 | 3 {
  if (dimensions) return dimensions;
  const hints = new Set([box?.min.length, box?.max.length, ...groups.map(dimensionsOfGroup)]);
  const leavesPlane = groups.some(({ item }) => item.velocity?.[2]);
  return hints.has(2) && !hints.has(3) && !leavesPlane ? 2 : 3;
}

export const outOfPlane = (place: string, cause = 'leaves the XY plane'): Error =>
  badInput(`${cause}, and the scene has 2 dimensions. Keep it flat, or set "dimensions": 3.`, { place });

export function checkFlat({ item, form, place, file }: Group): void {
  if (form === 'plummer' || (form === 'lattice' && !isFlatLattice(item))) throw outOfPlane(place, 'is solid');
  for (const field of ['position', 'velocity'] as const) if (item[field]?.[2]) throw outOfPlane(`${place}.${field}`);
  for (const field of ['rotation', 'spin'] as const)
    if (item[field]?.slice(0, 2).some(Boolean)) throw outOfPlane(`${place}.${field}`, 'is not about z alone');
  const hasDepth = (values?: Float64Array): boolean =>
    !!values?.some((value, at) => at % 3 === 2 && value !== values[2]);
  if (hasDepth(file?.positions) || hasDepth(file?.velocities)) throw outOfPlane(`${place}.file`);
}

export function checkBox({ min, max }: BoxSpec, dimensions: 2 | 3, place: string): void {
  if (Math.min(min.length, max.length) < dimensions)
    throw badInput('has no z, and the scene has 3 dimensions. Add it, or set "dimensions": 2.', { place });
  const axis = min.slice(0, dimensions).findIndex((low, axis) => low >= max[axis]);
  if (axis >= 0)
    throw badInput(`has no room along ${'xyz'[axis]}. Give the lowest corner as "min" and the highest as "max".`, {
      place,
    });
}
