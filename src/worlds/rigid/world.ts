import { BaseWorld } from '../../core/base-world.ts';
import { goalFacts } from '../../core/directing.ts';
import { fourFigures, most } from '../../core/numbers.ts';
import { blend } from '../../core/rotation.ts';
import type { Frame, FramePart, Impact, NodePose, Points, PoseKey, Stage } from '../../core/take.ts';
import { mix, type Pose, subtract } from '../../core/vector.ts';
import type { Facts } from '../../core/world.ts';
import { Filming } from './filming.ts';
import type { Aim } from './goals/aims.ts';
import { verdictsOf } from './goals/judge.ts';
import { faceUp, UPRIGHT, uprightness } from './goals/posture.ts';
import { Watch } from './goals/watch.ts';
import { echoSteps } from './physics/hits.ts';
import type { Bulk } from './physics/model.ts';
import { nodePose, type Run, STILL, velocityAt } from './physics/state.ts';
import type { Assembly } from './scene/assemble.ts';
import type { RigidScene } from './schema.ts';
import type { Setup } from './setup.ts';
import { holding, stageOf } from './stage.ts';

/** What a world shows. */
interface Show {
  run: Run;
  bulks: Bulk[];
  aims: Aim[];
  /** The name of a stored take. */
  name?: string;
  /** Called once, at the take's last frame. */
  onEnd(world: RigidWorld): void;
  dispose(): void;
}

export class RigidWorld extends BaseWorld<Show> {
  readonly stage: Stage;
  private readonly setup: Setup;
  private readonly watch: Watch;
  private readonly filming: Filming;
  private keys: PoseKey[] = [];
  /** This frame's range in the run's hits. */
  private heard: [number, number] = [0, 0];

  constructor(scene: RigidScene, assembly: Assembly, show: Show) {
    super(show);
    const { run, bulks, aims, name } = show;
    this.setup = assembly.setup;
    this.watch = new Watch(this.setup, aims);
    this.filming = new Filming(this.setup, bulks, run);
    const poses = bulks.map((_, body) => this.filming.poseOf(body));
    this.stage = { ...stageOf(scene, assembly, run.states, bulks, poses), name };
  }

  protected *stepToNextFrame({ run }: Show): Iterable<number> {
    const [from, to] = [run.steps, Math.ceil(this.stepAt(this.frame + 1))];
    while (run.steps < to) {
      this.filming.film(() => this.watch.advance(run));
      this.steps = run.steps;
      if (run.steps < to) yield (run.steps - from) / (to - from);
    }
  }

  protected override frameReached({ run, bulks, onEnd }: Show): void {
    this.keys = this.newKeys();
    this.stage.bounds = holding(this.stage.bounds, run.states, bulks);
    const isLast = this.frame === this.stage.frames - 1;
    let until = this.heard[1];
    while (run.hits[until]?.step <= run.steps - (isLast ? -1 : echoSteps(this.setup))) until++;
    this.heard = [this.heard[1], until];
    if (isLast) onEnd(this);
  }

  override pose(): NodePose[] {
    this.usable();
    return this.setup.bodies.map(({ name }, node) => {
      const { position, rotation } = this.poseOf(node);
      return { node, name, translation: [...position], rotation: [...rotation] };
    });
  }

  /** The origin of each body, which for a mesh or parts need not be its centre of mass. */
  override points(): Points {
    const { states } = this.usable().run;
    const positions = states.map((_, body) => this.poseOf(body).position);
    const velocities = states.map(({ mode, twist, position, anchor }, body) => {
      const waits = mode === 'held' && anchor.step > this.steps;
      const arm = subtract(this.filming.poseOf(body).position, position);
      const before = this.filming.previous[body].twist;
      return waits ? STILL.velocity : mix(velocityAt(twist, arm), velocityAt(before, arm), this.lead);
    });
    return {
      ids: Uint32Array.from(states.keys()),
      positions: Float64Array.from(positions.flat()),
      velocities: Float64Array.from(velocities.flat()),
    };
  }

  capture(parts: ReadonlySet<FramePart>): Frame {
    const { names, step } = this.setup;
    const impacts = this.usable()
      .run.hits.slice(...this.heard)
      .map(
        ({ step: at, body, other, position, speed, impulse }): Impact => ({
          time: Math.min(this.time, at * step),
          body: names[body],
          other: names[other],
          position: [...position],
          speed,
          impulse,
        }),
      );
    const points = parts.has('points') ? this.points() : undefined;
    return { index: this.frame, time: this.time, points, poses: structuredClone(this.keys), impacts };
  }

  report(): Facts {
    const { setup, watch } = this;
    const { run, aims } = this.undisposed();
    const rests = setup.bodies.map((_, body) => run.restStep(body) ?? Infinity);
    const bodies = setup.bodies.map((body, index) => {
      const { position, rotation } = this.poseOf(index);
      return {
        name: body.name,
        position,
        rotation,
        atRest: rests[index] < Infinity,
        standing: uprightness(body, rotation) >= UPRIGHT,
        ...(body.die && { faceUp: faceUp(body, rotation) }),
      };
    });
    return {
      bodies,
      restTime: most(rests) < Infinity ? fourFigures(most(rests) * setup.step) : null,
      impacts: run.hits.length,
      ...goalFacts(verdictsOf({ setup, run, watch }, aims)),
    };
  }

  protected override release(show: Show): void {
    show.dispose();
  }

  /** A frame's time in steps. It is whole, unless a stored take is baked at another `fps` than it was found at. */
  private stepAt(frame: number): number {
    const at = frame / this.stage.fps / this.setup.step;
    return Math.abs(at - Math.round(at)) < 1e-6 ? Math.round(at) : at;
  }

  /** The share of a step by which the run is past this frame. */
  private get lead(): number {
    return this.steps - this.stepAt(this.frame);
  }

  private poseOf(body: number): Pose {
    const now = this.filming.poseOf(body);
    if (this.lead === 0) return now;
    const before = nodePose(this.filming.previous[body], this.undisposed().bulks[body]);
    return {
      position: mix(now.position, before.position, this.lead),
      rotation: blend(now.rotation, before.rotation, this.lead),
    };
  }

  private newKeys(): PoseKey[] {
    const [start, end] = [this.stepAt(this.frame - 1), this.stepAt(this.frame)];
    return this.filming.keyers.flatMap((keyer, prop) => {
      keyer.mark(end, this.poseOf(prop));
      return keyer
        .drain()
        .filter(({ at }) => at > start)
        .map(({ at, position, rotation }) => ({
          prop,
          time: at === end ? this.time : at * this.setup.step,
          position,
          rotation,
        }));
    });
  }
}
