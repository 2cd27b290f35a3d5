// From a scene to the state at time 0.

import { composed } from '../../../core/accents.ts';
import { badInput } from '../../../core/errors.ts';
import { Random } from '../../../core/random.ts';
import { quaternionFromEuler } from '../../../core/trigonometry.ts';
import { add, cross, rotate, subtract, vectorAt } from '../../../core/vector.ts';
import type { WorldContext } from '../../../core/world.ts';
import { massMean, shift } from '../arrays.ts';
import { toVec3 } from '../fields.ts';
import { findForce } from '../forces/schema.ts';
import { gravitySchema } from '../gravity/schema.ts';
import type { ParticlesScene } from '../schema.ts';
import type { System } from '../system.ts';
import { cellOf, givenBox } from './cell.ts';
import { makeGalaxy } from './galaxy.ts';
import { scatterGases, sizeGas } from './gas.ts';
import type { Group, Members } from './group.ts';
import { latticeOf } from './lattice.ts';
import { checkBox, checkFlat, chooseDimensions, planGroups } from './plan.ts';
import { makePlummer } from './plummer.ts';
import { heat } from './thermal.ts';

/** Of a particle that is given none. It is what other programs call a dummy atom. */
const NO_SPECIES = 'X';
const MOST_SPECIES = 1 << 16;
/** A Lennard-Jones gas starts with no pair nearer than twice this many σ, where the energy is 6.6 ε. */
const ATOM_CORE = 0.45;
const STREAMS = { gas: 0, heat: 1, firstGroup: 2 };

export interface Start {
  system: System;
  groups: Group[];
  /** Such as `particle 3 ("Earth")`. */
  nameOf(particle: number): string;
}

function membersOf(system: System, { first, count }: Group): Members {
  return {
    count,
    dimensions: system.dimensions,
    positions: system.positions.subarray(3 * first, 3 * (first + count)),
    velocities: system.velocities.subarray(3 * first, 3 * (first + count)),
    masses: system.masses.subarray(first, first + count),
    radii: system.radii.subarray(first, first + count),
  };
}

function speciesOf(groups: Group[], count: number): Pick<System, 'species' | 'speciesNames'> {
  const species = new Uint16Array(count);
  const speciesNames: string[] = [];
  /** By each name as it is given, and as it is composed. */
  const indices = new Map<string, number>();
  for (const { item, file, first, count, place } of groups)
    for (let particle = 0; particle < count; particle++) {
      const name = item.species ?? file?.species?.[particle] ?? NO_SPECIES;
      if (!indices.has(name)) {
        const index = indices.get(composed(name)) ?? speciesNames.push(name) - 1;
        indices.set(name, index).set(composed(name), index);
      }
      if (speciesNames.length > MOST_SPECIES)
        throw badInput(`has over ${MOST_SPECIES} species. Give it one "species" for all.`, { place });
      species[first + particle] = indices.get(name) as number;
    }
  return { species, speciesNames };
}

/** Makes a group in its own coordinates. A gas is placed later, since it must avoid everything else. */
function fill(members: Members, group: Group, scene: ParticlesScene, random: Random, warn: WorldContext['warn']): void {
  const { item, form, file, place } = group;
  const { positions, velocities, masses, radii } = members;
  if (file?.masses && !item.mass) masses.set(file.masses);
  else masses.fill(item.mass ?? 1);
  if (file?.radii && item.radius === undefined) radii.set(file.radii);
  else radii.fill(item.radius ?? 0);
  if (file) {
    positions.set(file.positions);
    if (file.velocities) velocities.set(file.velocities);
    if (members.dimensions === 2) for (let at = 2; at < positions.length; at += 3) positions[at] = velocities[at] = 0;
  } else if (form === 'lattice') {
    let at = 0;
    latticeOf(item, place).forEachSite((x, y, z) => {
      positions[at++] = x;
      positions[at++] = y;
      positions[at++] = z;
    });
  } else if (form === 'galaxy' || form === 'plummer') {
    const gravity = findForce(scene.forces, 'gravity');
    if (!gravity) warn(`${place}: starts at rest, since "forces" has no "gravity" to set its speeds by.`);
    const make = form === 'galaxy' ? makeGalaxy : makePlummer;
    make(members, item, gravity ?? gravitySchema.parse({ type: 'gravity', constant: 0 }), random);
  }
}

