import { BaseWorld } from '../../core/base-world.ts';
import { badInput } from '../../core/errors.ts';
import type { Keeper } from '../../core/keeper.ts';
import { brief, toFigures } from '../../core/numbers.ts';
import type { Probe } from '../../core/probe.ts';
import type { Frame, FramePart, Points, Stage, TriangleMesh } from '../../core/take.ts';
import type { Vec3 } from '../../core/vector.ts';
import type { Facts } from '../../core/world.ts';
import { obstacleKeys } from '../../geometry/obstacles.ts';
import type { Assembly } from './assemble.ts';
import { Solver, stepTimes } from './solver.ts';
import { stageOf } from './stage.ts';
import type { Steered } from './steered.ts';

interface Running {
  parts: Assembly;
  solver: Solver;
}

/** A liquid, frame by frame and in metres. */
export class LiquidWorld extends BaseWorld<Running> {
  readonly stage: Stage;
  private readonly atStart: { particles: number; volume: number };
  /** The steps of the frame that is under way. */
  private underWay?: { count: number; done: number };

  constructor(parts: Assembly) {
    super({ parts, solver: new Solver(parts) });
    this.stage = stageOf(parts.setting);
    this.atStart = { particles: parts.carrier.particles?.count ?? 0, volume: volumeOf(parts) };
  }

  protected *stepToNextFrame({ solver }: Running): Iterable<number> {
    const [from, to] = [this.time, this.nextTime];
    let { count, done } = this.underWay ?? { count: solver.stepsFor(from, to), done: 0 };
    for (const [time, end] of stepTimes(from, to, count, done)) {
      solver.step(time, end);
      this.steps++;
      done++;
      this.underWay = done < count ? { count, done } : undefined;
      if (this.underWay) yield done / count;
    }
  }

  override points(): Points {
    const { carrier, setting } = this.usable().parts;
    if (!carrier.particles)
      throw badInput('"grid" has no particles. Use "flip", or read the surface.', { place: 'method' });
    return carrier.particles.points(setting.tank.cell);
  }

  override surface(): TriangleMesh {
    const { surfacer, carrier } = this.usable().parts;
    return surfacer.build(carrier, this.time);
  }

  capture(parts: ReadonlySet<FramePart>): Frame {
    const { frame, time } = this;
    return {
      index: frame,
      time,
      surface: parts.has('surface') ? this.surface() : undefined,
      points: parts.has('points') ? this.points() : undefined,
      poses: obstacleKeys(this.usable().parts.setting.obstacles, frame, this.stage.fps),
    };
  }

  report(): Facts {
    const { parts } = this.undisposed();
    const { iterations, mostIterations, worstResidual, solves, residualSum } = parts.projection.work;
    const meanResidual = brief(residualSum / (solves || 1));
    return {
      particles: this.atStart.particles,
      cells: parts.setting.tank.counts,
      volume: { start: this.atStart.volume, end: volumeOf(parts) },
      pressure: { iterations, mostIterations, meanResidual, worstResidual: brief(worstResidual) },
    };
  }

  keepState(keeper: Keeper): void | Promise<void> {
    const { parts, solver } = this.usable();
    [this.frame, this.steps, this.underWay] = keeper.value([this.frame, this.steps, this.underWay] as const);
    for (const part of [solver, parts.solids, parts.projection, parts.carrier, parts.plumbing, parts.surfacer])
      part.keepState(keeper);
  }

  steer(obstacle: number, goal: Vec3): void {
    const { motion } = this.usable().parts.setting.obstacles[obstacle];
    (motion as Steered).steer(goal, this.time, this.nextTime);
  }

  async probe(): Promise<Probe> {
    return (await import('./probe.ts')).probeLiquid(this);
  }

  protected override release({ parts }: Running): void {
    parts.dispose();
  }
}

/** In m³. */
export const volumeOf = ({ carrier, setting }: Assembly): number =>
  toFigures(Math.max(0, carrier.volume) * setting.tank.cell ** 3, 7);
