import { GambolError } from '../../core/errors.ts';
import type { Keeper } from '../../core/keeper.ts';
import { brief, sum, toFigures } from '../../core/numbers.ts';
import { dot, length, unit, type Vec3, vectorAt } from '../../core/vector.ts';
import { extentOf, longest } from './arrays.ts';
import type { ActingForce } from './forces/acting.ts';
import type { Measures } from './measures.ts';
import { measureMotion } from './motion.ts';
import type { ParticlesScene } from './schema.ts';
import type { Start } from './start/populate.ts';

/** The energy is audited each time that the kinetic energy beats its record by this factor. */
const RUNG = 4;
/** A rung that is climbed within this many steps is a sudden one. */
const SUDDEN_STEPS = 8;
/** After so many sudden rungs in a row, the fastest particle is watched. */
const RUNAWAY_RUNGS = 12;
/** The cosine of a turn in one step that no well-resolved path makes. */
const SHARP_TURN = 0.9;
/** How many times over the energy must grow: with an integrator that should keep it, and with one that may gain. */
const TOLERANCE = { symplectic: 10, other: 100 };
/** A move in a step, as a share of the scene's size, that may be mere rounding, which can grow by any factor. */
const AT_REST = 1e-9;
const MOST_CROSSINGS = 1000;
/** A gain by the end, as a share of the energy in play, that is worth a warning. */
const NOTABLE_GAIN = 0.02;

interface GuardSettings {
  scene: ParticlesScene;
  start: Start;
  forces: readonly ActingForce[];
  /** Whether the integrator is known not to gain energy steadily. */
  symplectic: boolean;
  /** Whether hits are known to add no energy. */
  accountable: boolean;
  /** The step that the forces call for. */
  goodStep: number;
  warn(message: string): void;
}

/**
 * Stops a run that has blown up. Speed alone proves nothing, since a close orbit is fast too. So a record in kinetic
 * energy only prompts an audit, which asks whether the potential energy, or a source such as a wind, has paid for it.
 * Where that cannot be known, as with a user's force, it looks for an instability: rapid growth, with a jagged path.
 */
export class Guard {
  /** The number of the step being taken, from 1, and its length. */
  step = 0;
  dt = 0;
  private readonly settings: GuardSettings;
  private readonly extent: number;
  /** The least space between two walls. */
  private readonly gap: number;
  private readonly startPotentials: number[];
  private readonly startKinetic: number;
  /** The most energy that is known to have been honestly in play. */
  private budget: number;
  private threshold: number;
  private lastRung = 0;
  private suddenRungs = 0;
  private watched?: { particle: number; step: number; heading: Vec3 };
  private warned = false;

  constructor(settings: GuardSettings, { kinetic, potentials }: Measures) {
    const { scene, start, forces, accountable } = settings;
    const { positions, cell } = start.system;
    this.settings = settings;
    this.extent = extentOf(positions);
    const isMet = (axis: number): boolean =>
      !!cell && (cell.walled[axis] || (!!scene.collisions && cell.periodic[axis]));
    this.gap = Math.min(...(cell?.vectors ?? []).filter((_, axis) => isMet(axis)).map(length));
    this.startKinetic = kinetic;
    this.startPotentials = potentials;
    // The zero of a uniform field's energy is arbitrary, so its size says nothing.
    const held = potentials.filter((_, index) => scene.forces[index]?.type !== 'uniform-gravity');
    const slack = forces.reduce((total, force) => total + (force.slack ?? 0), 0);
    const stored = held.reduce((total, energy) => total + Math.abs(energy), kinetic + slack);
    this.budget = forces.reduce((total, { supplies = 0 }) => total + supplies, accountable ? stored : Infinity);
    this.threshold = RUNG * stored;
  }

  /** For when a hand has given the particles energy, which can then no longer be audited. */
  excuse(): void {
    this.budget = Infinity;
  }

  checkFinite(): void {
    const { positions, velocities } = this.settings.start.system;
    for (const [what, values] of Object.entries({ velocity: velocities, position: positions })) {
      const { particle, length } = longest(values);
      if (!Number.isFinite(length)) throw this.blowUp(particle, `has a ${what} that is no longer finite`);
    }
  }

  /** Hits are found one by one, so a wild speed must be caught before the drift, which might never end. */
  checkDrift(kinetic: number, dt: number): void {
    if (!Number.isFinite(kinetic)) throw this.tooFast('and the energy is no longer finite');
    if (this.gap === Infinity || kinetic <= RUNG * this.threshold) return;
    const crossings = (longest(this.settings.start.system.velocities).length * dt) / this.gap;
    if (crossings > MOST_CROSSINGS)
      throw this.tooFast(`which crosses the box ${toFigures(crossings, 2)} times in a step`);
  }

