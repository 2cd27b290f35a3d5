import { sum } from '../../core/numbers.ts';
import type { Stage } from '../../core/take.ts';
import type { Vec3 } from '../../core/vector.ts';
import type { Assembly } from './assemble.ts';
import { angularMomentumOf, measureMotion } from './motion.ts';
import { volumeOf } from './periodic.ts';
import type { System } from './system.ts';

/** The totals at one moment. */
export interface Measures {
  /** It includes the spin of hard spheres. */
  kinetic: number;
  potential: number;
  /** Of each force. */
  potentials: number[];
  momentum: Vec3;
  /** In open space. */
  angularMomentum?: Vec3;
  temperature: number;
  virial: number;
  /** Where there is a volume. */
  pressure?: number;
}

/** The volume or area, if the particles are kept in along every axis. */
export function enclosedVolume({ cell, dimensions }: System): number | undefined {
  const closed = cell?.periodic.slice(0, dimensions).every((repeats, axis) => repeats || cell.walled[axis]);
  return cell && closed ? volumeOf(cell) : undefined;
}

export function pressureOf(system: System, kinetic: number, virial: number): number | undefined {
  const volume = enclosedVolume(system);
  return volume === undefined ? undefined : (2 * kinetic + virial) / (system.dimensions * volume);
}

/** `hitVirial` is that of the hard spheres' hits, averaged over some time up to now. */
export function measure({ start: { system }, forces, mover }: Assembly, hitVirial: number): Measures {
  const { kinetic, momentum, temperature } = measureMotion(system);
  const measured = forces.map((force) => force.measure());
  const potentials = measured.map(({ energy }) => energy);
  const virial = hitVirial + sum(measured.map((each) => each.virial));
  return {
    kinetic: kinetic + (mover?.spinEnergy ?? 0),
    potential: sum(potentials),
    potentials,
    momentum,
    angularMomentum: system.cell ? undefined : angularMomentumOf(system),
    temperature,
    virial,
    pressure: pressureOf(system, kinetic, virial),
  };
}

type Column = NonNullable<Stage['measures']>[number] & { read(measures: Measures): number };

/** What a frame's `measures` hold. */
export function columnsOf(system: System): Column[] {
  const { dimensions, cell } = system;
  const column = (name: string, group: string, read: Column['read']): Column => ({ name, group, read });
  const components = (name: 'momentum' | 'angularMomentum', group: string, axes: number[]): Column[] =>
    axes.map((axis) => column(name + 'XYZ'[axis], group, (measures) => measures[name]?.[axis] ?? 0));
  return [
    column('kinetic', 'energy', ({ kinetic }) => kinetic),
    column('potential', 'energy', ({ potential }) => potential),
    column('total', 'energy', ({ kinetic, potential }) => kinetic + potential),
    ...components('momentum', 'momentum', dimensions === 2 ? [0, 1] : [0, 1, 2]),
    ...components('angularMomentum', 'angular momentum', cell ? [] : dimensions === 2 ? [2] : [0, 1, 2]),
    column('temperature', 'temperature', ({ temperature }) => temperature),
    ...(enclosedVolume(system) ? [column('pressure', 'pressure', ({ pressure = 0 }) => pressure)] : []),
  ];
}
