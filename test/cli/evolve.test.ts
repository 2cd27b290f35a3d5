import { writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { chainsOf, type Species } from '../support/zoo.ts';
import { glbOf } from '../support/zoo-found.ts';
import { workspace } from './run.ts';

const TINY = ['--set', 'search.population=4', '--set', 'search.runSeconds=0.5'];

/** The proof lasts 30 real seconds, which are few steps for a giant. */
const GIANT = ['--set', 'body.metersPerUnit=1000'];

/** On one thread, unless `args` says otherwise, since each loads a MuJoCo of its own. */
const evolving = (...args: string[]): string[] => ['evolve', '--threads', '1', ...args, ...TINY, ...GIANT];

/** A folder with one of the zoo, which is much quicker to make and to animate than a built-in character. */
async function holding(species: Species, env?: NodeJS.ProcessEnv) {
  const space = workspace(env);
  writeFileSync(space.path(`${species}.glb`), await glbOf(chainsOf(species)));
  return space;
}

test('the bytes are the same on two threads, and on one after Ctrl-C and --resume', async () => {
  const space = await holding('cow');
  const { stdout } = await space.run(...evolving('cow.glb', '--generations', '4', '--threads', '2'));
  expect(stdout).toMatch(/walk: .* m\/s.*after 4 generations.*Wrote cow-walk\.glb/s);

  const onOne = (...args: string[]) => evolving('cow.glb', '-o', 'a.glb', ...args);
  const { child, ended } = space.start(...onOne('--generations', '10000'));
  await vi.waitUntil(() => space.list().includes('a.checkpoint.json'), { timeout: 120_000, interval: 5 });
  child.kill('SIGINT');
  const { status, stderr } = await ended;
  expect(status).toBe(130);
  expect(stderr).toMatch(/Wrote a\.glb\. The search is saved in a\.checkpoint\.json.*--resume/);

  expect((await space.report(...onOne('--generations', '4', '--resume'))).warnings).toEqual([]);
  expect(space.read('a.glb').equals(space.read('cow-walk.glb'))).toBe(true);
  expect(space.list()).toEqual(['a.glb', 'cow-walk.glb', 'cow.glb', 'gambol.db', 'small.json']);
});

test('an action that the body cannot do exits with 3, and the others are written', async () => {
  const space = workspace();
  const alone = await space.run(...evolving('snake', '--action', 'sit'));
  expect([alone.status, space.list()]).toEqual([3, ['small.json']]);
  expect(alone.stderr).toContain('sit: A body with no legs cannot sit.');

  const { status, stdout } = await space.run(...evolving('snake', '--action', 'sit,walk', '--generations=0', '--json'));
  expect([status, space.list()]).toEqual([3, ['small.json', 'snake.glb']]);
  expect(JSON.parse(stdout)).toMatchObject({
    kind: 'creature',
    met: false,
    actions: [{ met: false, clips: [] }, { met: true }],
    error: { code: 'goal-not-met' },
  });
});

test('without a browser the other outputs are written', async () => {
  const space = await holding('cow', { GAMBOL_BROWSER: 'no-such-browser' });
  const { status } = await space.run(...evolving('cow.glb', '--generations=0', '-o', 'a.png', '-o', 'a.glb'));
  expect([status, space.list()]).toEqual([1, ['a.glb', 'cow.glb', 'small.json']]);
});

test.each([
  [['worm.glb', '--speed', 'fast'], 'metres a second'],
  [['small.json'], 'small.json: '],
  [['worm.json', '-o', 'worm.json'], 'worm.json: is an input'],
  [['worm.json', '--checkpoint', 'worm.json'], 'worm.json: is an input'],
  [['worm.glb', '-o', 'small.json/a.glb'], 'is a file, not a folder'],
  [['worm.glb', '--fitness', 'none.json'], 'none.json: there is no file'],
])('evolve %j exits with 2', async (args, message) => {
  const space = await holding('worm');
  space.write('worm.json', { version: 1, kind: 'creature', character: 'worm.glb' });
  const { status, stderr } = await space.run('evolve', ...args);
  expect(stderr).toContain(message);
  expect([status, space.list()]).toEqual([2, ['small.json', 'worm.glb', 'worm.json']]);
});
