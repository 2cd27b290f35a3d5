import { interrupted } from '../../core/errors.ts';
import { Batch } from '../batch.ts';
import { errorOf } from '../messages.ts';
import type { Pool } from '../pool.ts';
import type { JobReply } from './protocol.ts';

/** Inputs quicker than this share a job, so that the trip to a worker is a small part of its time. */
const WORTH_A_JOB_MS = 50;

/** Neighbouring inputs of one `map`, on their way through the queue. */
export interface Parcel {
  inputs: unknown[];
  /** Whether its `map` is still under way. */
  isWanted(): boolean;
  deliver(reply: JobReply): void;
}

export interface Dispatcher {
  /** Hears that inputs wait, or are no longer wanted. */
  dispatch(): void;
  release(pool: QueuePool): Promise<void>;
  readonly failure?: Error;
}

export class QueuePool implements Pool<unknown, unknown> {
  readonly key: string;
  /** An encoded `Setup`. It is kept to be stored again if Redis loses it. */
  readonly setup: Buffer;
  private readonly dispatcher: Dispatcher;
  private readonly batches = new Set<Batch>();
  private millisecondsPerInput = Infinity;
  private closed = false;

  constructor(dispatcher: Dispatcher, key: string, setup: Buffer) {
    this.dispatcher = dispatcher;
    this.key = key;
    this.setup = setup;
  }

  async map(inputs: readonly unknown[], signal?: AbortSignal): Promise<unknown[]> {
    if (this.closed || signal?.aborted) throw interrupted();
    if (this.dispatcher.failure) throw this.dispatcher.failure;
    const batch = new Batch(inputs);
    const cancel = (): void => batch.cancel(interrupted());
    signal?.addEventListener('abort', cancel);
    this.batches.add(batch);
    this.dispatcher.dispatch();
    try {
      return await batch.result;
    } finally {
      signal?.removeEventListener('abort', cancel);
      this.batches.delete(batch);
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    this.cancel(interrupted());
    await this.dispatcher.release(this);
  }

  cancel(error: Error): void {
    for (const batch of this.batches) batch.cancel(error);
  }

  /** The next job's worth of inputs, if any wait. A `map` is never cut into fewer jobs than there are threads. */
  take(threads: number): Parcel | undefined {
    const batch = this.oldestWaiting();
    if (!batch) return undefined;
    const worthwhile = Math.max(1, Math.round(WORTH_A_JOB_MS / this.millisecondsPerInput));
    const length = Math.min(worthwhile, Math.ceil(batch.inputs.length / threads), batch.backlog);
    const indices = Array.from({ length }, () => batch.take());
    return {
      inputs: indices.map((index) => batch.inputs[index]),
      isWanted: () => this.batches.has(batch),
      deliver: (reply) => {
        if ('fault' in reply) return batch.fail(indices[0], errorOf(reply.fault));
        this.millisecondsPerInput = reply.milliseconds / length;
        for (const [at, index] of indices.entries()) batch.succeed(index, reply.outputs[at]);
      },
    };
  }

  private oldestWaiting(): Batch | undefined {
    for (const batch of this.batches) if (batch.backlog > 0) return batch;
    return undefined;
  }
}
