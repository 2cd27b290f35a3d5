import { interrupted } from '../core/errors.ts';
import type { JobQueue } from '../jobs/queue/types.ts';
import type { Host } from './host.ts';
import { pausesOf, trackProgress } from './progress.ts';
import type { BakeOptions } from './types.ts';

/** What a training or a study may ask of its surroundings. */
export interface JobContext {
  host: Host;
  /** The most threads to use. It must not change the result. */
  threads: number;
  /** For `openPool`, if the data is to be made on other machines. */
  queue?: JobQueue;
  /** For `Pool.map`, which then rejects as 'interrupted'. */
  signal?: AbortSignal;
  /**
   * Reports progress, lets the event loop turn, and rejects as 'interrupted' after a Ctrl-C. Await it a few times a
   * second. `unit` is what is counted, in the singular.
   */
  tick(phase: string, done: number, total: number, unit: string): Promise<void>;
  warn(message: string): void;
}

export function openJobContext(
  host: Host,
  threads: number,
  { signal, onProgress }: Pick<BakeOptions, 'signal' | 'onProgress'>,
  warn: JobContext['warn'],
): JobContext {
  // A phase keeps its clock while another runs inside it, and starts it again when its count does.
  const phases = new Map<string, { done: number; report: ReturnType<typeof trackProgress> }>();
  const listen = pausesOf(host);
  const tick: JobContext['tick'] = async (phase, done, total, unit) => {
    const earlier = phases.get(phase);
    const report = earlier && earlier.done <= done ? earlier.report : trackProgress(phase, onProgress, unit);
    phases.set(phase, { done, report });
    report(done, total);
    await listen();
    if (signal?.aborted) throw interrupted();
  };
  return { host, threads, signal, tick, warn };
}
