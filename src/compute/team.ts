import { fromBase64 } from '../core/base64.ts';
import { clamp } from '../core/numbers.ts';
import { type Board, claim, createBoard, Detail, QUEUE_STRIDE, SPINS, Word } from './board.ts';
import { Heap } from './heap.ts';
import { canStartHelpers, startHelper } from './helper.ts';

/** A kernel does items `begin` to `end` of some work. Its result must not depend on how the items are divided. */
type Kernel = (begin: number, end: number, ...values: number[]) => void;

const TASKS_PER_THREAD = 8;

/** Dismisses the helpers of a team that was dropped without `dispose`. */
const abandoned = new FinalizationRegistry(dismiss);

function dismiss({ words }: Board): void {
  Atomics.store(words, Word.stop, 1);
  Atomics.add(words, Word.job, 1);
  Atomics.notify(words, Word.job);
}

/** How many threads are worth starting. With fewer than `itemsEach`, one would wait for the others longer than it works. */
export const threadsFor = (items: number, itemsEach: number, mostThreads: number): number =>
  clamp(Math.floor(items / itemsEach), 1, mostThreads);

/** One WebAssembly module, its memory, and the threads that run its kernels. */
export class Team<Kernels> {
  readonly heap: Heap;
  readonly threads: number;
  /** Each kernel, as a function that does that many items on all threads and returns when they are done. */
  readonly together: Kernels;
  /** The same on the calling thread, for work that is too small to share or must be done in order. */
  readonly alone: Kernels;
  private readonly kernels: Kernel[];
  private readonly board?: Board;

  /** Uses up to `threads` threads, the calling one included. Both binaries are base64. */
  static async start<Kernels>(binaries: { shared: string; unshared: string }, threads: number): Promise<Team<Kernels>> {
    const shared = threads > 1 && canStartHelpers();
    const bytes = fromBase64(shared ? binaries.shared : binaries.unshared);
    const heap = new Heap(shared);
    const { module, instance } = await WebAssembly.instantiate(bytes, { env: { memory: heap.memory } });
    const names = Object.keys(instance.exports).filter((name) => typeof instance.exports[name] === 'function');
    const team = new Team<Kernels>(heap, shared ? threads : 1, names, instance);
    const { board } = team;
    if (board) {
      const briefing = { ...board, module, memory: heap.memory, names, threads };
      abandoned.register(team, board);
      await Promise.all(Array.from({ length: threads - 1 }, (_, n) => startHelper({ ...briefing, thread: n + 1 })));
    }
    return team;
  }

  private constructor(heap: Heap, threads: number, names: string[], instance: WebAssembly.Instance) {
    this.heap = heap;
    this.threads = threads;
    this.board = threads > 1 ? createBoard(threads) : undefined;
    this.kernels = names.map((name) => instance.exports[name] as Kernel);
    const table = (run: (kernel: number, count: number, values: number[]) => void): Kernels =>
      Object.fromEntries(
        names.map((name, kernel) => [name, (count: number, ...values: number[]) => run(kernel, count, values)]),
      ) as Kernels;
    this.alone = table((kernel, count, values) => this.kernels[kernel](0, count, ...values));
    this.together = table((kernel, count, values) => this.share(kernel, count, values));
  }

  dispose(): void {
    if (this.board) dismiss(this.board);
  }

  private share(kernel: number, count: number, values: number[]): void {
    const { board, threads } = this;
    const run = this.kernels[kernel];
    if (!board || count < 2) {
      run(0, count, ...values);
      return;
    }
    const { words } = board;
    const tasks = Math.min(count, threads * TASKS_PER_THREAD);
    this.post(board, kernel, count, tasks, values);

    for (let thread = 0; thread < threads; thread++)
      for (let task = claim(words, thread); task >= 0; task = claim(words, thread)) {
        run(Math.floor((count * task) / tasks), Math.floor((count * (task + 1)) / tasks), ...values);
        Atomics.sub(words, Word.unfinished, 1);
      }
    for (let spin = 0, left = 1; left > 0; spin++) {
      left = Atomics.load(words, Word.unfinished);
      if (left > 0 && spin > SPINS) Atomics.wait(words, Word.unfinished, left);
    }
    if (Atomics.load(words, Word.crashed)) throw new Error('A kernel crashed on a helper thread.');
  }

  private post({ words, details }: Board, kernel: number, count: number, tasks: number, values: number[]): void {
    details[Detail.kernel] = kernel;
    details[Detail.count] = count;
    details[Detail.tasks] = tasks;
    details[Detail.pages] = this.heap.pages;
    details[Detail.argumentCount] = values.length;
    details.set(values, Detail.arguments);
    Atomics.store(words, Word.unfinished, tasks);
    for (let thread = 0; thread < this.threads; thread++) {
      const first = Math.floor((tasks * thread) / this.threads);
      const end = Math.floor((tasks * (thread + 1)) / this.threads);
      Atomics.store(words, Word.queues + QUEUE_STRIDE * thread, (end << 16) | first);
    }
    Atomics.add(words, Word.job, 1);
    Atomics.notify(words, Word.job);
  }
}
