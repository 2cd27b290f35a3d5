import { interrupted } from '../../core/errors.ts';
import { times } from '../../core/numbers.ts';
import { openPool, type Pool } from '../../jobs/pool.ts';
import type { SweepSetup } from '../../jobs/sweeps.ts';
import type { Simulator } from '../../search/mcmc/draw.ts';
import type { Hunt } from '../../search/mcmc/hunt.ts';
import { runSweep, type Sweep, type Swept } from '../../search/mcmc/sweep.ts';
import type { Host } from '../host.ts';
import { pausesOf } from '../progress.ts';

/** Many searches end sooner than a worker can start, so none is started before this. */
const ALONE_MS = 150;
/** Sweeps shorter than this share a message. */
const WORTH_A_MESSAGE_MS = 3;

export interface CrewOptions {
  /** The simulator of an ending, on the calling thread. */
  simulatorOf(ending: number): Simulator;
  /** How a worker makes the same. Without it, the calling thread does all the work. */
  setup?: SweepSetup;
  threads: number;
  signal?: AbortSignal;
}

export class Crew {
  private readonly host: Host;
  private readonly options: CrewOptions;
  private pool?: Pool<Sweep[], Swept[]>;
  private workersReady = false;
  private readonly listen: () => Promise<void>;
  private readonly alone = { sweeps: 0, milliseconds: 0 };

  constructor(host: Host, options: CrewOptions) {
    this.host = host;
    this.options = options;
    this.listen = pausesOf(host);
  }

  get threads(): number {
    return this.options.threads;
  }

  /** Runs one round. Rejects as 'interrupted' once the signal is aborted. */
  async advance(hunt: Hunt): Promise<void> {
    hunt.tell(await this.run(hunt.ask()));
  }

  async close(): Promise<void> {
    await this.pool?.close();
  }

  private async run(sweeps: Sweep[]): Promise<Swept[]> {
    const { pool, alone, options } = this;
    if (pool && this.workersReady) {
      const wanted = Math.ceil((WORTH_A_MESSAGE_MS * alone.sweeps) / alone.milliseconds);
      const size = Math.min(wanted, Math.ceil(sweeps.length / options.threads));
      const groups = times(Math.ceil(sweeps.length / size), (group) => sweeps.slice(group * size, (group + 1) * size));
      return (await pool.map(groups, options.signal)).flat();
    }
    const results: Swept[] = [];
    for (const sweep of sweeps) results.push(await this.runHere(sweep));
    return results;
  }

  private async runHere(sweep: Sweep): Promise<Swept> {
    await this.listen();
    if (this.options.signal?.aborted) throw interrupted();
    const started = performance.now();
    const result = runSweep(this.options.simulatorOf(sweep.ending), sweep);
    this.alone.sweeps++;
    this.alone.milliseconds += performance.now() - started;
    if (this.alone.milliseconds >= ALONE_MS) this.startWorkers();
    return result;
  }

  /** The calling thread works on until one answers. If none can be set up, it does all the work. */
  private startWorkers(): void {
    const { setup, threads } = this.options;
    if (this.pool || !setup || threads < 2) return;
    this.pool = openPool('sweeps', setup, { threads, startWorker: this.host.startWorker, pause: this.host.pause });
    this.pool.map(times(threads, () => [])).then(
      () => {
        this.workersReady = true;
      },
      () => {},
    );
  }
}