/** Turns a group, sets it spinning, and moves it to its place. */
function arrange({ count, positions, velocities, masses }: Members, { item, form }: Group): void {
  const { rotation, spin } = item;
  if (rotation || spin) {
    const center = form === 'galaxy' ? toVec3() : massMean(positions, masses);
    const turn = quaternionFromEuler(toVec3(rotation));
    for (let particle = 0; particle < count; particle++) {
      const arm = rotate(turn, subtract(vectorAt(positions, particle), center));
      if (rotation) positions.set(add(center, arm), 3 * particle);
      velocities.set(add(rotate(turn, vectorAt(velocities, particle)), cross(toVec3(spin), arm)), 3 * particle);
    }
  }
  if (form !== 'gas') shift(positions, toVec3(item.position));
  shift(velocities, toVec3(item.velocity));
  if (item.fixed) velocities.fill(0);
}

function namerOf(groups: Group[]): Start['nameOf'] {
  return (particle) => {
    const name = groups.find(({ first }) => first === particle)?.item.name;
    return name ? `particle ${particle} (${JSON.stringify(name)})` : `particle ${particle}`;
  };
}

export async function populate(scene: ParticlesScene, context: WorldContext): Promise<Start> {
  const groups = await planGroups(scene, context);
  const dimensions = chooseDimensions(scene, groups);
  if (scene.box) checkBox(scene.box, dimensions, 'box');
  if (dimensions === 2) groups.forEach(checkFlat);
  const gases = groups.filter(({ form }) => form === 'gas');
  const gasRadii = gases.map((gas) => {
    if (gas.item.box) checkBox(gas.item.box, dimensions, `${gas.place}.box`);
    const { box, radius } = sizeGas(gas, dimensions, givenBox(scene, groups));
    gas.box = box;
    return radius;
  });

  const count = groups.reduce((total, group) => total + group.count, 0);
  const system: System = {
    count,
    dimensions,
    positions: new Float64Array(3 * count),
    velocities: new Float64Array(3 * count),
    masses: new Float64Array(count),
    radii: new Float64Array(count),
    fixed: new Uint8Array(count),
    ...speciesOf(groups, count),
    cell: cellOf(scene, groups, dimensions),
    time: 0,
  };
  if (scene.box && !system.cell && !(scene.boundary && gases.length > 0))
    context.warn('box: keeps nothing in, since space is open. Set "boundary" to "walls" or "periodic".');

  const byTemperature = new Map<number, Members[]>();
  for (const [index, group] of groups.entries()) {
    const { temperature, fixed } = group.item;
    const members = membersOf(system, group);
    fill(members, group, scene, new Random(scene.seed, STREAMS.firstGroup + index), context.warn);
    if (fixed) system.fixed.fill(1, group.first, group.first + group.count);
    else if (temperature !== undefined)
      byTemperature.set(temperature, [...(byTemperature.get(temperature) ?? []), members]);
  }
  const heatRandom = new Random(scene.seed, STREAMS.heat);
  for (const [temperature, members] of byTemperature) heat(members, temperature, heatRandom);
  for (const group of groups) arrange(membersOf(system, group), group);
  for (const [index, gas] of gases.entries()) membersOf(system, gas).radii.fill(gasRadii[index]);
  const core = ATOM_CORE * (findForce(scene.forces, 'lennard-jones')?.sigma ?? 0);
  if (gases.length > 0) scatterGases(system, gases, core, new Random(scene.seed, STREAMS.gas));

  return { system, groups, nameOf: namerOf(groups) };
}
