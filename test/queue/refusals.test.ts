import { spawn, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { queueAddress } from '../../src/jobs/queue/address.ts';
import { openCoordinator } from '../../src/jobs/queue/coordinator.ts';
import { startQueueWorker } from '../../src/jobs/queue/worker.ts';
import { nodeHost } from '../../src/workflows/node-host.ts';
import { workspace } from '../cli/run.ts';
import { root } from '../support/needs.ts';
import { printed } from './redis-server.ts';
import { lacksRedis, lastingKeys, redisServer } from './support.ts';

const SECRET = 'hunter2';

/** Installs the built package anew, and gives the path of its command. */
function install(version: string, without?: string): string {
  const space = workspace();
  cpSync(join(root, 'dist'), space.path('dist'), { recursive: true, filter: (path) => !/studio$|types$/.test(path) });
  cpSync(join(root, 'bin'), space.path('bin'), { recursive: true });
  space.write('package.json', { ...manifest, version });
  mkdirSync(space.path('node_modules'));
  for (const name of readdirSync(join(root, 'node_modules')).filter((name) => name !== without))
    symlinkSync(join(root, 'node_modules', name), space.path(join('node_modules', name)));
  return space.path(manifest.bin.gambol);
}

test('an address is named without its password', () => {
  expect(queueAddress(`rediss://me:${SECRET}%2F@[::1]:7000/3`)).toEqual({
    ...{ name: 'rediss://[::1]:7000/3', host: '::1', port: 7000, db: 3, secure: true },
    ...{ username: 'me', password: `${SECRET}/` },
  });
});

test.each([
  `:${SECRET}@farm`,
  `http://:${SECRET}@farm`,
  `redis://:${SECRET}/x@farm`,
  `redis://me:12/${SECRET}@farm`,
  `redis://me:12#${SECRET}@farm`,
  `redis://farm?password=${SECRET}`,
  'redis://',
])('%s is refused, and not repeated', (url) => {
  expect(() => queueAddress(url)).toThrow(/^queue: is not the URL of a Redis server(?!.*hunter2)/);
});

describe.skipIf(lacksRedis)('a queue', () => {
  test("takes none of a user's code", async () => {
    const { direct, evolve, search } = await import(join(root, 'dist', 'index.node.js'));
    const { url: queue } = await redisServer();
    const refusal = (place: string) => ({ code: 'bad-input', place, message: expect.stringContaining('never sent') });
    await expect(evolve('dog', { queue, fitness: () => 1 })).rejects.toMatchObject(refusal('fitness'));
    await expect(direct('dice', { queue, physics: {} })).rejects.toMatchObject(refusal('physics'));
    await expect(search(() => 0, { queue })).rejects.toMatchObject(refusal('simulator'));
  });

  test("has workers that load no module, and that pass on a task's own error", async () => {
    const address = queueAddress((await redisServer()).url);
    const release = { version: '1.0.0', build: 'test' };
    const { startWorker } = nodeHost;
    const worker = await startQueueWorker({ address, threads: 1, startWorker, say: () => {} }, release);
    const queue = await openCoordinator({ address, patience: 30, warn: () => {} }, release);
    try {
      await expect(queue.pool('sweeps', { module: 'mine.js' }).map([[]])).rejects.toThrow('refused the task "sweeps"');
      await expect(queue.pool('errands', { kind: 'none' }).map([{}])).rejects.toMatchObject({ name: 'TypeError' });
    } finally {
      await Promise.all([queue.close(), worker.stop()]);
    }
  });

  test('says plainly why Redis cannot be used, and never prints a password', async () => {
    const redis = await redisServer(SECRET);
    const space = workspace();
    const place = `redis://127.0.0.1:${redis.port}`;
    const outcomes = await Promise.all([
      space.run('worker', '--queue', redis.url.replace(SECRET, `${SECRET}0`)),
      space.run('worker', '--queue', place),
      space.run('bake', 'small.json', `--queue=${redis.url}`),
      workspace({ GAMBOL_QUEUE_PASSWORD: SECRET }).run(
        'direct',
        'three-pockets',
        '--queue',
        place,
        '--queue-wait',
        '1',
      ),
    ]);
    expect(await lastingKeys(redis)).toEqual([]);
    await redis.kill();
    outcomes.push(await space.run('direct', 'three-pockets', '--queue', redis.url));
    expect(outcomes.map(({ status, stderr }) => `${status} ${stderr}`)).toEqual(
      [
        `^1 error: Redis at ${place} refused the user or the password`,
        `^1 error: Redis at ${place} needs a password`,
        "^2 error: unknown option '--queue=",
        `^1 warning: No workers are serving ${place}.*\nerror: .*No workers.* Gave up after 1 s`,
        `^1 error: .*Redis cannot be reached at ${place}: nothing is listening there`,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(JSON.stringify(outcomes)).not.toContain(SECRET);
    expect(space.list()).toEqual(['small.json']);
  });

  test('is refused by a worker of another version, and both ends say so', async () => {
    const { url } = await redisServer();
    const worker = spawn(process.execPath, [install('9.9.9'), 'worker', '--queue', url]);
    onTestFinished(() => void worker.kill('SIGKILL'));
    await printed(worker, 'Serving');
    const refused = printed(worker, RegExp(`Refused .* version: Gambol ${manifest.version} .* this is Gambol 9.9.9`));
    const { status, stderr } = await workspace().run('direct', 'three-pockets', '--queue', url, '--queue-wait', '1');
    expect(stderr).toMatch(RegExp(`error: .* refuse .* version: Gambol 9.9.9 .* this is Gambol ${manifest.version}`));
    expect(status).toBe(1);
    await refused;
  });

  test('names the packages that it needs, if they are missing', async () => {
    const { url } = await redisServer();
    const command = [install(manifest.version, 'bullmq'), 'worker', '--queue', url];
    expect(spawnSync(process.execPath, command, { encoding: 'utf8', env: {}, timeout: 60_000 })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('npm install bullmq@6 ioredis@6'),
    });
  });
});
