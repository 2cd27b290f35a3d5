import { describe, expect, test } from 'vitest';
import { workspace } from '../cli/run.ts';
import { printed } from './redis-server.ts';
import { lacksRedis, lastingKeys, redisServer, startWorker } from './support.ts';

const sets = (...fields: string[]): string[] => fields.flatMap((field) => ['--set', field]);
/** A giant's trials last long enough to be disturbed, and the 30 real seconds of its proof are few steps. */
const GIANT = sets('search.population=6', 'body.metersPerUnit=1000');
const EVOLVE = ['evolve', 'inchworm', '--generations', '3', ...GIANT, '--no-record'];
const outputs = (...names: string[]): string[] => names.flatMap((name) => ['-o', name]);

/** Runs a command in a folder of its own, and gives how it ended with all that it left there. */
function begin(...args: string[]) {
  const space = workspace();
  const { child, ended } = space.start(...args);
  const result = ended.then((outcome) => ({
    ...outcome,
    files: Object.fromEntries(space.list().map((name) => [name, space.read(name).toString('base64')])),
  }));
  return { child, result, space };
}

describe.skipIf(lacksRedis)('a queued run gives the bytes of a local one', () => {
  test('for direct and train, sharing one worker, and every key then expires', async () => {
    const redis = await redisServer();
    const worker = await startWorker(redis.url, 2);
    const commands = [
      ['direct', 'three-pockets', '--takes', '3', ...outputs('shot.json', 'shot.trace.csv')],
      ['direct', 'plinko', '--each', '--simulations', '4', ...outputs('bins.json')],
      [
        ...['train', 'pressure-network', ...outputs('net.model.json')],
        ...sets('data={"scenes":3,"heldOut":1,"problemsPerScene":2,"duration":0.1,"resolution":[8,10]}'),
        ...sets('training={"epochs":2,"steps":1,"rollouts":1}'),
      ],
    ];
    await Promise.all(
      commands.map(async (command) => {
        const [local, queued] = await Promise.all([
          begin(...command, '--threads', '1').result,
          begin(...command, '--queue', redis.url).result,
        ]);
        expect(local.files).toHaveProperty([command[command.indexOf('-o') + 1]]);
        expect(queued, queued.stderr).toMatchObject({ status: local.status, files: local.files });
      }),
    );
    const { status, stderr } = await worker.stop();
    expect(status).toBe(0);
    expect(stderr.match(/Running (searches|liquid scenes)/g)).toHaveLength(4);
    expect(await lastingKeys(redis)).toEqual([]);
  });

  test('and a search whose last worker leaves keeps its closest take', async () => {
    const { url } = await redisServer();
    const worker = await startWorker(url);
    const endless = ['--takes', '100000', '--seconds', '1000'];
    const { child, result } = begin('direct', 'three-pockets', ...endless, '--queue', url, '--queue-wait', '1');
    await printed(child, 'directing');
    expect((await worker.stop()).evaluations).toBeGreaterThan(0);
    expect(await result).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/Gave up after 1 s. Wrote three-pockets.glb/),
    });
  });

  test('for evolve, through a killed worker, an emptied Redis, and Ctrl-C with a resume', async () => {
    const command = [...EVOLVE, ...outputs('worm.glb', 'worm.json'), '--checkpoint', 'search.json'];
    const local = begin(...command, '--threads', '1').result;
    const redis = await redisServer();
    const doomed = await startWorker(redis.url);
    const hasJob = printed(doomed.child, 'Running trials');
    const queued = begin(...command, '--queue', redis.url);
    const firstGeneration = printed(queued.child, 'generation 1 of');
    await hasJob;
    doomed.child.kill('SIGKILL');
    const heir = await startWorker(redis.url);
    await firstGeneration;

    const missed = printed(queued.child, 'has stopped answering');
    await redis.kill();
    await missed;
    queued.child.kill('SIGINT');
    expect(await queued.result).toMatchObject({ status: 130, files: { 'worm.glb': expect.any(String) } });

    await redis.start();
    const busy = printed(heir.child, 'Running trials');
    const resumed = queued.space.start(...command, '--queue', redis.url, '--resume');
    await busy;
    await redis.kill();
    await redis.start();
    const { status, stderr } = await resumed.ended;
    expect(stderr).not.toContain('generation 0 of');
    expect(status, stderr).toBe((await local).status);
    for (const name of ['worm.glb', 'worm.json', 'search.json'])
      expect(queued.space.read(name).toString('base64'), name).toBe((await local).files[name]);
    expect((await heir.stop()).stderr).toContain('Redis is back.');
  });
});
