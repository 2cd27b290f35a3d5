// Keeps a body with legs on its feet, with its muscles alone. A swinging foot aims at the ground however the trunk
// leans, and lands further along the way the body is falling: a gain of 1 is the capture point of Pratt and others
// (2006). A planted leg holds the trunk upright and at its height, as in SIMBICON (Yin, Loken and van de Panne 2007).
import { clamp, ease } from '../../../core/numbers.ts';
import { add, cross, mix, type Quaternion, rotate, scale, subtract, type Vec3 } from '../../../core/vector.ts';
import { GRAVITY } from '../body/body.ts';
import { FOOT_FREEDOMS, footOf } from '../body/reach.ts';
import type { Genes } from '../genes.ts';
import { type Plan, type PlanKey, stepAt } from '../plan/plan.ts';
import type { Puppet } from '../puppet.ts';

/** How the body differs from its plan, in the frame of its course. */
interface Deviation {
  /** A rotation vector. */
  lean: Vec3;
  velocity: Vec3;
  height: number;
  /** From the world's frame to the course's. */
  toCourse: Quaternion;
}

/** The furthest that a foot is moved from its plan, and the most that one step turns the body back on course. */
const FURTHEST = 0.4;
const SHARPEST = 0.3;
const MOST_TRIM = 0.12;

export class Balance {
  private readonly plan: Plan;
  private readonly genes: Genes;
  /** For each foot, against the plan: where it was when it landed, and where it was last held on the ground. */
  private readonly feet: { landed?: Vec3; held: Vec3 }[];

  /** A lasting shift of every foot. It grows while the body is too fast or too slow, and so makes up for what the plan misjudged. */
  private trim: Vec3 = [0, 0, 0];

  constructor(plan: Plan, genes: Genes) {
    this.plan = plan;
    this.genes = genes;
    this.feet = plan.footfalls.map(() => ({ held: [0, 0, 0] }));
  }

  /** Adds to the targets of the legs' muscles. The plan is `share` of the way from one key to the next. */
  correct(puppet: Puppet, phase: number, [key, next]: PlanKey[], share: number, deviation: Deviation): void {
    const { stepAhead, stepAside, giveAhead, giveAside, righting, trimRate = 0 } = this.genes;
    const { ctrl } = puppet.arrays;
    const centre = mix(key.centre, next.centre, share);
    const [pitch, yaw, roll] = deviation.lean;
    const lean: Vec3 = [pitch, clamp(yaw, -SHARPEST, SHARPEST), roll];
    const [aside, , ahead] = scale(deviation.velocity, Math.sqrt(centre[1] / GRAVITY));
    const capture: Vec3 = [stepAside * aside, 0, stepAhead * ahead];
    this.trim = [0, 0, clamp(this.trim[2] + trimRate * ahead * puppet.step, -MOST_TRIM, MOST_TRIM)];

    for (const [at, leg] of puppet.body.legs.entries()) {
      const foot = this.feet[at];
      const footfall = this.plan.footfalls[at];
      const { planted, progress } = stepAt(footfall, phase);
      const planned = add(subtract(mix(key.feet[at].end, next.feet[at].end, share), centre), this.trim);
      let offset: Vec3;
      if (planted) {
        // A leg that gives lets the body swing over its foot. One that does not pushes the body back to the plan.
        const end = leg.hasAnkle ? puppet.pivotOf(footOf(leg)) : puppet.pointOf(footOf(leg), leg.toe);
        const actual = subtract(rotate(deviation.toCourse, subtract(end, puppet.centre)), planned);
        foot.landed ??= puppet.steps > 0 ? actual : [0, 0, 0];
        const [x, , z] = scale(foot.landed, footfall.duty < 1 ? 1 - progress : 0);
        foot.held = offset = [x + giveAside * (actual[0] - x), 0, z + giveAhead * (actual[2] - z)];
      } else {
        foot.landed = undefined;
        offset = mix(foot.held, capture, ease(progress / 0.6));
      }
      const free = footfall.duty >= 1 ? 0 : planted ? 1 - ease(progress / 0.25) : ease(progress / 0.25);
      const push =
        footfall.duty >= 1 ? righting : planted ? righting * ease(progress / 0.25) * ease((1 - progress) / 0.15) : 0;
      const turn: Vec3 = [(push - free) * lean[0], -free * lean[1], (push - free) * lean[2]];
      const swept = add(cross(turn, planned), this.trim);
      const move = [
        clamp(offset[0], -FURTHEST, FURTHEST) + swept[0],
        swept[1] - free * clamp(deviation.height, -0.1, 0.03),
        clamp(offset[2], -FURTHEST, FURTHEST) + swept[2],
        ...turn,
      ];
      for (let freedom = 0; freedom < FOOT_FREEDOMS; freedom++) {
        const [a, b] = [key.feet[at].response[freedom], next.feet[at].response[freedom]];
        for (let joint = 0; joint < a.length; joint++)
          ctrl[leg.hinges[joint].hinge] += move[freedom] * (a[joint] + share * (b[joint] - a[joint]));
      }
    }
  }
}
