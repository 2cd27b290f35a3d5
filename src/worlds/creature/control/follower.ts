// Follows a plan. Each muscle pulls towards its planned angle, and is told beforehand the speed, the acceleration and
// the load that are coming, so that it need not fall behind to find them out.
import { clamp, fraction, square } from '../../../core/numbers.ts';
import { aboutAxis, blend, toRotationVector, undo } from '../../../core/rotation.ts';
import { add, mix, multiply, type Quaternion, rotate, scale, subtract, type Vec3, Y } from '../../../core/vector.ts';
import { type Body, LEGLESS_LENGTH } from '../body/body.ts';
import { mixPostures } from '../body/posture.ts';
import type { Genes } from '../genes.ts';
import { ARMATURE, DAMPING } from '../model.ts';
import { cyclic } from '../plan/dynamics.ts';
import type { Plan } from '../plan/plan.ts';
import type { Puppet } from '../puppet.ts';
import { Balance } from './balance.ts';
import type { Controller } from './controller.ts';
import { headingError } from './heading.ts';

export class Follower implements Controller {
  readonly plan: Plan;
  readonly period: number;
  readonly speed: number;
  readonly turnRate: number;
  private readonly genes: Genes;
  private readonly balance: Balance;
  /** For each key: the target of each muscle, and the velocity of the centre of mass. */
  private readonly targets: number[][];
  private readonly velocities: Vec3[];
  /** For a body with no legs: the sum over time of its heading's error, which a lasting bend then cancels. */
  private drift = 0;

  constructor({ hinges }: Body, plan: Plan, genes: Genes) {
    const { keys } = plan;
    const step = plan.period / keys.length;
    this.plan = plan;
    this.period = plan.period;
    this.speed = plan.speed;
    this.turnRate = plan.turnRate;
    this.genes = genes;
    this.balance = new Balance(plan, genes);
    this.targets = keys.map(({ posture, torques }, key) => {
      const [before, after] = [cyclic(keys, key - 1).posture.angles, cyclic(keys, key + 1).posture.angles];
      return posture.angles.map(
        (angle, hinge) =>
          angle +
          torques[hinge] / hinges[hinge].stiffness +
          (DAMPING * (after[hinge] - before[hinge])) / (2 * step) +
          (ARMATURE * (after[hinge] - 2 * angle + before[hinge])) / square(step),
      );
    });
    this.velocities = keys.map(({ centre: [x, , z] }, key) => {
      const own = scale(subtract(cyclic(keys, key + 1).centre, cyclic(keys, key - 1).centre), 0.5 / step);
      return add(own, [plan.turnRate * z, 0, plan.speed - plan.turnRate * x]);
    });
  }

  phaseAt(time: number): number {
    return Math.min(this.plan.start + time / this.period, this.plan.hold ?? Infinity);
  }

  headingAt(time: number): number {
    return this.turnRate * time;
  }

  intentAt(time: number): { rotation: Quaternion; height: number } {
    const [key, next, share] = this.between(this.phaseAt(time));
    const [a, b] = [this.plan.keys[key], this.plan.keys[next]];
    return {
      rotation: blend(a.posture.rotation, b.posture.rotation, share),
      height: mix(a.centre, b.centre, share)[1],
    };
  }

  begin(puppet: Puppet): void {
    const { keys, start, period, speed, turnRate } = this.plan;
    const [before, now, after] = [-1, 0, 1].map((offset) => {
      const [key, next, share] = this.between(start + offset / keys.length);
      return mixPostures(keys[key].posture, keys[next].posture, share);
    });
    const rate = keys.length / (2 * period);
    const rates = {
      velocity: add(scale(subtract(after.position, before.position), rate), [0, 0, speed]),
      spin: add(scale(toRotationVector(multiply(after.rotation, undo(before.rotation))), rate), [0, turnRate, 0]),
      angles: after.angles.map((angle, hinge) => (angle - before.angles[hinge]) * rate),
    };
    puppet.begin(now, rates, this.velocities[this.between(start)[0]]);
  }

  act(puppet: Puppet): void {
    const { time } = puppet;
    const phase = this.phaseAt(time);
    const [key, next, share] = this.between(phase);
    const { ctrl } = puppet.arrays;
    const [a, b] = [this.targets[key], this.targets[next]];
    for (let hinge = 0; hinge < a.length; hinge++) ctrl[hinge] = a[hinge] + share * (b[hinge] - a[hinge]);
    if (puppet.body.legs.length === 0) {
      this.wriggle(puppet, key);
      return;
    }

    const intent = this.intentAt(time);
    const toCourse = aboutAxis(Y, -this.headingAt(time));
    this.balance.correct(puppet, phase, [this.plan.keys[key], this.plan.keys[next]], share, {
      lean: toRotationVector(multiply(multiply(toCourse, puppet.rotationOf(0)), undo(intent.rotation))),
      velocity: subtract(rotate(toCourse, puppet.velocity), mix(this.velocities[key], this.velocities[next], share)),
      height: puppet.centre[1] - intent.height,
      toCourse,
    });
  }

  /** A body with no legs steers by bending along its length, and an inchworm holds on with each end in turn. */
  private wriggle(puppet: Puppet, key: number): void {
    const { steering = 0, grip } = this.plan.keys[key];
    const { links, spine } = puppet.body;
    const { ctrl, geom_friction: friction } = puppet.arrays;
    const error = headingError(puppet, this);
    this.drift = clamp(this.drift + error * puppet.step, -2, 2);
    // To follow a curve, a body must bend by as much as the course does along its length.
    const curve = this.turnRate === 0 ? 0 : (this.turnRate * LEGLESS_LENGTH) / this.speed;
    const bend = steering * clamp(this.genes.steer * (error + 0.3 * this.drift) - curve, -3, 3);
    for (const link of spine) ctrl[links[link].hinges[0]] += bend / spine.length;
    if (!grip) return;
    for (const [link, pads] of puppet.pads.entries())
      for (const pad of pads) friction[3 * pad] = link === 0 ? grip[0] : link === links.length - 1 ? grip[1] : 0.05;
  }

  private between(phase: number): [key: number, next: number, share: number] {
    const { length } = this.plan.keys;
    const place = fraction(phase) * length;
    const key = Math.floor(place);
    return [key % length, (key + 1) % length, place - key];
  }
}
