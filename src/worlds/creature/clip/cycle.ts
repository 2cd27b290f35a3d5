// Turns a simulated run into one cycle that repeats exactly.
import { best, fraction, mean, square, sum, times } from '../../../core/numbers.ts';
import { aboutAxis, chain, fromRotationVector, toRotationVector, undo } from '../../../core/rotation.ts';
import { sin } from '../../../core/trigonometry.ts';
import {
  add,
  addScaled,
  applyPose,
  byAxis,
  inverseOf,
  length,
  mix,
  multiply,
  type Pose,
  subtract,
  type Vec3,
  Y,
} from '../../../core/vector.ts';
import type { Body } from '../body/body.ts';
import { mixPostures, Placed, type Posture, relaxedPosture } from '../body/posture.ts';
import { headingError } from '../control/heading.ts';
import { alongCourse, type Course } from '../course.ts';
import type { Performance } from '../performance.ts';
import type { Footfall } from '../plan/plan.ts';

/** A motion in the frame that moves along its course. */
export interface Cycle extends Course {
  period: number;
  /** If not, it is played once. */
  loop: boolean;
  /** Evenly spread. A loop leaves out the last, which would repeat the first. */
  postures: Posture[];
  footfalls: Footfall[];
}

interface Sample {
  posture: Posture;
  centre: Vec3;
  heading: number;
}

/** Cycles that are left to settle, and cycles that are then averaged. */
const SETTLING = 3;
const AVERAGED = 8;

const moved = (move: Pose, { position, rotation, angles }: Posture): Posture => ({
  ...chain(move, { position, rotation }),
  angles,
});

function average(postures: Posture[]): Posture {
  return postures.reduce((all, posture, index) => mixPostures(all, posture, 1 / (index + 1)));
}

/** Spreads the difference between the ends of a run of postures over its length, and drops the last. */
function closeLoop(postures: Posture[]): Posture[] {
  const [first, last] = [postures[0], postures[postures.length - 1]];
  const turn = toRotationVector(multiply(first.rotation, undo(last.rotation)));
  return postures.slice(0, -1).map(({ position, rotation, angles }, key) => {
    const share = key / (postures.length - 1);
    return {
      position: addScaled(position, subtract(first.position, last.position), share),
      rotation: multiply(fromRotationVector(addScaled([0, 0, 0], turn, share)), rotation),
      angles: angles.map((angle, hinge) => angle + share * (first.angles[hinge] - last.angles[hinge])),
    };
  });
}

/** Hears every step of a run, and then gives its cycle. */
export class Recorder {
  private readonly samples: Sample[] = [];
  private run?: Performance;

  readonly watch = (run: Performance): void => {
    const { puppet, controller } = run;
    this.run = run;
    if (!puppet.sound) return;
    const heading = controller.headingAt(puppet.time) + headingError(puppet, controller);
    this.samples.push({ posture: puppet.posture(), centre: puppet.centre, heading });
  };

  /** How long a run must be for `cycle` to have all that it wants. */
  static durationFor(period: number): number {
    return (SETTLING + AVERAGED + 1) * period;
  }

  cycle(): Cycle {
    const { controller, puppet } = this.run as Performance;
    const { plan, period } = controller;
    const lasted = (this.samples.length - 1) * puppet.step;
    const keys = plan?.keys.length ?? 48;
    const footfalls = plan?.footfalls ?? [];
    const timeOf = (cycles: number): number => (cycles - (plan?.start ?? 0)) * period;
    const whole = times(SETTLING + AVERAGED, (at) => timeOf(at + 1)).filter((time) => time + period <= lasted);
    if (plan?.hold !== undefined || whole.length === 0) {
      // What is played once, or falls before a cycle is done, is given as it happened.
      const span = Math.max(
        puppet.step,
        Math.min(lasted, plan?.hold === undefined ? period : plan.hold * period + 0.4),
      );
      const postures = times(keys / 2 + 13, (key) => this.at((span * key) / (keys / 2 + 12)).posture);
      const scaled = footfalls.map(({ down, duty }) => ({
        down: (down * period) / span,
        duty: 1 - ((1 - duty) * period) / span,
      }));
      return {
        speed: 0,
        turnRate: 0,
        period: span,
        loop: plan?.hold === undefined,
        postures,
        footfalls: plan?.hold === undefined ? [] : scaled,
      };
    }
    const settled = whole.slice(Math.min(SETTLING - 1, Math.floor(whole.length / 2)));
    // Muscles with frequencies of their own never repeat, so the stretch that comes nearest is taken alone.
    const starts = plan ? settled : [best(settled, (start) => -this.mismatch(start, period))];
    return { ...this.averageOver(puppet.body, starts, period, keys), period, loop: true, footfalls };
  }

