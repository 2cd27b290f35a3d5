import { badInput } from '../../../core/errors.ts';
import { brief } from '../../../core/numbers.ts';
import type { Random } from '../../../core/random.ts';
import { add, type Bounds, byAxis } from '../../../core/vector.ts';
import { rangeOf } from '../arrays.ts';
import { ballVolume, sideOf, toBounds, toVec3 } from '../fields.ts';
import { forNearPairs } from '../near-pairs.ts';
import { Separation } from '../periodic.ts';
import type { System } from '../system.ts';
import type { Group } from './group.ts';

/** Random spheres jam at about 0.64, and discs at 0.84. */
const DENSEST = { 2: 0.8, 3: 0.62 };
const MOST_ROUNDS = 500;
/** The sweeps over the near pairs between two searches for them. */
const SWEEPS = 12;
/** An overlap is undone this many times over, which ends it sooner and leaves a spread of gaps. */
const OVERSHOOT = 1.5;
/** The gap that a push adds, as a share of the contact distance. It starts wide, to stir, and narrows each round. */
const [FIRST_GAP, NARROWING, LEAST_GAP] = [0.1, 0.96, 1e-4];

const volumeOf = ({ min, max }: Bounds, dimensions: 2 | 3): number =>
  (max[0] - min[0]) * (max[1] - min[1]) * (dimensions === 3 ? max[2] - min[2] : 1);

/** The box that a gas fills and its particles' radius. Of the box, the radius and the packing, any two give the third. */
export function sizeGas(
  { item, count, place }: Group,
  dimensions: 2 | 3,
  sceneBox: Bounds | undefined,
): { box: Bounds; radius: number } {
  const { density, packing, radius } = item;
  const cube = (volume: number): Bounds => ({
    min: [0, 0, 0],
    max: byAxis((axis) => (axis < dimensions ? sideOf(volume, dimensions) : 0)),
  });
  let box = item.box ? toBounds(item.box) : density ? cube(count / density) : sceneBox;
  if (box && packing && radius !== undefined)
    throw badInput('cannot be chosen, since the box and "radius" settle it. Remove "packing" or "radius".', {
      place: `${place}.packing`,
    });
  if (!box && packing) box = cube((count * ballVolume(radius || 0.5, dimensions)) / packing);
  if (!box) throw badInput('is a gas with no size. Give it a "packing", a "density" or a "box".', { place });
  const offset = toVec3(item.position);
  const filled = packing ? (packing * volumeOf(box, dimensions)) / count : 0;
  return {
    box: { min: add(box.min, offset), max: add(box.max, offset) },
    radius: radius || sideOf(filled / ballVolume(1, dimensions), dimensions),
  };
}

/** Keeps a gas in its box: its spheres stay clear of each face, but for those across which the box itself repeats. */
function confinerOf({ positions, radii, dimensions, cell }: System, gas: Group): () => void {
  const { min, max } = gas.box as Bounds;
  const radius = radii[gas.first];
  const limits = [0, 1, 2].slice(0, dimensions).map((axis) => {
    const size = max[axis] - min[axis];
    const repeats = !!cell?.periodic[axis] && Math.abs(cell.vectors[axis][axis] - size) < 1e-9 * size;
    const margin = repeats ? 0 : radius * (1 + LEAST_GAP);
    if (size <= 2 * margin)
      throw badInput(`its spheres are ${brief(2 * radius)} wide, and its box only ${brief(size)}. Make them smaller.`, {
        place: gas.place,
      });
    return { low: min[axis] + margin, size: size - 2 * margin, repeats };
  });
  return () => {
    for (const [axis, { low, size, repeats }] of limits.entries())
      for (let at = 3 * gas.first + axis; at < 3 * (gas.first + gas.count); at += 3) {
        const turns = Math.floor((positions[at] - low) / size);
        if (turns === 0) continue;
        const within = positions[at] - low - turns * size;
        positions[at] = low + (repeats || turns % 2 === 0 ? within : size - within);
      }
  };
}

