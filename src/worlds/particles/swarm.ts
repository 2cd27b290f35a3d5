// How the particles are drawn.

import { linearColor } from '../../core/color.ts';
import { clamp } from '../../core/numbers.ts';
import type { Swarm } from '../../core/take.ts';
import { distance, length, mix, subtract, type Vec3, vectorAt } from '../../core/vector.ts';
import { longest } from './arrays.ts';
import type { Assembly } from './assemble.ts';
import { sideOf, toVec3 } from './fields.ts';
import { findForce } from './forces/schema.ts';
import { bulkOf } from './framing.ts';
import type { Group } from './start/group.ts';

const PALETTES = {
  spheres: ['#3b7ddd', '#f07818', '#2fa65a', '#d2353c', '#8b5cc7', '#f2c12e', '#19b5c9', '#f279ad'],
  stars: ['#8fb8ff', '#ffb877', '#b9f0d2', '#ff9db0', '#d2b4ff'],
};
const FIXED_COLOR = '#8a8f98';
/** The old stars in the middle of a galaxy or a cluster. */
const CORE_COLOR = '#ffe3b0';
/** From this many bodies up, those under gravity are drawn as stars. */
const MANY_BODIES = 500;

const rgb = (text: string): Vec3 => toVec3(linearColor(text));
const isStellar = ({ form }: Group): boolean => form === 'galaxy' || form === 'plummer';

function lookOf({ scene, start: { system, groups } }: Assembly): Swarm['look'] {
  const crowd = !!findForce(scene.forces, 'gravity') && system.count >= MANY_BODIES;
  return scene.look ?? (!scene.collisions && (crowd || groups.some(isStellar)) ? 'stars' : 'spheres');
}

/** Points have no radius of their own, so they take one from the forces, or from the room that each has. */
function radiiOf({ scene, start: { system } }: Assembly, look: Swarm['look']): Float32Array {
  const { count, dimensions, positions, velocities, masses, radii, species, speciesNames, cell } = system;
  const atoms = findForce(scene.forces, 'lennard-jones');
  const { min, max } = bulkOf(positions);
  const sides = cell ? cell.vectors.slice(0, dimensions).map(length) : subtract(max, min);
  const extent = Math.max(...sides) || longest(velocities).length * scene.duration || 1;
  const room = extent / sideOf(count, dimensions);
  const typical = look === 'stars' ? Math.min(0.04 * room, 0.01 * extent) : Math.min(0.2 * room, 0.025 * extent);
  const meanMass = masses.reduce((total, mass) => total + mass, 0) / count;
  const drawn = new Float32Array(count);
  let [lastMass, bulk] = [0, 1];
  for (let particle = 0; particle < count; particle++) {
    if (masses[particle] !== lastMass) {
      lastMass = masses[particle];
      bulk = clamp(sideOf(lastMass / meanMass, 3), look === 'stars' ? 1 : 0.5, 3);
    }
    const sigma = atoms?.species?.[speciesNames[species[particle]]]?.sigma ?? atoms?.sigma;
    drawn[particle] = radii[particle] || (sigma ? sigma / 2 : typical * bulk);
  }
  return drawn;
}

/** By species where there are several, and otherwise by group. Single particles share a colour unless they are few. */
function colorsOf({ start: { system, groups } }: Assembly, look: Swarm['look']): Float32Array {
  const { positions, species, speciesNames } = system;
  const palette = PALETTES[look].map(rgb);
  const core = rgb(CORE_COLOR);
  const colors = new Float32Array(3 * system.count);
  const singles = groups.filter(({ form }) => form === 'particle').length;
  const shades = new Map<Group | undefined, number>();
  for (const group of groups) {
    const { item, form, file, first, count } = group;
    if (file?.colors && !item.color) {
      colors.set(file.colors, 3 * first);
      continue;
    }
    const owner = form === 'particle' && singles > palette.length ? undefined : group;
    const shade = shades.get(owner) ?? shades.size;
    shades.set(owner, shade);
    const text = item.color ?? (item.fixed ? FIXED_COLOR : undefined);
    const given = text ? rgb(text) : undefined;
    for (let particle = first; particle < first + count; particle++) {
      let color = given ?? palette[(speciesNames.length > 1 ? species[particle] : shade) % palette.length];
      if (look === 'stars' && isStellar(group)) {
        const out = distance(vectorAt(positions, particle), toVec3(item.position)) / (item.scale ?? 1);
        color = mix(core, color, clamp(out - 0.4, 0, 1));
      }
      colors.set(color, 3 * particle);
    }
  }
  return colors;
}

function linksOf({ forces }: Assembly): Uint32Array | undefined {
  const lists = forces.flatMap(({ links }) => (links ? [links] : []));
  if (lists.length < 2) return lists[0];
  const all = new Uint32Array(lists.reduce((total, { length }) => total + length, 0));
  let at = 0;
  for (const links of lists) {
    all.set(links, at);
    at += links.length;
  }
  return all;
}

export function swarmOf(parts: Assembly): Swarm {
  const { system, groups } = parts.start;
  const { count, dimensions, masses, species, speciesNames, cell } = system;
  const look = lookOf(parts);
  const names = new Map(groups.flatMap(({ item, first }) => (item.name ? [[first, item.name] as const] : [])));
  return {
    ...{ count, dimensions, look, masses, species, speciesNames },
    radii: radiiOf(parts, look),
    trueRadii: system.radii,
    colors: colorsOf(parts, look),
    names: names.size > 0 ? names : undefined,
    links: linksOf(parts),
    cell: cell && { origin: cell.origin, vectors: cell.vectors, periodic: cell.periodic },
  };
}
