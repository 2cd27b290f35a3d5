// Runs a genome and measures what it does.
import { square, sum } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import { aboutAxis, undo } from '../../core/rotation.ts';
import { sin } from '../../core/trigonometry.ts';
import {
  add,
  distance,
  length,
  multiply,
  type Quaternion,
  rotate,
  scale,
  subtract,
  type Vec3,
  Y,
} from '../../core/vector.ts';
import { GRAVITY } from './body/body.ts';
import { footOf } from './body/reach.ts';
import { headingError } from './control/heading.ts';
import type { Exercise } from './exercise.ts';
import type { Genes } from './genes.ts';
import { PAD_RADIUS } from './model.ts';
import { Performance } from './performance.ts';
import { stepAt } from './plan/plan.ts';
import type { Puppet } from './puppet.ts';
import type { FitnessTerm } from './schema.ts';

/** The terms of fitness that a run gives. schema.ts says what each is. */
export type Measures = Record<Exclude<FitnessTerm, 'oddness'>, number>;

/** A foot this near the ground is on it. */
const TOUCHING = 0.004;
/** The speed of the shove that each trial gets, so that only genomes which can recover do well. */
const NUDGE = 0.12;

/** Sums over the steps of a run. */
class Tally {
  steps = 0;
  /** Over the ground, in the frame of the course. */
  travel: Vec3 = [0, 0, 0];
  readonly sums = {
    height: 0,
    veer: 0,
    tilt: 0,
    slip: 0,
    planted: 0,
    missteps: 0,
    scrape: 0,
    headTurn: 0,
    headJolt: 0,
    effort: 0,
    assist: 0,
  };
  private readonly run: Performance;
  private readonly head: number;
  private pads: Float64Array;
  private headState: { position: Vec3; velocity?: Vec3; rotation: Quaternion };

  constructor(run: Performance) {
    const { puppet } = run;
    this.run = run;
    this.head = puppet.body.neck.at(-1) ?? 0;
    this.pads = puppet.arrays.geom_xpos.slice();
    this.headState = { position: puppet.pivotOf(this.head), rotation: puppet.rotationOf(this.head) };
  }

  add(): void {
    const { puppet, controller, tilt, assisted } = this.run;
    const { sums } = this;
    const { hinges } = puppet.body;
    const { actuator_force: torques } = puppet.arrays;
    this.steps++;
    this.travel = add(
      this.travel,
      rotate(aboutAxis(Y, -controller.headingAt(puppet.time)), scale(puppet.velocity, puppet.step)),
    );
    sums.height += puppet.centre[1];
    sums.veer += square(headingError(puppet, controller));
    sums.tilt += square(tilt);
    sums.assist += square(assisted);
    for (let hinge = 0; hinge < hinges.length; hinge++)
      sums.effort += square(torques[hinge] / hinges[hinge].strength) / hinges.length;
    this.addHead(puppet);
    if (puppet.body.legs.length > 0) this.addFeet(puppet);
  }

  private addHead(puppet: Puppet): void {
    const before = this.headState;
    const [position, rotation] = [puppet.pivotOf(this.head), puppet.rotationOf(this.head)];
    const velocity = scale(subtract(position, before.position), 1 / puppet.step);
    const [x, y, z] = multiply(rotation, undo(before.rotation));
    this.sums.headTurn += square((2 * length([x, y, z])) / puppet.step);
    this.sums.headJolt += square(distance(velocity, before.velocity ?? velocity) / (puppet.step * GRAVITY));
    this.headState = { position, velocity, rotation };
  }

