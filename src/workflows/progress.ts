import type { Host } from './host.ts';
import type { Progress } from './types.ts';

/** Before this, the pace says more about start-up than about the job. */
const SETTLING_SECONDS = 0.5;
/** The longest that a job works before signals and messages are heard. */
const PAUSE_EVERY_MS = 25;

/** For a report. `started` is a reading of `performance.now()`. */
export const secondsSince = (started: number): number => Math.round(performance.now() - started) / 1000;

/** Gives a function to await between steps of work. Now and then it lets the event loop turn. */
export function pausesOf(host: Host): () => Promise<void> {
  let pausedAt = -Infinity;
  return async () => {
    if (performance.now() - pausedAt < PAUSE_EVERY_MS) return;
    await host.pause();
    pausedAt = performance.now();
  };
}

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
