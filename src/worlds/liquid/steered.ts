import { addScaled, length, type Pose, subtract, type Vec3 } from '../../core/vector.ts';
import type { Trajectory } from '../../geometry/obstacles.ts';

interface Leg {
  from: number;
  to: number;
  start: Pose;
  /** In m/s. */
  velocity: Vec3;
}

/** The solver and the surface look back no further than the frame before. */
const LEGS_KEPT = 4;

/** An obstacle that follows its keyframes until it is first steered. From then on it keeps its rotation. */
export class Steered implements Trajectory {
  readonly moves = true;
  private readonly motion: Trajectory;
  private readonly fastest: number;
  private readonly legs: Leg[] = [];
  private takenAt = Infinity;

  /** `fastest` is in m/s. A pointer can jump, and the liquid would need countless steps to follow that. */
  constructor(motion: Trajectory, fastest: number) {
    this.motion = motion;
    this.fastest = fastest;
  }

  /** Goes as far towards a goal as it can between two times, which must not be in the past. */
  steer(goal: Vec3, from: number, to: number): void {
    const start = this.poseAt(from);
    const way = subtract(goal, start.position);
    const velocity = addScaled([0, 0, 0], way, Math.min(1 / (to - from), this.fastest / length(way)));
    this.takenAt = Math.min(this.takenAt, from);
    if (this.legs.push({ from, to, start, velocity }) > LEGS_KEPT) this.legs.shift();
  }

  poseAt(time: number): Pose {
    if (time < this.takenAt) return this.motion.poseAt(time);
    const { from, to, start, velocity } = this.legs.findLast((leg) => leg.from <= time) ?? this.legs[0];
    return { ...start, position: addScaled(start.position, velocity, Math.max(0, Math.min(time, to) - from)) };
  }

  topSpeed(from: number, to: number, reach: number): number {
    const own = from < this.takenAt ? this.motion.topSpeed(from, Math.min(to, this.takenAt), reach) : 0;
    return Math.max(own, ...this.legs.map((leg) => (leg.from < to && leg.to > from ? length(leg.velocity) : 0)));
  }

  keysBetween(from: number, to: number): ReturnType<Trajectory['keysBetween']> {
    return to <= this.takenAt ? this.motion.keysBetween(from, to) : [{ time: to, ...this.poseAt(to) }];
  }
}
