import { type Board, Detail, QUEUE_STRIDE, SPINS, Word } from './board.ts';

/** What a helper thread is given when it starts. */
interface Briefing extends Board {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  names: string[];
  thread: number;
  threads: number;
}

// Text, not a file, so that threads work under any bundler with no set-up. The job is read only after a task has been
// claimed, since only then is it sure to stay on the board. `grow(0)` shows this thread memory that the leader added.
const SERVE = `({ module, memory, names, words, details, thread, threads }, ready) => {
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  const kernels = names.map((name) => exports[name]);
  let pages = 0;
  const perform = (task) => {
    if (pages !== details[${Detail.pages}]) pages = memory.grow(0);
    const share = (index) => Math.floor((details[${Detail.count}] * index) / details[${Detail.tasks}]);
    const values = [share(task), share(task + 1)];
    for (let n = 0; n < details[${Detail.argumentCount}]; n++) values.push(details[${Detail.arguments} + n]);
    kernels[details[${Detail.kernel}]](...values);
  };
  ready();
  for (;;) {
    const job = Atomics.load(words, ${Word.job});
    if (Atomics.load(words, ${Word.stop})) return;
    for (let turn = 0; turn < threads; ) {
      const at = ${Word.queues} + ${QUEUE_STRIDE} * ((thread + turn) % threads);
      const queue = Atomics.load(words, at);
      if ((queue & 0xffff) >= queue >>> 16) turn++;
      else if (Atomics.compareExchange(words, at, queue, queue + 1) === queue) {
        try { perform(queue & 0xffff); } catch { Atomics.store(words, ${Word.crashed}, 1); }
        if (Atomics.sub(words, ${Word.unfinished}, 1) === 1) Atomics.notify(words, ${Word.unfinished});
      }
    }
    for (let spin = 0; spin < ${SPINS} && Atomics.load(words, ${Word.job}) === job; spin++);
    Atomics.wait(words, ${Word.job}, job);
  }
}`;

const nodeThreads = (): typeof import('node:worker_threads') | undefined =>
  globalThis.process?.getBuiltinModule?.('node:worker_threads');

/** A page's own thread may not sleep, and a page without cross-origin isolation has no shared memory. */
export function canStartHelpers(): boolean {
  if (nodeThreads()) return true;
  return globalThis.crossOriginIsolated === true && typeof Worker === 'function' && typeof document === 'undefined';
}

/** Starts a thread that serves the board until it says stop. If the thread cannot start, the others do its share. */
export async function startHelper(briefing: Briefing): Promise<void> {
  const node = nodeThreads();
  if (node) {
    const source = `(${SERVE})(require('node:worker_threads').workerData, () => {})`;
    new node.Worker(source, { eval: true, workerData: briefing, execArgv: [] }).on('error', () => {}).unref();
    return;
  }
  // A browser starts a worker only while its parent is idle, so here we must wait for it.
  const source = `onmessage = ({ data }) => { (${SERVE})(data, () => postMessage(0)); close(); }`;
  const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  await new Promise((settle) => {
    const worker = new Worker(url);
    worker.onmessage = worker.onerror = settle;
    worker.postMessage(briefing);
  });
  URL.revokeObjectURL(url);
}
