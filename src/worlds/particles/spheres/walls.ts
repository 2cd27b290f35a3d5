import { badInput } from '../../../core/errors.ts';
import { brief } from '../../../core/numbers.ts';
import type { System } from '../system.ts';

/** A low and a high wall for each axis. Wall `2 * axis` is the low one. */
export const WALLS = 6;

const AXIS_NAMES = 'xyz';
/** A length may be out by this share of the box, from rounding. */
const ROUNDING = 1e-12;

/** Where each wall stands. Those that are missing are infinitely far away. */
export function wallsOf({ cell, dimensions }: System): Float64Array {
  const walls = Float64Array.from({ length: WALLS }, (_, wall) => (wall & 1 ? Infinity : -Infinity));
  for (let axis = 0; axis < dimensions; axis++) {
    if (!cell?.walled[axis]) continue;
    const ends = [cell.origin[axis], cell.origin[axis] + cell.vectors[axis][axis]];
    walls.set([Math.min(...ends), Math.max(...ends)], 2 * axis);
  }
  return walls;
}

/** Refuses a particle that is too wide for the walls, or whose centre is outside them. A fixed one may be anywhere. */
export function checkInside({ count, dimensions, positions, radii, fixed }: System, walls: Float64Array): void {
  for (let axis = 0; axis < dimensions; axis++) {
    const [low, high] = walls.subarray(2 * axis);
    const slack = ROUNDING * (high - low);
    const name = AXIS_NAMES[axis];
    for (let particle = 0; particle < count; particle++) {
      if (fixed[particle]) continue;
      const at = positions[3 * particle + axis];
      if (2 * radii[particle] > high - low + slack)
        throw badInput(
          `particle ${particle} is ${brief(2 * radii[particle])} across, and the walls are ${brief(high - low)} apart along ${name}. Use a smaller radius or a larger box.`,
          { place: 'particles' },
        );
      if (at < low - slack || at > high + slack)
        throw badInput(
          `particle ${particle} starts at ${name} = ${brief(at)}, outside the walls at ${brief(low)} and ${brief(high)}. Move it inside, or enlarge the box.`,
          { place: 'particles' },
        );
    }
  }
}
