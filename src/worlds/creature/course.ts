import { aboutAxis } from '../../core/rotation.ts';
import { cos, sin } from '../../core/trigonometry.ts';
import { type Pose, Y } from '../../core/vector.ts';

/** The path that a creature is meant to follow: from the origin along +Z, curving to its left. */
export interface Course {
  speed: number;
  /** In radians for each unit of time. */
  turnRate: number;
}

/** Where the course is at a time, and which way it heads. */
export function alongCourse({ speed, turnRate }: Course, time: number): Pose {
  const angle = turnRate * time;
  if (Math.abs(angle) < 1e-9) return { position: [0, 0, speed * time], rotation: [0, 0, 0, 1] };
  const radius = speed / turnRate;
  return { position: [radius * (1 - cos(angle)), 0, radius * sin(angle)], rotation: aboutAxis(Y, angle) };
}
