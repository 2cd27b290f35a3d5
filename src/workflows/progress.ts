import type { Progress } from './types.ts';

/** Before this, the pace says more about start-up than about the job. */
const SETTLING_SECONDS = 0.5;

/** Starts the clock of one phase. The function that it returns passes counts on, with the time left at the mean pace. */
export function trackProgress(
  phase: string,
  listener?: (progress: Progress) => void,
  unit = 'frame',
): (done: number, total: number) => void {
  let first: { done: number; time: number } | undefined;
  return (done, total) => {
    const time = performance.now() / 1000;
    first ??= { done, time };
    const elapsed = time - first.time;
    const known = done > first.done && elapsed >= SETTLING_SECONDS;
    listener?.({
      phase,
      done,
      total,
      unit,
      secondsLeft: known ? (elapsed * (total - done)) / (done - first.done) : undefined,
    });
  };
}