  needsAudit(kinetic: number): boolean {
    return !(kinetic <= this.threshold) || this.isRunningAway();
  }

  /** At the end of a step, with the velocities up to date. */
  audit(): void {
    const { start, forces, symplectic } = this.settings;
    const { kinetic } = measureMotion(start.system);
    if (!Number.isFinite(kinetic)) throw this.tooFast('and the energy is no longer finite');
    if (this.isRunningAway()) this.watchFastest();
    if (kinetic <= this.threshold) return;
    const stride = longest(start.system.velocities).length * this.dt;
    const leap = this.threshold > 0 ? kinetic / this.threshold : 1;
    const rungs = leap > 1e4 ? 5 : leap > 100 ? 3 : 1;
    const sudden = this.step - this.lastRung <= SUDDEN_STEPS || rungs > 1;
    this.suddenRungs = sudden ? this.suddenRungs + rungs : 0;
    this.lastRung = this.step;
    this.threshold = RUNG * kinetic;
    if (stride < AT_REST * this.extent) return;
    if (this.budget === Infinity) return;

    const changes = forces.map((force, index) => force.measure().energy - this.startPotentials[index]);
    const released = changes.reduce((total, change) => total + Math.max(0, -change), 0);
    const gained = changes.reduce((total, change) => total + change, kinetic - this.startKinetic);
    this.budget = Math.max(this.budget, released, symplectic || this.step > 1 ? 0 : kinetic);
    const excess = Math.min(gained, kinetic) / this.budget;
    if (symplectic ? excess > TOLERANCE.symplectic : excess > TOLERANCE.other && sudden)
      throw this.tooFast('with far more energy than the scene has to give');
    if (excess > 1 && symplectic && !this.warned) {
      this.warned = true;
      const fastest = start.nameOf(longest(start.system.velocities).particle);
      this.settings.warn(
        `step ${this.step}: the energy has more than doubled, from steps that are too long for ${fastest}. ${this.advice()}`,
      );
    }
  }

  /** At the end of a take, warns if Verlet has gained energy that nothing supplied. */
  review({ kinetic, potential }: Measures): void {
    const { scene, forces, symplectic, warn } = this.settings;
    const hasJumps = scene.forces.some((force) => force.type === 'lennard-jones' && !force.shift);
    if (this.warned || !symplectic || scene.integrator !== 'verlet') return;
    if (hasJumps || forces.some(({ supplies }) => supplies)) return;
    const gained = kinetic + potential - this.startKinetic - sum(this.startPotentials);
    const share = gained / Math.max(this.budget, kinetic);
    const stride = longest(this.settings.start.system.velocities).length * this.dt;
    this.warned = share > NOTABLE_GAIN && stride >= AT_REST * this.extent;
    if (this.warned)
      warn(
        `timeStep: the energy has grown by ${toFigures(100 * share, 2)}%, from steps that are too long. ${this.advice()}`,
      );
  }

  keepState(keeper: Keeper): void {
    keeper.fields(this);
    this.watched = keeper.value(this.watched);
  }

  private isRunningAway(): boolean {
    return this.suddenRungs >= RUNAWAY_RUNGS && this.step - this.lastRung <= SUDDEN_STEPS;
  }

  private watchFastest(): void {
    const { velocities } = this.settings.start.system;
    const { watched, step } = this;
    const headingOf = (particle: number): Vec3 => unit(vectorAt(velocities, particle));
    const { particle, length: speed } = longest(velocities);
    const swerved = watched?.step === step - 1 && dot(watched.heading, headingOf(watched.particle)) < SHARP_TURN;
    if (swerved && speed * this.dt > this.extent) throw this.tooFast('and the energy is multiplying every few steps');
    this.watched = { particle, step, heading: headingOf(particle) };
  }

  private advice(): string {
    const { scene, goodStep } = this.settings;
    const shorter = toFigures(goodStep < this.dt / 2 ? goodStep : this.dt / 10, 1);
    const unsoftened = scene.forces.some((force) => force.type === 'gravity' && force.softening + force.cutoff === 0);
    const other = scene.integrator === 'euler' ? ', or "integrator": "verlet"' : '';
    return `Try "timeStep": ${shorter}${other}${unsoftened ? ', or give gravity some "softening"' : ''}.`;
  }

  private tooFast(evidence: string): GambolError {
    const { particle, length } = longest(this.settings.start.system.velocities);
    return this.blowUp(particle, `has a speed of ${brief(length)}, ${evidence}`);
  }

  private blowUp(particle: number, symptom: string): GambolError {
    const cause = `the simulation has blown up: ${this.settings.start.nameOf(particle)} ${symptom}.`;
    return new GambolError('failed', `${cause} The steps were ${brief(this.dt)} long. ${this.advice()}`, {
      place: `step ${this.step}`,
    });
  }
}