function tooDense({ place }: Group, cause: string): Error {
  return badInput(`${cause}. Use fewer or smaller particles, or start from a "lattice", which packs closer.`, {
    place,
  });
}

/** Two ids for each pair that is near enough to come to overlap soon, and has a particle of a gas in it. */
function nearPairs(system: System, clearance: Float64Array, loose: Uint8Array, widest: number): number[] {
  const separation = new Separation(system.positions, system.cell);
  const pairs: number[] = [];
  const consider = (a: number, b: number): void => {
    if (loose[a] + loose[b] > 0 && separation.between(a, b) < clearance[a] + clearance[b] + 0.5 * widest)
      pairs.push(a, b);
  };
  forNearPairs(system, 2.5 * widest, (a, b) => {
    if (clearance[a] <= widest && clearance[b] <= widest) consider(a, b);
  });
  for (let large = 0; large < system.count; large++)
    if (clearance[large] > widest) for (let other = 0; other < system.count; other++) consider(large, other);
  return pairs;
}

/**
 * Scatters the gases, and then pushes overlapping pairs apart until there are none. That reaches nearly to jamming,
 * where trying random places one by one stalls at a packing of 0.38. Other particles stay where they are.
 * `core` is a radius that is kept clear even round a point.
 */
export function scatterGases(system: System, gases: Group[], core: number, random: Random): void {
  const { positions, dimensions, count } = system;
  const clearance = system.radii.map((radius) => Math.max(radius, core));
  const loose = new Uint8Array(count);
  for (const gas of gases) {
    const box = gas.box as Bounds;
    const packing = (gas.count * ballVolume(clearance[gas.first], dimensions)) / volumeOf(box, dimensions);
    if (packing > DENSEST[dimensions] + 1e-9)
      throw tooDense(gas, `would fill ${brief(packing)} of its box, and a gas can fill ${DENSEST[dimensions]}`);
    loose.fill(1, gas.first, gas.first + gas.count);
    for (let at = 3 * gas.first; at < 3 * (gas.first + gas.count); at += 3)
      for (let axis = 0; axis < dimensions; axis++)
        positions[at + axis] = box.min[axis] + (box.max[axis] - box.min[axis]) * random.uniform();
  }
  const confiners = gases.map((gas) => confinerOf(system, gas));
  const separation = new Separation(positions, system.cell);
  const move = (particle: number, share: number): void => {
    positions[3 * particle] += share * separation.x;
    positions[3 * particle + 1] += share * separation.y;
    positions[3 * particle + 2] += share * separation.z;
  };
  let gap = FIRST_GAP;
  const pushApart = (pairs: number[]): boolean => {
    let pushed = false;
    for (let at = 0; at < pairs.length; at += 2) {
      const a = pairs[at];
      const b = pairs[at + 1];
      const touching = clearance[a] + clearance[b];
      const apart = separation.between(a, b);
      if (apart > touching) continue;
      if (apart === 0) separation.x = touching;
      const push = (OVERSHOOT * (touching - apart) + gap * touching) / (apart || touching) / (loose[a] + loose[b]);
      move(a, -push * loose[a]);
      move(b, push * loose[b]);
      pushed = true;
    }
    for (const confine of confiners) confine();
    return pushed;
  };

  pushApart([]);
  const [, widest] = rangeOf(gases.map(({ first }) => clearance[first]));
  if (rangeOf(clearance)[1] === 0) return;
  const reach = widest || 1e-6 * rangeOf(clearance)[1];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const pairs = nearPairs(system, clearance, loose, reach);
    if (!pushApart(pairs)) return;
    for (let sweep = 1; sweep < SWEEPS && pushApart(pairs); sweep++);
    gap = Math.max(LEAST_GAP, NARROWING * gap);
  }
  throw tooDense(gases[gases.length - 1], 'is too crowded for its particles to be placed without overlaps');
}