  private addFeet(puppet: Puppet): void {
    const { controller } = this.run;
    const { geom_xpos: now } = puppet.arrays;
    const { legs } = puppet.body;
    const { sums } = this;
    const phase = controller.phaseAt(puppet.time);
    let padsDown = 0;
    for (const [at, leg] of legs.entries()) {
      let lowest = 3 * puppet.pads[footOf(leg)][0];
      for (const pad of puppet.pads[footOf(leg)]) {
        if (now[3 * pad + 1] < now[lowest + 1]) lowest = 3 * pad;
        if (now[3 * pad + 1] <= PAD_RADIUS) padsDown++;
      }
      const height = now[lowest + 1] - PAD_RADIUS;
      if (height < TOUCHING) {
        sums.planted++;
        sums.slip +=
          length([now[lowest] - this.pads[lowest], 0, now[lowest + 2] - this.pads[lowest + 2]]) / puppet.step;
      }
      if (!controller.plan) continue;
      const { planted, progress } = stepAt(controller.plan.footfalls[at], phase);
      const wrong = planted ? (height - 0.002) / 0.015 : 1 - height / (0.04 * sin(Math.PI * progress) + 1e-4);
      sums.missteps += Math.min(1, Math.max(0, wrong)) / legs.length;
    }
    if (puppet.contacts > padsDown) sums.scrape++;
    this.pads.set(now);
  }
}

export interface TrialOptions {
  /** In the body's units of time. Default: a few cycles, or long enough to show that a pose holds. */
  duration?: number;
  /** Seeds a shove after the first cycle. Without it there is none. */
  nudge?: number;
  /** Hears of every step. */
  watch?: (run: Performance) => void;
}

function defaultDuration({ controller: { period, plan, speed }, puppet }: Performance): number {
  if (!plan) return 6;
  if (plan.hold !== undefined) return plan.hold * period + 1;
  if (speed === 0) return period / 2;
  // With few feet on the ground, as on two legs or at a gallop, an error can grow for many steps before it shows.
  const feetDown = sum(plan.footfalls.map(({ duty }) => duty));
  if (puppet.body.legs.length > 0 && feetDown < 1.4) return 11 * period;
  return period * (period > 1.5 ? 3 : 4);
}

export function runTrial(puppet: Puppet, exercise: Exercise, genes: Genes, options: TrialOptions = {}): Measures {
  const run = new Performance(puppet, exercise, genes);
  const { period, plan } = run.controller;
  const { course, body, action } = exercise;
  const steps = Math.max(1, Math.round((options.duration ?? defaultDuration(run)) / puppet.step));
  // The first cycle is left to settle, if the run can spare it, so that whole cycles are measured.
  const settling = course.speed > 0 && steps * puppet.step > 2.5 * period ? Math.round(period / puppet.step) : 0;
  const start = puppet.centre;
  let tally = new Tally(run);
  let along = 0;
  options.watch?.(run);
  while (puppet.steps < steps && run.fellAt === undefined) {
    if (puppet.steps === settling) {
      along = tally.travel[2];
      tally = new Tally(run);
      if (options.nudge !== undefined) {
        const random = new Random(options.nudge);
        const size = NUDGE * (course.speed > 0 ? 1 : 0.3);
        puppet.nudge(rotate(aboutAxis(Y, 2 * Math.PI * random.uniform()), [size, 0, 0]));
      }
    }
    run.advance();
    if (puppet.sound) tally.add();
    options.watch?.(run);
  }

  const { sums, travel } = tally;
  const count = Math.max(1, tally.steps);
  const rms = (total: number): number => Math.sqrt(total / count);
  const pace = Math.max(course.speed, 0.5);
  const [x, , z] = puppet.sound ? subtract(puppet.centre, start) : [0, 0, 0];
  const seconds = count * puppet.step;
  return {
    distance: (along + travel[2]) * body.metres,
    displacement: length([x, 0, z]) * body.metres,
    elevation: (sums.height / count) * body.metres,
    upright: run.fellAt === undefined ? 1 : (puppet.steps - 1) / steps,
    speedError: action === 'sit' ? 0 : Math.abs(travel[2] / seconds - course.speed) / (course.speed || pace),
    veer: rms(sums.veer) + Math.abs(travel[0]) / seconds / pace,
    tilt: rms(sums.tilt),
    slip: sums.slip / Math.max(1, sums.planted) / pace,
    missteps: sums.missteps / count,
    scrape: action === 'sit' ? 0 : sums.scrape / count,
    headShake: 0.4 * rms(sums.headTurn) + rms(sums.headJolt),
    effort: rms(sums.effort),
    overreach: plan?.overreach ?? 0,
    assist: rms(sums.assist),
  };
}
