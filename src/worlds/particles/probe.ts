import { type Hand, Hold, pullOn, rodOf } from '../../core/hand.ts';
import type { Probe, ProbeFacts, Readings } from '../../core/probe.ts';
import { length, vectorAt } from '../../core/vector.ts';
import { longestSide } from '../../geometry/mesh-measure.ts';
import type { Assembly } from './assemble.ts';
import { toVec3 } from './fields.ts';
import { findForce } from './forces/schema.ts';
import { localPressure } from './local-pressure.ts';
import type { ParticleWorld } from './world.ts';

/** The furthest that a hand throws a particle in a frame, as a share of the scene. */
const TOP_TRAVEL = { stir: 0.05, drag: 0.15 };
/** The same for an atom in a step, in sigmas. Any faster, and its next hit would blow up. */
const ATOM_TRAVEL = 0.025;
/** In frames: how soon a held particle would reach the hand. */
const REACH = 1.5;
/** How soon it takes on that speed. Atoms are held softly, since a firm hand would crush those that it traps. */
const RESPONSE = { usual: 0.03, atoms: 0.3 };

/** A scene may be in any units. The Earth's gravity, or Newton's constant, shows that they are SI. */
function isInSi({ scene: { forces } }: Assembly): boolean {
  const fall = length(toVec3(findForce(forces, 'uniform-gravity')?.acceleration));
  const constant = findForce(forces, 'gravity')?.constant ?? 0;
  return Math.abs(fall / 9.81 - 1) < 0.01 || Math.abs(constant / 6.674e-11 - 1) < 0.01;
}

function factsOf(parts: Assembly): ProbeFacts {
  const { count, dimensions } = parts.start.system;
  const isFlat = dimensions === 2;
  const [length, speed, force, pressure, energy] = isInSi(parts)
    ? ['m', 'm/s', 'N', isFlat ? 'N/m' : 'Pa', 'J']
    : ['L', 'L/T', 'M·L/T²', isFlat ? 'M/T²' : 'M/(L·T²)', 'M·L²/T²'];
  return {
    tools: ['stir', 'drag'],
    legends: {
      velocity: { title: 'Velocity', unit: speed },
      force: { title: 'Net force', unit: force },
      pressure: { title: 'Kinetic pressure', unit: pressure },
      energy: { title: 'Kinetic energy', unit: energy },
    },
    units: { energy, length },
    size: `${count.toLocaleString('en')} ${count === 1 ? 'particle' : 'particles'}`,
  };
}

export class ParticleProbe implements Probe {
  readonly facts: ProbeFacts;
  private readonly world: ParticleWorld;
  private readonly parts: Assembly;
  private hold?: Hold;
  /** The velocities a frame ago, where there are hits. */
  private before?: Float64Array;

  constructor(world: ParticleWorld) {
    this.world = world;
    this.parts = world.usable().parts;
    this.facts = factsOf(this.parts);
  }

  advance(hand?: Hand): void {
    const { world } = this;
    const { start, mover } = this.parts;
    if (hand) world.usable().solver.guard.excuse();
    if (hand?.tool === 'stir') this.stir(hand);
    const pull = hand?.tool === 'drag' ? this.pullerFor(hand) : undefined;
    pull?.();
    if (mover) this.before = start.system.velocities.slice();
    for (const share of world.stepGradually()) if (share < 1) pull?.();
  }

  read(): Readings {
    const { world } = this;
    const { system } = this.parts.start;
    const { positions, velocities } = world.points();
    const { kinetic, potential } = world.measures();
    return {
      positions: new Float32Array(positions),
      velocity: velocities as Float64Array,
      force: this.forces(),
      pressure: localPressure(system, positions, world.stage.bounds),
      energy: system.masses.map(
        (mass, id) =>
          (mass * (velocities[3 * id] ** 2 + velocities[3 * id + 1] ** 2 + velocities[3 * id + 2] ** 2)) / 2,
      ),
      totals: { kinetic, potential },
    };
  }

  /** A hit takes no time, so where there are hits this is the mean force over the last frame. */
  private forces(): Float64Array {
    const { before, world } = this;
    const { velocities, masses } = this.parts.start.system;
    if (!before) return world.usable().solver.dynamics.latestForces();
    return velocities.map((speed, at) => masses[(at / 3) | 0] * (speed - before[at]) * world.stage.fps);
  }

  private topSpeed({ tool }: Hand): number {
    const { scene, substeps } = this.parts;
    const atoms = findForce(scene.forces, 'lennard-jones');
    const sigmas = [atoms, ...Object.values(atoms?.species ?? {})].map((kind) => kind?.sigma ?? Infinity);
    const forAtoms = ATOM_TRAVEL * Math.min(...sigmas) * substeps;
    return (
      scene.fps * Math.min(TOP_TRAVEL[tool === 'drag' ? tool : 'stir'] * longestSide(this.world.stage.bounds), forAtoms)
    );
  }

  private stir(hand: Hand): void {
    const { count, dimensions, velocities, fixed } = this.parts.start.system;
    const { positions } = this.world.points();
    const rod = rodOf(hand, this.world.stage.fps, this.topSpeed(hand));
    for (let particle = 0, at = 0; particle < count; particle++, at += 3) {
      const grip = fixed[particle] ? 0 : rod.gripAt(positions[at], positions[at + 1], positions[at + 2]);
      for (let axis = 0; axis < dimensions; axis++)
        velocities[at + axis] += grip * (rod.velocity[axis] - velocities[at + axis]);
    }
  }

  /** Gives the function to call before each step. */
  private pullerFor(hand: Hand): () => void {
    const { scene, start, substeps } = this.parts;
    const { dimensions, positions, velocities, fixed } = start.system;
    if (this.hold?.press !== hand.press) this.hold = new Hold(hand, positions, fixed);
    const { points } = this.hold;
    const topSpeed = this.topSpeed(hand);
    const response = RESPONSE[findForce(scene.forces, 'lennard-jones') ? 'atoms' : 'usual'];
    const share = Math.min(1, 1 / (response * substeps));
    return () => {
      for (const { id, start, weight } of points) {
        const wanted = pullOn(hand, start, vectorAt(positions, id), REACH / scene.fps, topSpeed);
        for (let axis = 0, at = 3 * id; axis < dimensions; axis++, at++)
          velocities[at] += weight * share * (wanted[axis] - velocities[at]);
      }
    };
  }
}