  private averageOver(body: Body, starts: number[], period: number, keys: number): Course & { postures: Posture[] } {
    const { controller } = this.run as Performance;
    const runs = starts.map((start) => times(keys + 1, (key) => this.at(start + (period * key) / keys)));
    const turned = mean(runs.map((run) => run[keys].heading - run[0].heading));
    const turnRate = controller.turnRate === 0 ? 0 : body.legs.length > 0 ? controller.turnRate : turned / period;
    const headings = runs.map(
      (run) => mean(run.slice(1).map(({ heading }) => heading)) - (turnRate * period * (keys + 1)) / (2 * keys),
    );
    const half = (turnRate * period) / 2;
    const chords = runs.map((run, at) => {
      const facing: Pose = { position: run[0].centre, rotation: aboutAxis(Y, headings[at] + half) };
      return applyPose(inverseOf(facing), run[keys].centre)[2];
    });
    const speed = controller.speed === 0 ? 0 : ((half === 0 ? 1 : half / sin(half)) * mean(chords)) / period;
    const course = { speed, turnRate };

    const cycles = runs.map((run, at) => {
      const inFrame =
        (anchor: Vec3) =>
        (key: number): Pose => {
          const start: Pose = { position: anchor, rotation: aboutAxis(Y, headings[at]) };
          return inverseOf(chain(start, alongCourse(course, (period * key) / keys)));
        };
      const toFrame = inFrame([run[0].centre[0], 0, run[0].centre[2]]);
      return closeLoop(run.map(({ posture }, key) => moved(toFrame(key), posture)));
    });
    const postures = times(keys, (key) => average(cycles.map((cycle) => cycle[key])));
    // In place, the creature stays where it was modelled.
    const centres = postures.map((posture) => new Placed(body, posture).centreOfMass());
    const home = controller.plan?.keys.map(({ centre }) => centre) ?? [
      new Placed(body, relaxedPosture(body)).centreOfMass(),
    ];
    const meanOf = (points: Vec3[]): Vec3 =>
      byAxis((axis) => (axis === 1 ? 0 : mean(points.map((point) => point[axis]))));
    const offset = subtract(meanOf(home), meanOf(centres));
    for (const posture of postures) posture.position = add(posture.position, offset);
    return { ...course, postures };
  }

  private mismatch(start: number, period: number): number {
    const [a, b] = [this.at(start).posture, this.at(start + period).posture];
    const turn = length(toRotationVector(multiply(a.rotation, undo(b.rotation))));
    return sum(a.angles.map((angle, hinge) => square(angle - b.angles[hinge]))) + 4 * square(turn);
  }

  private at(time: number): Sample {
    const last = this.samples.length - 1;
    const place = Math.min(last, time / (this.run as Performance).puppet.step);
    const [a, b] = [this.samples[Math.floor(place)], this.samples[Math.min(last, Math.floor(place) + 1)]];
    const share = fraction(place);
    return {
      posture: mixPostures(a.posture, b.posture, share),
      centre: mix(a.centre, b.centre, share),
      heading: a.heading + share * (b.heading - a.heading),
    };
  }
}

/** Takes the edge off what a step of the simulation leaves: each key becomes a 1-2-1 mean with its neighbours. */
export function smoothed({ postures, loop }: Cycle): Posture[] {
  const count = postures.length;
  return postures.map((posture, key) =>
    !loop && (key === 0 || key === count - 1)
      ? posture
      : mixPostures(posture, mixPostures(postures[(key + count - 1) % count], postures[(key + 1) % count], 0.5), 0.5),
  );
}
