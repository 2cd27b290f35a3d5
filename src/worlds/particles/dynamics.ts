import type { Integrable } from '../../core/particles.ts';
import { type Advance, advancerOf } from './advance.ts';
import type { ActingForce } from './forces/acting.ts';
import type { Mover, System } from './system.ts';

/** Called with the kinetic energy before the particles move by `dt`. It throws if they must not. */
type DriftCheck = (kinetic: number, dt: number) => void;

/**
 * The system as the built-in integrators see it. It works out the forces only when the particles have moved. Kicks
 * are saved up, so that a step of Verlet passes over the particles once: call `settle` before reading the velocities.
 */
export class Dynamics implements Integrable {
  readonly count: number;
  readonly dimensions: 2 | 3;
  readonly positions: Float64Array;
  readonly velocities: Float64Array;
  readonly masses: Float64Array;
  readonly radii: Float64Array;
  readonly usesVelocity: boolean;
  /** As of the last drift. */
  kinetic = 0;

  private readonly system: System;
  private readonly acting: readonly ActingForce[];
  /** Absent when there is nothing to hit. */
  private readonly mover?: Mover;
  private readonly check: DriftCheck;
  private readonly forces: Float64Array;
  /** 0 for a fixed particle. */
  private readonly inverseMasses: Float64Array;
  private readonly advance: Advance;
  private accelerationsMade?: Float64Array;
  private heldVelocities?: Float64Array;
  /** Whether `forces` are those of the present positions, and if so whether also of the present velocities. */
  private known: 'stale' | 'estimated' | 'exact' = 'stale';
  /** The length of the kicks that have not yet been added to the velocities. */
  private owed = 0;
  /** How far the velocities are behind the positions in time, within this step. */
  private lag = 0;

  constructor(system: System, acting: readonly ActingForce[], mover: Mover | undefined, check: DriftCheck) {
    this.count = system.count;
    this.dimensions = system.dimensions;
    this.positions = system.positions;
    this.velocities = system.velocities;
    this.masses = system.masses;
    this.radii = system.radii;
    this.usesVelocity = acting.some((force) => force.usesVelocity);
    this.system = system;
    this.acting = acting;
    this.mover = mover;
    this.check = check;
    this.forces = new Float64Array(3 * system.count);
    this.inverseMasses = system.masses.map((mass, particle) => (system.fixed[particle] ? 0 : 1 / mass));
    this.advance = advancerOf(system, this.forces, this.inverseMasses);
  }

  get time(): number {
    return this.system.time;
  }

  set time(time: number) {
    this.system.time = time;
  }

  accelerations(): Float64Array {
    if (this.known !== 'exact') this.findForces();
    this.accelerationsMade ??= new Float64Array(3 * this.count);
    this.addKick(this.accelerationsMade.fill(0), 1);
    return this.accelerationsMade;
  }

  /** A copy of the forces as they were last worked out. Unlike `accelerations`, it changes no later step. */
  latestForces(): Float64Array {
    if (this.time === 0 && this.known === 'stale') this.findForces();
    return this.forces.slice();
  }

  kick(dt: number): void {
    if (this.known === 'stale' && this.usesVelocity && this.lag !== 0) this.foreseeForces();
    else if (this.known === 'stale') this.findForces();
    if (this.usesVelocity) this.known = 'estimated';
    this.owed += dt;
    this.lag -= dt;
  }

  drift(dt: number): void {
    this.kinetic = this.advance(this.owed, this.mover ? 0 : dt);
    this.owed = 0;
    this.check(this.kinetic, dt);
    this.mover?.drift(dt);
    this.system.time += dt;
    this.lag += dt;
    this.known = 'stale';
  }

  /** Brings the velocities up to date. */
  settle(): void {
    if (this.owed !== 0) this.addKick(this.velocities, this.owed);
    this.owed = 0;
  }

  /** For when the state has been written to directly. */
  forgetForces(): void {
    this.known = 'stale';
  }

  endStep(time: number): void {
    this.system.time = time;
    this.lag = 0;
  }

  private findForces(): void {
    this.settle();
    this.forces.fill(0);
    for (const force of this.acting) force.addTo(this.forces);
    this.known = 'exact';
  }

  /**
   * Finds the forces at the velocities that the last forces predict for the time of the positions. Damping taken at
   * the half-step velocities would make Verlet of first order (Groot and Warren 1997, with λ = 1).
   */
  private foreseeForces(): void {
    this.settle();
    this.heldVelocities ??= new Float64Array(3 * this.count);
    this.heldVelocities.set(this.velocities);
    this.addKick(this.velocities, this.lag);
    try {
      this.findForces();
    } finally {
      this.velocities.set(this.heldVelocities);
    }
  }

  private addKick(to: Float64Array, dt: number): void {
    const { count, forces, inverseMasses } = this;
    for (let particle = 0, at = 0; particle < count; particle++, at += 3) {
      const share = dt * inverseMasses[particle];
      to[at] += share * forces[at];
      to[at + 1] += share * forces[at + 1];
      to[at + 2] += share * forces[at + 2];
    }
  }
}
