import type { Vec3 } from '../../core/vector.ts';
import { degreesOfFreedom } from './start/thermal.ts';
import type { System } from './system.ts';

/** Totals over the particles that are free to move. */
interface Motion {
  mass: number;
  kinetic: number;
  momentum: Vec3;
  /** Of the motion about the centre of mass, as an energy. */
  temperature: number;
}

export function measureMotion({ count, dimensions, velocities, masses, fixed }: System): Motion {
  let free = 0;
  let mass = 0;
  let twiceKinetic = 0;
  let x = 0;
  let y = 0;
  let z = 0;
  for (let particle = 0, at = 0; particle < count; particle++, at += 3) {
    if (fixed[particle]) continue;
    const own = masses[particle];
    const vx = velocities[at];
    const vy = velocities[at + 1];
    const vz = velocities[at + 2];
    free++;
    mass += own;
    twiceKinetic += own * (vx * vx + vy * vy + vz * vz);
    x += own * vx;
    y += own * vy;
    z += own * vz;
  }
  const random = twiceKinetic - (x * x + y * y + z * z) / mass;
  const temperature = free > 1 ? Math.max(0, random) / degreesOfFreedom(free, dimensions) : 0;
  return { mass, kinetic: twiceKinetic / 2, momentum: [x, y, z], temperature };
}

/** About the origin. The spin of the spheres themselves is left out. */
export function angularMomentumOf({ count, positions, velocities, masses }: System): Vec3 {
  const total: Vec3 = [0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    for (let particle = 0, at = 0; particle < count; particle++, at += 3)
      total[axis] +=
        masses[particle] * (positions[at + u] * velocities[at + v] - positions[at + v] * velocities[at + u]);
  }
  return total;
}
