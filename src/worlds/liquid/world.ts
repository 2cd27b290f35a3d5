import { badInput, GambolError, locate } from '../../core/errors.ts';
import type { Keeper } from '../../core/keeper.ts';
import type { Probe } from '../../core/probe.ts';
import type { Frame, FramePart, Points, Stage, TriangleMesh } from '../../core/take.ts';
import type { Vec3 } from '../../core/vector.ts';
import type { Facts, Simulation } from '../../core/world.ts';
import { obstacleKeys } from '../../geometry/obstacles.ts';
import type { Assembly } from './assemble.ts';
import { Solver, stepTimes } from './solver.ts';
import { stageOf } from './stage.ts';
import type { Steered } from './steered.ts';
import { brief } from './tank.ts';

/** A liquid, frame by frame and in metres. */
export class LiquidWorld implements Simulation {
  frame = 0;
  steps = 0;
  readonly stage: Stage;
  private running?: { parts: Assembly; solver: Solver };
  /** Why the world can no longer be used: it has been disposed of, or it stopped part of the way through a frame. */
  protected fault?: unknown;
  private readonly atStart: { particles: number; volume: number };
  /** The steps of the frame that is under way. */
  private underWay?: { count: number; done: number };

  constructor(parts: Assembly) {
    this.running = { parts, solver: new Solver(parts) };
    this.stage = stageOf(parts.setting);
    this.atStart = { particles: parts.carrier.particles?.count ?? 0, volume: volumeOf(parts) };
  }

  get time(): number {
    return this.frame / this.stage.fps;
  }

  step(): void {
    for (const _share of this.stepGradually());
  }

  *stepGradually(): Iterable<number> {
    const { solver } = this.usable();
    const [from, to] = [this.time, (this.frame + 1) / this.stage.fps];
    try {
      let { count, done } = this.underWay ?? { count: solver.stepsFor(from, to), done: 0 };
      for (const [time, end] of stepTimes(from, to, count, done)) {
        solver.step(time, end);
        this.steps++;
        if (++done === count) this.frame++;
        this.underWay = done < count ? { count, done } : undefined;
        yield done / count;
      }
    } catch (error) {
      this.fault = locate(error, { place: `frame ${this.frame + 1}` });
      throw this.fault;
    }
  }

  points(): Points {
    const { carrier, setting } = this.usable().parts;
    if (!carrier.particles)
      throw badInput('"grid" has no particles. Use "flip", or read the surface.', { place: 'method' });
    return carrier.particles.points(setting.tank.cell);
  }

  surface(): TriangleMesh {
    const { surfacer, carrier } = this.usable().parts;
    return surfacer.build(carrier, this.time);
  }

  pose(): never {
    throw badInput('a liquid has no skeleton to pose. Read its points or its surface.', { place: 'kind' });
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
    if (!this.running) throw this.fault;
    const { parts } = this.running;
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
    (motion as Steered).steer(goal, this.time, (this.frame + 1) / this.stage.fps);
  }

  async probe(): Promise<Probe> {
    return (await import('./probe.ts')).probeLiquid(this);
  }

  dispose(): void {
    this.running?.parts.dispose();
    this.running = undefined;
    this.fault = new GambolError('failed', 'this world has been disposed of. Create another.');
  }

  usable(): { parts: Assembly; solver: Solver } {
    if (this.fault || !this.running) throw this.fault;
    return this.running;
  }
}

/** In m³. */
export const volumeOf = ({ carrier, setting }: Assembly): number =>
  Number((Math.max(0, carrier.volume) * setting.tank.cell ** 3).toPrecision(7));
