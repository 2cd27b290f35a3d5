// The board is the shared memory on which the leading thread posts one job at a time.
//
// A job is cut into tasks, and each thread has a queue of neighbouring ones, so that it meets the same data job after
// job. A thread whose queue is empty takes from the others. The leader waits for tasks, never for threads, so a helper
// that starts late or loses its core holds nobody up.

/** Indices of 32-bit words. Words that different threads write are a cache line apart. */
export const Word = {
  /** Counts the jobs posted. Helpers sleep on it. */
  job: 0,
  stop: 1,
  /** Tasks not yet finished. The leader sleeps on it. */
  unfinished: 16,
  crashed: 17,
  /** One word a thread, `QUEUE_STRIDE` apart: the end of its tasks in the high half, and the next in the low half. */
  queues: 32,
} as const;

export const QUEUE_STRIDE = 16;

/** Indices in the array of doubles that describes the job. */
export const Detail = { kernel: 0, count: 1, tasks: 2, pages: 3, argumentCount: 4, arguments: 5 } as const;

/** How often a thread looks before it sleeps: some tenths of a millisecond, longer than most gaps between jobs. */
export const SPINS = 30_000;

export interface Board {
  words: Int32Array;
  details: Float64Array;
}

export function createBoard(threads: number): Board {
  return {
    words: new Int32Array(new SharedArrayBuffer(4 * (Word.queues + QUEUE_STRIDE * threads))),
    details: new Float64Array(new SharedArrayBuffer(8 * 32)),
  };
}

/** Takes the next task from a thread's queue, or returns −1. */
export function claim(words: Int32Array, thread: number): number {
  const at = Word.queues + QUEUE_STRIDE * thread;
  for (;;) {
    const queue = Atomics.load(words, at);
    if ((queue & 0xffff) >= queue >>> 16) return -1;
    if (Atomics.compareExchange(words, at, queue, queue + 1) === queue) return queue & 0xffff;
  }
}
