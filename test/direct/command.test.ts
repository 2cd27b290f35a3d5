import { expect, test, vi } from 'vitest';
import { TETRAHEDRON, workspace } from '../cli/run.ts';
import { clipNames } from '../support/glb.ts';
import { CUT_SHOT, FREE_SHOT, HOPELESS_SHOT } from './scenes.ts';

const outputsNamed = (stem) => ['glb', 'csv', 'impacts.csv'].map((extension) => `${stem}.${extension}`);
/** For a search of a few simulations, which would cost less than starting its workers. */
const ALONE = ['--threads', '1'];
const flagsFor = (names) => names.flatMap((name) => ['-o', name]);

test.each(['three-pockets', 'dice'])('%s is solved, and its solved scene bakes to the same bytes', async (scene) => {
  const space = workspace();
  const directed = await space.report('direct', scene, ...flagsFor([...outputsNamed('a'), 'solved.json']));
  expect(directed).toMatchObject({ met: true, missed: [], warnings: [] });
  const baked = await space.report('bake', 'solved.json', ...flagsFor(outputsNamed('b')));
  expect(baked).toMatchObject({ met: true, frames: directed.frames, goals: directed.goals, warnings: [] });
  for (const [index, name] of outputsNamed('a').entries())
    expect(space.read(name).equals(space.read(outputsNamed('b')[index])), name).toBe(true);
});

test('a long search gives the same result on one thread and on two', async () => {
  const space = workspace();
  space.write('shot.json', FREE_SHOT);
  const run = async (threads) => {
    const names = ['glb', 'json', 'trace.csv'].map((extension) => `on-${threads}.${extension}`);
    const flags = ['--each', '--takes', '3', '--threads', threads, ...flagsFor(names)];
    const { seconds: _seconds, outputs: _outputs, ...report } = await space.report('direct', 'shot.json', ...flags);
    return { report, files: names.map((name) => space.read(name).toString('base64')) };
  };
  const [one, two] = [await run('1'), await run('2')];
  expect(two.report).toEqual(one.report);
  expect(two.files.map((file, index) => file === one.files[index])).toEqual([true, true, true]);
});

test('when the budget runs out it exits with 3, writes the closest take and names the goal', async () => {
  const space = workspace();
  space.write('shot.json', HOPELESS_SHOT);
  const { status, stdout, stderr } = await space.run('direct', 'shot.json', '--simulations', '500', '--json', ...ALONE);
  expect([status, space.list()]).toEqual([3, ['shot.glb', 'shot.json', 'small.json']]);
  expect(stderr).toMatch(/shot\.json: after 500 simulations.*pocket 2.*Raise --simulations.*Wrote shot\.glb/s);
  expect(JSON.parse(stdout)).toMatchObject({ met: false, simulations: 500, error: { code: 'goal-not-met' } });
  expect((await space.run('direct', 'shot.json', '--seconds', '0.2', '--no-output')).status).toBe(3);
});

test('Ctrl-C keeps the closest take', async () => {
  const space = workspace();
  space.write('shot.json', HOPELESS_SHOT);
  const { child, ended } = space.start('direct', 'shot.json', '--seconds', '600', '-o', 'a.glb', '-o', 'a.json');
  let searching = false;
  child.stderr.on('data', (text) => {
    searching ||= text.includes('directing');
  });
  await vi.waitUntil(() => searching, { timeout: 60_000 });
  child.kill('SIGINT');
  const { status, stderr } = await ended;
  expect([status, space.list()]).toEqual([130, ['a.glb', 'a.json', 'shot.json', 'small.json']]);
  expect(stderr).toContain('Wrote a.glb, a.json.');
  expect(clipNames(space.read('a.glb'))).toEqual(['take']);
});

test('a solved scene in another folder still finds its meshes', async () => {
  const space = workspace();
  space.write('rock.obj', TETRAHEDRON);
  space.write('rock.json', {
    version: 1,
    kind: 'rigid',
    duration: 4,
    bodies: [{ name: 'rock', mesh: { file: 'rock.obj', scale: 0.05 }, position: [0, 0.2, 0] }],
    vary: { velocity: 0.2 },
    goals: [{ body: 'rock', hits: 'floor' }],
  });
  await space.report('direct', 'rock.json', '-o', 'out/deep/rock.json', '-o', 'a.glb', ...ALONE);
  await space.report('bake', 'out/deep/rock.json', '-o', 'b.glb');
  expect(space.read('a.glb').equals(space.read('b.glb'))).toBe(true);
});

test("a solved example finds the example's own mesh", async () => {
  const space = workspace();
  await space.run(
    'direct',
    'bowling',
    '--simulations',
    '1',
    '--set',
    'duration=0.1',
    ...flagsFor(['a.json', 'a.glb']),
    ...ALONE,
  );
  await space.report('bake', 'a.json', '-o', 'b.glb');
  expect(space.read('a.glb').equals(space.read('b.glb'))).toBe(true);
});

test.each([
  [['small.json'], 'small.json: kind: is "liquid", which has no goals'],
  [['shot.json', '--set', 'goals=[]'], 'shot.json: goals: there are none'],
  [['shot.json', '--set', 'goals=[{"maxCollisions":1}]', '--each'], 'nothing to go through'],
  [['shot.json', '--set', 'search={"coldest":2,"hottest":1}'], 'hottest: 1 is below'],
  [['shot.json', '-o', 'shot.json'], 'shot.json: is an input'],
  [['shot.json', '-o', 'a.json', '-o', 'a.ply'], 'a.ply: '],
  [['shot.json', '-o', 'small.json/a.svg'], 'is a file, not a folder'],
  [['shot.json', '--takes', '0'], 'whole number from 1'],
  [['shot.json', '--seconds', 'soon'], 'number of seconds'],
])('direct %j exits with 2', async (args, message) => {
  const space = workspace();
  space.write('shot.json', CUT_SHOT);
  const { status, stderr } = await space.run('direct', ...args);
  expect(stderr).toContain(message);
  expect([status, space.list()]).toEqual([2, ['shot.json', 'small.json']]);
});
