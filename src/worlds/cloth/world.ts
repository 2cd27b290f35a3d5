import type { Team } from '../../compute/team.ts';
import { BaseWorld } from '../../core/base-world.ts';
import { locate } from '../../core/errors.ts';
import type { Keeper } from '../../core/keeper.ts';
import { brief } from '../../core/numbers.ts';
import type { Probe } from '../../core/probe.ts';
import type { Deformation, Frame, FramePart, Points, Stage, TriangleMesh } from '../../core/take.ts';
import { union } from '../../core/vector.ts';
import type { Facts, WorldContext } from '../../core/world.ts';
import { obstacleKeys } from '../../geometry/obstacles.ts';
import type { Kernels } from './kernels.generated.ts';
import type { Texture } from './look/materials.ts';
import { lookOf, stageOf } from './look/stage.ts';
import type { Look } from './look/surface.ts';
import { Playback } from './playback.ts';
import type { Setting } from './setting.ts';
import { Solver } from './solver/solver.ts';

/** Strain past the limit at which the user is told. */
const OVERSTRETCHED = 0.25;

interface Running {
  team: Team<Kernels>;
  solver: Solver;
  playback: Playback;
}

/** Brings a loop to frame 0. */
async function settle(playback: Playback, checkIn: WorldContext['settling']): Promise<void> {
  const frames = -playback.frame;
  while (playback.frame < 0) {
    await checkIn?.(frames + playback.frame, frames);
    for (const share of playback.advance()) await checkIn?.(frames + playback.frame + share, frames);
    playback.stretch();
  }
}

/** A cloth, frame by frame. A loop has settled by the time that it is made. */
export class ClothWorld extends BaseWorld<Running> {
  readonly stage: Stage;
  private readonly setting: Setting;
  private readonly look: Look;
  private readonly warn: WorldContext['warn'];
  private worst: { strain: number; vertex: number; frame: number };

  static async start(
    setting: Setting,
    team: Team<Kernels>,
    context: WorldContext,
    texture?: Texture,
  ): Promise<ClothWorld> {
    const solver = new Solver(setting, team);
    const playback = new Playback(setting, solver);
    await settle(playback, context.settling).catch((error) => Promise.reject(locate(error, { place: 'settle' })));
    return new ClothWorld(setting, { team, solver, playback }, context.warn, texture);
  }

  private constructor(setting: Setting, running: Running, warn: WorldContext['warn'], texture?: Texture) {
    super(running);
    const { playback } = running;
    this.worst = { ...playback.stretch(), frame: 0 };
    this.steps = playback.steps;
    this.setting = setting;
    this.warn = warn;
    this.look = lookOf(setting);
    this.stage = stageOf(setting, this.look, this.deformation(), playback.survey.bounds, texture);
  }

  protected *stepToNextFrame({ playback }: Running): Iterable<number> {
    yield* playback.advance();
    this.noteStretch(playback.stretch());
    this.steps = playback.steps;
    this.stage.bounds = union(this.stage.bounds, playback.survey.bounds);
  }

  override points(): Points {
    const { solver } = this.usable();
    return solver.points(solver.state);
  }

  override surface(): TriangleMesh {
    const { parts, counts } = this.look;
    const indices = new Uint32Array(parts.reduce((sum, part) => sum + part.indices.length, 0));
    let [corners, vertices] = [0, 0];
    parts.forEach((part, index) => {
      for (const vertex of part.indices) indices[corners++] = vertices + vertex;
      vertices += counts[index];
    });
    return { positions: this.deformation().positions, indices };
  }

  capture(parts: ReadonlySet<FramePart>): Frame {
    const { frame, time } = this;
    return {
      index: frame,
      time,
      deformation: parts.has('deformation') ? this.deformation() : undefined,
      points: parts.has('points') ? this.points() : undefined,
      poses: obstacleKeys(this.setting.obstacles, frame, this.stage.fps),
    };
  }

  report(): Facts {
    const { fabric, substeps } = this.setting;
    const { strain, vertex, frame } = this.worst;
    return { vertices: fabric.points.length, substeps, stretch: { worst: brief(strain), vertex, frame } };
  }

  keepState(keeper: Keeper): void {
    const { team, playback } = this.usable();
    [this.frame, this.steps, this.worst] = keeper.value([this.frame, this.steps, this.worst] as const);
    team.heap.keepState(keeper);
    playback.keepState(keeper);
  }

  async probe(): Promise<Probe> {
    const { ClothProbe } = await import('./probe.ts');
    return new ClothProbe(this, this.setting, this.usable().solver, this.look.sources());
  }

  protected override release({ team }: Running): void {
    team.dispose();
  }

  private deformation(): Deformation {
    const { solver } = this.usable();
    return this.look.deform(solver.points(solver.state).positions);
  }

  private noteStretch({ strain, vertex }: { strain: number; vertex: number }): void {
    if (strain <= this.worst.strain) return;
    const frame = this.frame + 1;
    const tolerated = this.setting.scene.maxStretch + OVERSTRETCHED;
    if (strain > tolerated && this.worst.strain <= tolerated)
      this.warn(
        `frame ${frame}: the cloth is stretched by ${Math.round(100 * strain)}% at vertex ${vertex}. Unless pins or ` +
          `obstacles are pulling it apart, try "substeps": ${2 * this.setting.substeps}.`,
      );
    this.worst = { strain, vertex, frame };
  }
}
