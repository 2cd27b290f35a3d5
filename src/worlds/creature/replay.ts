import { aboutAxis } from '../../core/rotation.ts';
import { dot, rotate, Y, Z } from '../../core/vector.ts';
import { mixPostures, type Posture } from './body/posture.ts';
import type { Performance } from './performance.ts';

/** A time this many steps past a step still counts as that step, so that rounding never takes one more. */
const SLACK = 1e-6;

/**
 * A performance that can be seen at any time. It keeps the steps of the run that scored the genome, and mixes the two
 * on either side: steps cut to fit the frames would give another run at each frame rate. All is in the body's units.
 */
export class Replay {
  readonly run: Performance;
  /** The postures at the last two steps. */
  before: Posture;
  after: Posture;
  /** How far the centre of mass has gone along its course. */
  distance = 0;
  mostAssist = 0;
  private squaredAssist = 0;

  constructor(run: Performance) {
    this.run = run;
    this.before = this.after = run.puppet.posture();
    // The velocities at time 0 are those of the first step.
    this.advance();
  }

  /** The root mean square of the outside torque. */
  get assist(): number {
    return Math.sqrt(this.squaredAssist / this.run.puppet.steps);
  }

  /** How many steps in all it takes to reach a time. */
  stepsTo(time: number): number {
    return Math.max(0, Math.ceil(time / this.run.puppet.step - SLACK));
  }

  advance(): void {
    const { puppet, controller } = this.run;
    const standing = this.run.fellAt === undefined;
    if (standing) this.run.advance();
    else slump(this.run, this.after);
    this.before = this.after;
    // MuJoCo resets a state that blows up. The last sound posture is held in its place.
    if (!puppet.sound) return;
    this.after = puppet.posture();
    this.distance += puppet.step * dot(puppet.velocity, rotate(aboutAxis(Y, controller.headingAt(puppet.time)), Z));
    if (!standing) return;
    this.squaredAssist += this.run.assisted * this.run.assisted;
    this.mostAssist = Math.max(this.mostAssist, this.run.assisted);
  }

  /** At a time within the last step. */
  postureAt(time: number): Posture {
    const { step, steps } = this.run.puppet;
    return mixPostures(this.before, this.after, time / step - (steps - 1));
  }
}

/** One step of a body that has fallen. It goes limp: left to its controller, it would thrash about as if it still stood. */
export function slump({ puppet, controller }: Performance, { angles }: Posture): void {
  puppet.arrays.ctrl.set(controller.plan ? angles : angles.map(() => 0));
  puppet.assist([0, 0, 0]);
  puppet.advance();
}
