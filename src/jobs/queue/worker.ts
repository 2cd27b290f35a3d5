// A worker's end of the queue. Its own thread only talks to Redis, so that a long evaluation never costs a job its lock.
import type { Job, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { GambolError, isInterrupt } from '../../core/errors.ts';
import { faultOf, type StartWorker } from '../messages.ts';
import type { QueueAddress } from './address.ts';
import {
  BEAT_MS,
  decode,
  describeRelease,
  encode,
  type JobData,
  type JobReply,
  KEY_LIFE_MS,
  PREFIX,
  queueName,
  type Release,
} from './protocol.ts';
import { briefly, connect, explain, isRefusal, loadPeers, together } from './redis.ts';
import { Roster } from './roster.ts';
import { Setups } from './setups.ts';

/** A dead worker's jobs pass to the others once their locks have run out. BullMQ's default would stall a run for 30 s. */
const LOCK_MS = 4000;
/** Redis drops a connection that sends more than 512 MiB at once. */
const MOST_REPLY_BYTES = 500e6;

export interface WorkerSettings {
  address: QueueAddress;
  threads: number;
  startWorker: StartWorker;
  say(message: string): void;
}

class QueueWorker {
  /** What it has answered so far. */
  readonly done = { jobs: 0, evaluations: 0 };
  readonly roster: Roster;
  private readonly settings: WorkerSettings;
  private readonly redis: Redis;
  private readonly setups: Setups;
  private readonly worker: Worker<JobData>;
  private readonly timer = setInterval(() => void this.beat(), BEAT_MS);
  private refused = new Set<string>();
  private lastRefusal?: string;
  private online = true;
  private beating = false;

  constructor(settings: WorkerSettings, release: Release, redis: Redis) {
    this.settings = settings;
    this.redis = redis;
    this.roster = new Roster(redis, 'workers', release, settings.threads);
    this.setups = new Setups(redis, settings);
    this.worker = new (loadPeers().Worker)<JobData>(queueName(release), (job) => this.process(job), {
      connection: redis,
      prefix: PREFIX,
      skipVersionCheck: true,
      // A job that is fetched ahead would wait here while another machine stood idle.
      concurrency: settings.threads,
      lockDuration: LOCK_MS,
      stalledInterval: BEAT_MS,
      runRetryDelay: BEAT_MS,
      removeOnComplete: { count: 0 },
      removeOnFail: { count: 0 },
    });
    this.worker.on('error', (error) => this.complain(error));
    redis.on('ready', () => void this.beat());
  }

  /** Takes no more jobs, and answers those that it has, unless Redis is gone. */
  async stop(): Promise<void> {
    const { redis, worker } = this;
    if (redis.status !== 'ready') await worker.close(true);
    else await Promise.race([worker.close(), new Promise((resolve) => redis.once('close', resolve))]);
    clearInterval(this.timer);
    await briefly(redis, () => this.roster.leave());
    redis.disconnect();
    await this.setups.close();
  }

  /** A job that is dropped without a reply is sent again by its command, if that is still there. */
  private async process({ id = '', data }: Job<JobData>): Promise<void> {
    if (!data?.setup) return;
    let reply: Buffer;
    try {
      const pool = await this.setups.poolFor(data.setup);
      if (!pool) return;
      const started = performance.now();
      const outputs = await pool.map(decode<unknown[]>(Buffer.from(data.inputs, 'base64')));
      reply = encode({ job: id, outputs, milliseconds: performance.now() - started } satisfies JobReply);
      if (reply.length > MOST_REPLY_BYTES)
        throw new GambolError('failed', 'one result is over 500 MB, which Redis cannot carry. Run it without a queue.');
      this.done.jobs++;
      this.done.evaluations += outputs.length;
    } catch (error) {
      if (isInterrupt(error)) return;
      reply = encode({ job: id, fault: faultOf(error) } satisfies JobReply);
    }
    // Redis keeps a connection's order, so the reply is there before the job is gone, and the next job need not wait.
    together(this.redis.pipeline().rpush(data.replies, reply).pexpire(data.replies, KEY_LIFE_MS)).catch((error) =>
      this.complain(error),
    );
  }

  private async beat(): Promise<void> {
    const { address, say } = this.settings;
    const online = this.redis.status === 'ready';
    if (online !== this.online)
      say(online ? 'Redis is back.' : `Redis at ${address.name} has stopped answering. Waiting for it to come back.`);
    this.online = online;
    if (this.beating || !online) return;
    this.beating = true;
    await Promise.all([this.roster.attend(), this.setups.sweep()]).catch((error) => this.complain(error));
    this.beating = false;
    const { me, strangers } = this.roster;
    for (const stranger of strangers.filter(({ id }) => !this.refused.has(id)))
      say(
        `Refused the work of ${stranger.name}, which runs another version: ${describeRelease(stranger)}, and this is ` +
          `${describeRelease(me)}. Install the same version on every machine.`,
      );
    this.refused = new Set(strangers.map(({ id }) => id));
  }

  /** Lost locks and connections mend themselves, and are not worth a line. */
  private complain(error: unknown): void {
    if (!isRefusal(error)) return;
    const { message } = explain(this.settings.address, error as Error);
    if (message !== this.lastRefusal) this.settings.say(message);
    this.lastRefusal = message;
  }
}

/** Throws a `GambolError` within a few seconds if Redis cannot be used. */
export async function startQueueWorker(settings: WorkerSettings, release: Release): Promise<QueueWorker> {
  const worker = new QueueWorker(settings, release, await connect(settings.address));
  try {
    await worker.roster.attend();
    return worker;
  } catch (error) {
    await worker.stop();
    throw explain(settings.address, error as Error);
  }
}
