import { interrupted } from '../core/errors.ts';
import { sum } from '../core/numbers.ts';
import type { Task } from '../core/task.ts';
import { Batch } from './batch.ts';
import type { StartWorker } from './messages.ts';
import type { JobQueue } from './queue/types.ts';
import { LocalRunner, WorkerRunner } from './runners.ts';
import { setUp } from './serve.ts';
import { TASKS, type TaskList } from './tasks.ts';

export interface Pool<Input, Output> {
  /**
   * The outputs, in the order of the inputs. Rejects with the error of the setup or of the first input that fails, or
   * as 'interrupted' when the signal is aborted. The pool can be used again after either, and by several calls at once.
   */
  map(inputs: readonly Input[], signal?: AbortSignal): Promise<Output[]>;
  /** Stops the workers. A `map` that is under way is interrupted. */
  close(): Promise<void>;
}

export interface PoolOptions<Tasks extends TaskList = TaskList> {
  /** The most cores to keep busy. With 1, or with no worker that will run, the calling thread does the work. */
  threads: number;
  startWorker?: StartWorker;
  /** Lets the event loop turn between evaluations on the calling thread. The default is a timer, which is slower. */
  pause?: () => Promise<void>;
  /** Uses a worker even for one thread, so that the calling thread stays free. */
  aloof?: boolean;
  /** Has other machines do the work, in place of any thread here. */
  queue?: JobQueue;
  /** In place of `TASKS`. The workers must serve the same list. */
  tasks?: Tasks;
}

type Parts<Load extends TaskList[string]> =
  Awaited<ReturnType<Load>> extends Task<infer Setup, infer Input, infer Output>
    ? { setup: Setup; pool: Pool<Input, Output> }
    : never;

const timerPause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

class ThreadPool implements Pool<unknown, unknown> {
  private readonly batches = new Set<Batch>();
  /** Those that are alive or starting. */
  private readonly workers = new Set<WorkerRunner>();
  private readonly busy = new Set<WorkerRunner | LocalRunner>();
  private readonly local: LocalRunner;
  private readonly newWorker?: () => WorkerRunner;
  private readonly pause: () => Promise<void>;
  /** How many more workers may be started. A lost one is not replaced, since its successor would fare no better. */
  private unstarted: number;
  private closed = false;

  constructor(name: string, setup: unknown, options: PoolOptions) {
    const { threads, startWorker, aloof, pause = timerPause, tasks = TASKS } = options;
    this.local = new LocalRunner(() => setUp(tasks, name, structuredClone(setup)));
    this.newWorker = startWorker && (() => new WorkerRunner(startWorker, name, setup));
    this.unstarted = threads >= 2 || aloof ? Math.floor(threads) : 0;
    this.pause = pause;
  }

  async map(inputs: readonly unknown[], signal?: AbortSignal): Promise<unknown[]> {
    if (this.closed || signal?.aborted) throw interrupted();
    const batch = new Batch(inputs);
    const cancel = (): void => batch.cancel(interrupted());
    signal?.addEventListener('abort', cancel);
    this.batches.add(batch);
    this.dispatch();
    try {
      return await batch.result;
    } finally {
      signal?.removeEventListener('abort', cancel);
      this.batches.delete(batch);
      this.dispatch();
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const batch of this.batches) batch.cancel(interrupted());
    await Promise.all([this.local, ...this.workers].map((runner) => runner.stop()));
  }

  /** The oldest with an input that waits. */
  private nextBatch(): Batch | undefined {
    return [...this.batches].find(({ backlog }) => backlog > 0);
  }

  /** Starts as many workers as there is work for, and sets every idle runner going. */
  private dispatch(): void {
    const unfinished = sum([...this.batches].map((batch) => batch.unfinished));
    for (; this.newWorker && this.unstarted > 0 && this.workers.size < unfinished; this.unstarted--)
      this.workers.add(this.newWorker());
    for (const worker of this.workers) worker.hold(this.batches.size > 0);
    for (const runner of this.workers.size > 0 ? this.workers : [this.local])
      if (this.nextBatch() && !this.busy.has(runner)) void this.employ(runner);
  }

  private async employ(runner: WorkerRunner | LocalRunner): Promise<void> {
    this.busy.add(runner);
    if (runner instanceof LocalRunner) await this.drain(runner, this.pause);
    else if (!((await runner.ready) && (await this.drain(runner)))) {
      await runner.stop();
      this.workers.delete(runner);
    }
    this.busy.delete(runner);
    this.dispatch();
  }

  /** Evaluates inputs until none waits. Gives false if the runner is lost. */
  private async drain(runner: WorkerRunner | LocalRunner, pause?: () => Promise<void>): Promise<boolean> {
    for (;;) {
      await pause?.();
      const batch = this.nextBatch();
      if (!batch) return true;
      const index = batch.take();
      try {
        const outcome = await runner.evaluate(batch.inputs[index]);
        if (!outcome) {
          batch.giveBack(index);
          return false;
        }
        batch.succeed(index, outcome.output);
      } catch (error) {
        batch.fail(index, error);
      }
    }
  }
}

/**
 * Readies a task to be run for many inputs, with the same outputs at any number of threads. Workers start when there
 * is work for them, and keep the process alive only while a `map` is under way.
 *
 * @example
 * const pool = openPool('creature', setup, { threads: host.cores(), startWorker: host.startWorker, pause: host.pause });
 * const trials = await pool.map(inputs, signal).finally(() => pool.close());
 */
export function openPool<
  Tasks extends TaskList = typeof TASKS,
  Name extends keyof Tasks & string = keyof Tasks & string,
>(name: Name, setup: Parts<Tasks[Name]>['setup'], options: PoolOptions<Tasks>): Parts<Tasks[Name]>['pool'] {
  const pool = options.queue?.pool(name, setup) ?? new ThreadPool(name, structuredClone(setup), options);
  return pool as Parts<Tasks[Name]>['pool'];
}
