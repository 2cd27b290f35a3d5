import { BaseWorld } from '../../core/base-world.ts';
import { GambolError } from '../../core/errors.ts';
import { brief, fourFigures } from '../../core/numbers.ts';
import type { Frame, FramePart, NodePose, Points, Stage } from '../../core/take.ts';
import type { Pose } from '../../core/vector.ts';
import type { Facts } from '../../core/world.ts';
import type { Creature } from './body/creature.ts';
import type { Bone } from './body/figure.ts';
import { Placed, type Posture } from './body/posture.ts';
import { movesOf, movingBones } from './clip/motion.ts';
import { localPoser } from './clip/tracks.ts';
import { inMetres } from './coordinates.ts';
import { secondsOf } from './exercise.ts';
import type { Cast } from './load.ts';
import type { Replay } from './replay.ts';
import type { Role } from './role.ts';
import type { CreatureScene } from './schema.ts';
import { stageOf } from './stage.ts';

/** One creature performing one action, in real seconds. */
export class CreatureWorld extends BaseWorld<Replay> {
  readonly stage: Stage;
  private readonly creature: Creature;
  private readonly role: Role;
  private readonly bones: Bone[];
  private readonly poser: (moves: Pose[]) => Pose[];
  /** Real seconds in one of the body's units of time. */
  private readonly seconds: number;

  constructor(scene: CreatureScene, cast: Cast, role: Role, replay: Replay) {
    super(replay);
    this.creature = cast.creature;
    this.role = role;
    this.seconds = secondsOf(cast.creature.body);
    this.bones = movingBones(cast.creature);
    const nodes = this.bones.map(({ node }) => node);
    this.poser = localPoser(cast.creature.rig, nodes);
    this.stage = stageOf(scene, cast, role, nodes);
  }

  protected *stepToNextFrame(replay: Replay): Iterable<number> {
    const from = this.steps;
    const to = replay.stepsTo(this.nextTime / this.seconds);
    while (this.steps < to) {
      if (replay.run.puppet.steps === this.steps) replay.advance();
      if (++this.steps < to) yield (this.steps - from) / (to - from);
    }
  }

  override pose(): NodePose[] {
    const { creature, bones } = this;
    return this.poser(movesOf(creature, bones, this.posture())).map(({ position, rotation }, at) => ({
      node: bones[at].node,
      name: creature.rig.nodes[bones[at].node].name,
      translation: position,
      rotation,
    }));
  }

  /** The pivot of each link, in metres. */
  override points(): Points {
    const { creature } = this;
    const { before, after, run } = this.usable();
    const pivotsIn = (posture: Posture): Float64Array =>
      Float64Array.from(new Placed(creature.body, posture).pivots.flatMap((pivot) => inMetres(creature, pivot)));
    const start = pivotsIn(before);
    return {
      ids: Uint32Array.from(creature.body.links.keys()),
      positions: pivotsIn(this.posture()),
      velocities: pivotsIn(after).map((end, at) => (end - start[at]) / (run.puppet.step * this.seconds)),
    };
  }

  capture(parts: ReadonlySet<FramePart>): Frame {
    return {
      index: this.frame,
      time: this.time,
      points: parts.has('points') ? this.points() : undefined,
      skeleton: parts.has('skeleton') ? this.pose() : undefined,
      poses: [],
    };
  }

  report(): Facts {
    const { run, distance, assist, mostAssist } = this.undisposed();
    const begun = this.steps > 0;
    const metres = begun ? distance * this.creature.body.metres : 0;
    const fellAt = this.fellAt();
    return {
      action: this.role.action.name,
      distance: fourFigures(metres),
      speed: fourFigures(metres / (run.puppet.time * this.seconds)),
      fell: fellAt !== undefined,
      ...(fellAt !== undefined && { fellAt }),
      assist: begun ? fourFigures(assist) : 0,
      mostAssist: begun ? fourFigures(mostAssist) : 0,
    };
  }

  shortfall(): GambolError | undefined {
    const fellAt = this.fellAt();
    if (fellAt === undefined) return undefined;
    const { place } = this.role;
    const fix = place
      ? 'Evolve it for longer, or allow an "assist".'
      : 'Run "gambol evolve" to find a gait that holds.';
    return new GambolError('goal-not-met', `the creature fell at ${brief(fellAt)} s. ${fix}`, { place });
  }

  protected override release({ run }: Replay): void {
    run.puppet.dispose();
  }

  private fellAt(): number | undefined {
    const { fellAt } = this.undisposed().run;
    return fellAt === undefined || this.steps === 0 ? undefined : fourFigures(fellAt * this.seconds);
  }

  private posture(): Posture {
    return this.usable().postureAt(this.time / this.seconds);
  }
}
