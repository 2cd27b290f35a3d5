import { GambolError } from '../../core/errors.ts';
import type { Keeper } from '../../core/keeper.ts';
import { brief } from '../../core/numbers.ts';
import { dot, length, scale } from '../../core/vector.ts';
import type { Carrier } from './carrier.ts';
import type { Step } from './grid.ts';
import type { Plumbing } from './plumbing.ts';
import { notANumber, type Projection } from './projection.ts';
import type { Setting } from './setting.ts';
import type { ShapeTable } from './shape-table.ts';
import type { Solids } from './solids.ts';

export interface SolverParts {
  setting: Setting;
  obstacles: ShapeTable;
  solids: Solids;
  carrier: Carrier;
  projection: Projection;
  plumbing: Plumbing;
}

/** The longest adaptive step, in units of √(cell / g). The shortest waves grow without bound in much longer ones. */
const LONGEST_STEP = 0.7;
/** How much faster than a fall through the whole tank a jet is expected to be. */
const JET = 1.5;
const MOST_STEPS = 1_000_000;

/** Cuts a time into equal steps. Each ends exactly where the next starts, so that nothing is poured twice or not at all. */
export function* stepTimes(from: number, to: number, count: number, done = 0): Iterable<[time: number, end: number]> {
  const timeAt = (index: number): number => (index === count ? to : from + ((to - from) * index) / count);
  for (let index = done + 1; index <= count; index++) yield [timeAt(index - 1), timeAt(index)];
}

/**
 * Advances the liquid. Velocities are those of the middle of the last step, as in the leapfrog rule, which makes a free
 * fall exact whatever the steps.
 */
export class Solver {
  protected readonly parts: SolverParts;
  /** The highest speed in the liquid, in cells a second. */
  protected speed: number;
  /** The length of the last step, and the time for which gravity and pressure acted in it. */
  last = { dt: 0, kickTime: 0 };

  constructor(parts: SolverParts) {
    const { liquid, tank } = parts.setting;
    this.parts = parts;
    this.speed = liquid.reduce((top, { spec }) => Math.max(top, length(spec.velocity) / tank.cell), 0);
  }

  /** Advances the liquid from one time to another, in seconds. */
  step(time: number, end: number): void {
    const { solids, carrier, projection, plumbing } = this.parts;
    const step = this.describeStep(time, end);
    solids.move(step);
    carrier.toGrid();
    projection.addGravity(step);
    projection.makeIncompressible(step, carrier.particles !== undefined);
    projection.extendFlow(step, carrier.reach);
    this.speed = carrier.move(step);
    if (!Number.isFinite(this.speed)) throw notANumber();
    carrier.exchange(step, plumbing.pour(step, carrier.volume), plumbing.openDrains(step));
    this.noteStep(step);
  }

  /** For when the liquid has been given a speed from outside, in cells a second. */
  expectSpeed(speed: number): void {
    this.speed = Math.max(this.speed, speed);
  }

  /** The number of equal steps into which the time from `from` to `to` is to be cut. */
  stepsFor(from: number, to: number): number {
    const { setting, obstacles, carrier, plumbing } = this.parts;
    const { gravity, extent, cell } = setting.tank;
    const { substeps, cfl } = setting.scene;
    if (substeps) return substeps;

    const span = to - from;
    const solidSpeed = obstacles.topSpeed(from, to);
    const now = Math.max(this.speed, solidSpeed, plumbing.topSpeed(from, to));
    const fall = dot([Math.abs(gravity[0]), Math.abs(gravity[1]), Math.abs(gravity[2])], extent);
    const expected = Math.min(now + length(gravity) * span, JET * Math.sqrt(now * now + 2 * fall));
    const perSecond = Math.max(expected / cfl, solidSpeed, Math.sqrt(length(gravity)) / LONGEST_STEP);
    const steps = Math.max(1, Math.ceil(span * perSecond * carrier.stepsFactor - 1e-6));
    if (steps <= MOST_STEPS) return steps;
    throw new GambolError(
      'failed',
      `at ${brief(expected * cell)} m/s this frame needs more than a million steps. ` +
        'Check the velocities, the keyframes and "gravity", or raise "fps".',
    );
  }

  keepState(keeper: Keeper): void {
    [this.speed, this.last] = keeper.value([this.speed, this.last] as const);
  }

  protected noteStep({ dt }: Step): void {
    this.last = { dt, kickTime: (this.last.dt + dt) / 2 };
  }

  protected describeStep(time: number, end: number): Step {
    const dt = end - time;
    const { setting, obstacles, carrier, plumbing } = this.parts;
    const kick = scale(setting.tank.gravity, (this.last.dt + dt) / 2);
    const solidTravel = obstacles.topSpeed(time, end) * dt;
    const speed = Math.max(this.speed, plumbing.topSpeed(time - this.last.dt, end));
    const travel = Math.max((speed + length(kick)) * dt, solidTravel);
    return { time, end, dt, kick, keep: carrier.keepFor(dt), travel, solidTravel };
  }
}
