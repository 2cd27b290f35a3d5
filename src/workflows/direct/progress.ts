import { trackProgress } from '../progress.ts';
import type { Progress } from '../types.ts';
import type { Quarry } from './hunts.ts';

/** Counts outcomes if there are several, and otherwise simulations against their budget. */
export function trackHunts(
  endings: number,
  { simulations: total, deadline }: Quarry['settings'],
  listener?: (progress: Progress) => void,
): Quarry['onRound'] {
  if (endings > 1) {
    const progress = trackProgress('directing', listener, 'outcome');
    return (_, ended) => progress(ended, endings);
  }
  // A search may end at any moment, so the only time worth stating is that which the budget has left.
  return ([{ simulations: done }]) =>
    listener?.({
      phase: 'directing',
      done,
      total,
      unit: 'simulation',
      secondsLeft: deadline && Math.max(0, deadline - Date.now()) / 1000,
    });
}
