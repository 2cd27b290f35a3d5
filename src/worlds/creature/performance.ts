import { aboutAxis, undo } from '../../core/rotation.ts';
import { add, cross, length, multiply, rotate, scale, subtract, type Vec3, Y } from '../../core/vector.ts';
import { WEIGHT } from './body/body.ts';
import type { Controller } from './control/controller.ts';
import { controllerOf, type Exercise } from './exercise.ts';
import type { Genes } from './genes.ts';
import type { Puppet } from './puppet.ts';

/** A body has fallen when its trunk leans this many radians from its plan, or has lost this share of its height. */
const FALL = { tilt: 0.65, leglessTilt: 1.2, sag: 0.4 };
/** The assist's torque for each radian of lean, in body weights times leg lengths, and its damping time. */
const ASSIST = { stiffness: 3, damping: 0.08 };

/** One run of a genome on a body, a step at a time. */
export class Performance {
  readonly puppet: Puppet;
  readonly controller: Controller;
  /** How far the trunk leans from where it should be, in about radians. */
  tilt = 0;
  /** The outside torque of the last step, in body weights times leg lengths. */
  assisted = 0;
  /** When it first fell. */
  fellAt?: number;
  private readonly assist: number;
  private leanAxis: Vec3 = [0, 0, 0];

  constructor(puppet: Puppet, exercise: Exercise, genes: Genes) {
    this.puppet = puppet;
    this.controller = controllerOf(exercise, genes);
    this.assist = exercise.assist;
    this.controller.begin(puppet);
  }

  advance(): void {
    const { puppet, controller } = this;
    controller.act(puppet);
    if (this.assist > 0) this.steady();
    puppet.advance();

    const intent = controller.intentAt(puppet.time);
    const intended = multiply(aboutAxis(Y, controller.headingAt(puppet.time)), intent.rotation);
    const up = rotate(multiply(puppet.rotationOf(0), undo(intended)), Y);
    this.leanAxis = cross(Y, up);
    this.tilt = length(subtract(up, Y));
    const { legs, build } = puppet.body;
    const sagged = legs.length > 0 && build !== 'sprawled legs' && puppet.centre[1] < (1 - FALL.sag) * intent.height;
    const toppled = !(this.tilt < (legs.length > 0 ? FALL.tilt : FALL.leglessTilt));
    if (!puppet.sound || sagged || toppled) this.fellAt ??= puppet.time;
  }

  private steady(): void {
    const [x, , z] = this.puppet.spin();
    const wanted = scale(add(this.leanAxis, scale([x, 0, z], ASSIST.damping)), -ASSIST.stiffness);
    this.assisted = Math.min(this.assist, length(wanted));
    this.puppet.assist(scale(wanted, (WEIGHT * this.assisted) / (length(wanted) || 1)));
  }
}
