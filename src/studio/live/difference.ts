// How far a learned run is from the exact one, at the same frame.
import type { Readings } from '../../core/probe.ts';
import { Separation } from '../../worlds/particles/periodic.ts';
import type { RunFacts } from './types.ts';

export interface Difference {
  /** The root mean square of the difference, as a share of that of the exact velocities. */
  velocity: number;
  /** For particles, the root mean square of their distances from their exact places. */
  distance?: number;
  /** For a liquid, the share of its cells that are dry in the other run. */
  misplaced?: number;
}

export function differenceOf(exact: Readings, learned: Readings, cell?: RunFacts['cell']): Difference {
  const [count, others] = [exact.energy.length, learned.energy.length];
  const pair = new Float64Array(6);
  const separation = new Separation(pair, cell);
  let [shared, gaps, errors, speeds] = [0, 0, 0, 0];
  for (let place = 0, other = 0; place < count && other < others; ) {
    const order = (exact.ids?.[place] ?? place) - (learned.ids?.[other] ?? other);
    if (order === 0) {
      for (let axis = 0; axis < 3; axis++) {
        errors += (learned.velocity[3 * other + axis] - exact.velocity[3 * place + axis]) ** 2;
        speeds += exact.velocity[3 * place + axis] ** 2;
        pair[axis] = exact.positions[3 * place + axis];
        pair[3 + axis] = learned.positions[3 * other + axis];
      }
      gaps += separation.between(0, 1) ** 2;
      shared++;
    }
    if (order <= 0) place++;
    if (order >= 0) other++;
  }
  const velocity = errors > 0 ? Math.sqrt(errors / (speeds || errors)) : 0;
  if (!exact.ids) return { velocity, distance: Math.sqrt(gaps / count) };
  return { velocity, misplaced: count + others > 0 ? 1 - (2 * shared) / (count + others) : 0 };
}
