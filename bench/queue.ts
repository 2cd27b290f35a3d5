// The worker, Redis and the command share this machine's cores, so all that queueing costs shows as time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import manifest from '../package.json' with { type: 'json' };
import { root } from '../scripts/project.ts';
import { times } from '../src/core/numbers.ts';
import type * as Library from '../src/index.node.ts';
import { nodeHost } from '../src/workflows/node-host.ts';
import { hasRedis, printed, type RedisServer, startRedis } from '../test/queue/redis-server.ts';
import { type Bench, describeTimes, gambol, secondsOf, show } from './measure.ts';

const TARGET = 0.1;
const DATA_ONLY = ['data.scenes=10', 'data.heldOut=2', 'training={"epochs":1,"steps":1,"rollouts":0}'];

const COMMANDS: Record<string, string[]> = {
  'evolve dog, 5 generations': ['evolve', 'dog', '--generations', '5'],
  'direct plinko --each': ['direct', 'plinko', '--each'],
  'train, 12 scenes': ['train', 'pressure-network', ...DATA_ONLY.flatMap((field) => ['--set', field])],
};

function compare(label: string, command: string[], url: string, runs: number): void {
  const pair = () => [[], ['--queue', url]].map((flags) => gambol(...command, '--no-output', ...flags));
  const pairs = times(runs, pair);
  const [local, queued] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
  const cost = secondsOf(queued) / secondsOf(local) - 1;
  show(`${label}, on local threads`, describeTimes(local));
  show(`${label}, queued`, describeTimes(queued));
  show('  cost of queueing', `${(100 * cost).toFixed(1)}%`, { text: `under ${100 * TARGET}%`, met: cost < TARGET });
}

/** Redis's CPU time in milliseconds, and the bytes that it has sent. */
async function usageOf(redis: RedisServer): Promise<number[]> {
  const info = await redis.ask((client) => client.info());
  const field = (name: string): number => Number(RegExp(`^${name}:(.*)`, 'm').exec(info)?.[1]);
  return [1000 * (field('used_cpu_sys') + field('used_cpu_user')), field('total_net_output_bytes')];
}

/** What the coordinator spends between the first evaluations and the last, which leaves out its start and its outputs. */
async function perJob(
  unit: string,
  redis: RedisServer,
  run: (hear: (evaluations: number) => void) => Promise<unknown>,
): Promise<void> {
  const marks: { evaluations: number; cpu: number; at: number }[] = [];
  const before = await usageOf(redis);
  await run((evaluations) => {
    const { user, system } = process.cpuUsage();
    marks.push({ evaluations, cpu: (user + system) / 1000, at: performance.now() });
  });
  const [first, last] = [marks[0], marks[marks.length - 1]];
  const [redisCpu, bytes] = (await usageOf(redis)).map((after, at) => (after - before[at]) / last.evaluations);
  const each = (figure: 'cpu' | 'at'): number =>
    (last[figure] - first[figure]) / (last.evaluations - first.evaluations);
  const work = each('at') * nodeHost.cores();
  show(`A ${unit}: on a worker's thread`, `${work.toFixed(0)} ms, ${(bytes / 1000).toFixed(1)} kB`);
  show('  CPU of the coordinator, and of Redis', `${each('cpu').toFixed(2)} ms, ${redisCpu.toFixed(2)} ms`);
  show('  threads that saturate the coordinator', (work / each('cpu')).toFixed(0));
}

async function saturation(redis: RedisServer): Promise<void> {
  const { evolve, train }: typeof Library = await import(pathToFileURL(join(root, 'dist', 'index.node.js')).href);
  const common = { queue: redis.url, outputs: [] };
  const population = 16;
  await perJob('trial', redis, (hear) =>
    evolve('dog', {
      ...common,
      overrides: { search: { population, generations: 6 } },
      onGeneration: ({ generation }) => hear(generation * population),
    }),
  );
  await perJob('scene', redis, (hear) =>
    train('pressure-network', {
      ...common,
      overrides: DATA_ONLY,
      onProgress: ({ phase, done }) => phase === 'simulating' && hear(done),
    }),
  );
}

export async function queue({ runs }: Bench): Promise<void> {
  if (!hasRedis()) return console.log('  redis-server is not on the PATH.');
  const redis = await startRedis();
  const worker = spawn(process.execPath, [join(root, manifest.bin.gambol), 'worker', '--queue', redis.url]);
  try {
    await printed(worker, 'Serving');
    const pairs = Math.max(1, runs - 1);
    console.log(`  Runs of each command, each way: ${pairs}.`);
    for (const [label, command] of Object.entries(COMMANDS)) compare(label, command, redis.url, pairs);
    await saturation(redis);
  } finally {
    if (worker.kill('SIGKILL')) await once(worker, 'close');
    await redis.kill();
  }
}
