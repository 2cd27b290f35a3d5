import { GambolError, interrupted } from '../../core/errors.ts';
import { errorOf } from '../../jobs/messages.ts';
import type { Answer, Call, Order } from './messages.ts';
import type { SERVICES } from './services.ts';

export type ServiceName = keyof typeof SERVICES;
type Service<Name extends ServiceName> = Awaited<ReturnType<(typeof SERVICES)[Name]>>;

type Parts<Method> = Method extends (input: infer Input, call: Call<infer Event>) => infer Output
  ? { input: Input; event: Event; output: Awaited<Output> }
  : never;

interface Pending {
  resolve(output: unknown): void;
  reject(error: unknown): void;
  onEvent?(event: unknown): void;
}

/** One service in a worker, so that the page never waits for it. The worker starts at the first call. */
export class Engine<Name extends ServiceName> {
  private readonly service: Name;
  private readonly pending = new Map<number, Pending>();
  private worker?: Worker;
  private calls = 0;
  private isDisposed = false;

  constructor(service: Name) {
    this.service = service;
  }

  /** `signal` asks the function to wind down, and it still answers. */
  call<Method extends keyof Service<Name> & string>(
    method: Method,
    input: Parts<Service<Name>[Method]>['input'],
    { signal, onEvent }: { signal?: AbortSignal; onEvent?(event: Parts<Service<Name>[Method]>['event']): void } = {},
  ): Promise<Parts<Service<Name>[Method]>['output']> {
    if (this.isDisposed) return Promise.reject(interrupted());
    this.worker ??= this.start();
    const { worker } = this;
    const id = this.calls++;
    const send = (order: Order): void => worker.postMessage(order);
    return new Promise((resolve, reject) => {
      this.pending.set(id, { resolve, reject, onEvent } as Pending);
      send({ id, service: this.service, method, input });
      if (signal?.aborted) send({ id, abort: true });
      signal?.addEventListener('abort', () => send({ id, abort: true }), { once: true });
    });
  }

  /** Ends the worker at once, with its state. Calls under way reject as 'interrupted', and the next starts afresh. */
  reset(error = interrupted()): void {
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.pending.values()) reject(error);
    this.pending.clear();
  }

  /** As `reset`, but for good: work that is still under way on the page cannot start another worker. */
  dispose(): void {
    this.isDisposed = true;
    this.reset();
  }

  private start(): Worker {
    const worker = new Worker(new URL('./engine.js', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      const call = this.pending.get(data.id);
      if ('event' in data) return call?.onEvent?.(data.event);
      this.pending.delete(data.id);
      if ('fault' in data) call?.reject(errorOf(data.fault));
      else call?.resolve(data.output);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      const cause = event.message || 'it could not be loaded';
      this.reset(
        new GambolError('failed', `The simulation stopped: ${cause}. Try a smaller scene, or reload the page.`),
      );
    };
    return worker;
  }
}
