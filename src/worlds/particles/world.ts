import { BaseWorld } from '../../core/base-world.ts';
import type { Probe } from '../../core/probe.ts';
import type { Frame, FramePart, Points, Stage } from '../../core/take.ts';
import type { Facts, Simulation } from '../../core/world.ts';
import type { Assembly } from './assemble.ts';
import { columnsOf, type Measures, measure, pressureOf } from './measures.ts';
import { measureMotion } from './motion.ts';
import { wrap } from './periodic.ts';
import { Solver } from './solver.ts';
import { stageOf } from './stage.ts';

interface Running {
  parts: Assembly;
  solver: Solver;
}

/** Particles, frame by frame and in the scene's own units. */
export class ParticleWorld extends BaseWorld<Running> {
  readonly stage: Stage;
  private readonly follow: (shown: Float64Array) => void;
  private readonly atStart: Measures;
  /** The last that were taken, and after how many steps. */
  private latest: { steps: number; measures: Measures };
  /** The virial of the hard spheres' hits, averaged over the last frame. */
  private hitVirial = 0;
  /** What the hits' virial impulse was when this frame began. */
  private impulseBefore = 0;
  /** Over the frames so far, where no force acts. */
  private kineticSum = 0;

  constructor(parts: Assembly, atStart: Measures) {
    super({ parts, solver: new Solver(parts, atStart) });
    this.atStart = atStart;
    this.latest = { steps: 0, measures: atStart };
    ({ stage: this.stage, follow: this.follow } = stageOf(parts, this.shownPositions()));
  }

  protected *stepToNextFrame({ parts, solver }: Running): Iterable<number> {
    const { substeps, mover, integrates, start } = parts;
    const { fps } = this.stage;
    const done = this.steps - this.frame * substeps;
    if (done === 0) {
      this.impulseBefore = mover?.virialImpulse ?? 0;
      parts.learned?.startFrame(this.nextTime);
    }
    for (let index = done + 1; index <= substeps; index++) {
      solver.step(1 / fps / substeps, (this.frame + index / substeps) / fps);
      this.steps++;
      if (index < substeps) yield index / substeps;
    }
    solver.settle();
    mover?.settle?.();
    this.hitVirial = ((mover?.virialImpulse ?? 0) - this.impulseBefore) * fps;
    if (!integrates) this.kineticSum += measureMotion(start.system).kinetic;
  }

  override points(): Points {
    const { count, velocities } = this.usable().parts.start.system;
    const ids = new Uint32Array(count).map((_, id) => id);
    return { ids, positions: this.shownPositions(), velocities: velocities.slice() };
  }

  capture(wanted: ReadonlySet<FramePart>): Frame {
    const { start, learned } = this.usable().parts;
    const { system } = start;
    const points = wanted.has('points') ? this.points() : undefined;
    if (points) this.follow(points.positions as Float64Array);
    const measures = wanted.has('measures') ? columnsOf(system).map(({ read }) => read(this.measures())) : undefined;
    const hitErrors = wanted.has('hitErrors') ? learned?.tally.take() : undefined;
    return { index: this.frame, time: this.time, points, measures, hitErrors, poses: [] };
  }

  report(): Facts {
    const { parts, solver } = this.undisposed();
    const { scene, start, mover, learned, integrates, substeps } = parts;
    // After a blow-up, or part of the way through a frame, there is no end to speak of.
    const end = this.fault || this.steps % substeps ? undefined : this.measures();
    if (end && this.steps > 0) solver.guard.review(end);
    const both = (read: (measures: Measures) => unknown): Facts => ({
      start: read(this.atStart),
      ...(end && { end: read(end) }),
    });
    const mean =
      mover && !integrates && this.frame > 0
        ? pressureOf(start.system, this.kineticSum / this.frame, mover.virialImpulse / this.time)
        : undefined;
    return {
      particles: start.system.count,
      timeStep: 1 / scene.fps / substeps,
      energy: both(({ kinetic, potential }) => ({ kinetic, potential })),
      momentum: both(({ momentum }) => momentum),
      temperature: both(({ temperature }) => temperature),
      ...(this.atStart.pressure !== undefined && {
        pressure: { ...both(({ pressure }) => pressure), ...(mean !== undefined && { mean }) },
      }),
      virial: both(({ virial }) => virial),
      ...(mover && { collisions: { particles: mover.collisions, walls: mover.wallHits } }),
      ...(learned && { learned: learned.report() }),
    };
  }

  /** Absent with a user's own code, which may have a state of its own, and may change between runs. */
  get keepState(): Simulation['keepState'] {
    const { parts, solver } = this.usable();
    const { start, forces, mover, learned, context } = parts;
    if (context.physics) return undefined;
    return (keeper) => {
      start.system.time = keeper.value(start.system.time);
      for (const owner of [this, solver.dynamics]) keeper.fields(owner);
      for (const part of [solver.guard, ...forces, mover, learned]) part?.keepState?.(keeper);
    };
  }

  async probe(): Promise<Probe> {
    return new (await import('./probe.ts')).ParticleProbe(this);
  }

  protected override release({ parts }: Running): void {
    for (const force of parts.forces) force.dispose();
  }

  measures(): Measures {
    const { steps } = this;
    if (this.latest.steps !== steps) this.latest = { steps, measures: measure(this.usable().parts, this.hitVirial) };
    return this.latest.measures;
  }

  private shownPositions(): Float64Array {
    const { scene, start } = this.usable().parts;
    const shown = start.system.positions.slice();
    if (start.system.cell && !scene.unwrap) wrap(shown, start.system.cell);
    return shown;
  }
}
