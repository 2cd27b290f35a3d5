import { AnimationMixer, LoopOnce, Quaternion, Texture, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, test } from 'vitest';
import { bake, createWorld, direct } from '../../src/index.node.ts';
import { refusal } from '../formats/support.ts';
import { complaintsAbout } from '../support/glb.ts';
import { ball, drawn, near, QUIET, rack, rehearse, sceneOf, solved } from './support.ts';

const BREAK = {
  balls: [ball(0, -7, 0, 30, { name: 'cue' }), ...rack(3)],
  bumpers: [{ position: [-5, -3], radius: 1 }],
  restitution: 0.9,
  drag: 0.3,
  duration: 6,
  vary: { normalDegrees: 3, directionDegrees: 3 },
};

const open = (fields) => createWorld(sceneOf(fields), QUIET);
const tracksOf = ({ files }) =>
  new TextDecoder()
    .decode(files.get('a.csv'))
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.split(',').map(Number));

test('a ball rolls without slipping: its lowest point stands still', async () => {
  const world = await open({ balls: [ball(0, 0, 0.3, 0.4, { radius: 0.5 })], fps: 1000, drag: 0.1 });
  for (let frame = 0; frame < 1234; frame++) world.step();
  const [before] = world.pose();
  world.step();
  const [after] = world.pose();
  const lowest = new Vector3(0, -0.5, 0).applyQuaternion(new Quaternion(...before.rotation).invert());
  const moved = lowest.applyQuaternion(new Quaternion(...after.rotation)).add(new Vector3(...after.translation));
  expect(moved.toArray()).toEqual(near(expect, [before.translation[0], 0, before.translation[2]], 6));
  expect(after.translation[2]).toBeLessThan(before.translation[2] - 1e-4);
});

test('the GLB follows the balls between its frames, however few those are', async () => {
  const fields = { ...BREAK, drag: 0, pockets: [], duration: 4 };
  const { files } = await bake(sceneOf({ ...fields, fps: 1 }), { ...QUIET, outputs: ['a.glb'] });
  expect(await complaintsAbout(files.get('a.glb'))).toEqual([]);
  const loader = new GLTFLoader().register(() => ({ name: 'no-images', loadTexture: async () => new Texture() }));
  const { scene, animations } = await loader.parseAsync(files.get('a.glb').slice().buffer, '');
  const mixer = new AnimationMixer(scene);
  expect(scene.children.map(({ name }) => name)).toEqual([
    'cue',
    ...[1, 2, 3, 4, 5, 6].map((k) => `ball-${k}`),
    'table',
  ]);
  mixer.clipAction(animations[0]).setLoop(LoopOnce, 1).play();
  const world = await open({ ...fields, fps: 17 });
  while (world.time < 3.9) {
    world.step();
    mixer.setTime(world.time);
    for (const { name, translation, rotation } of world.pose()) {
      const node = scene.getObjectByName(name);
      expect(node.position.toArray()).toEqual(near(expect, translation, 3));
      expect(node.quaternion.angleTo(new Quaternion(...rotation))).toBeLessThan(0.01);
    }
  }
});

test.each([0.5, 5, 80])(
  'a ball that drops at speed %d leaves the tracks, and comes to lie in its pocket',
  async (speed) => {
    const fields = { balls: [ball(8 - speed / 10, 0.5, speed), ball(0, 5)], duration: 4, fps: 50 };
    const result = await bake(sceneOf(fields), { ...QUIET, outputs: ['a.csv'] });
    const [{ time }] = result.report.events;
    const rows = tracksOf(result);
    expect(rows.filter((row) => row[2] === 0)).toHaveLength(Math.ceil(time * 50));
    expect(rows.at(-1)).toEqual([200, 4, 1, 0, 1, -5, 0, 0, 0]);

    const world = await open(fields);
    const path = Array.from({ length: 200 }, () => {
      world.step();
      return world.pose()[0].translation;
    });
    for (const [k, [x, y, z]] of path.entries()) {
      expect(y).toBeLessThanOrEqual(path[k - 1]?.[1] ?? 1);
      if (y < 0) expect(Math.hypot(x - 10, z)).toBeLessThan(1.05);
    }
    expect(path.at(-1)).toEqual(path.at(-30));
    expect(path.at(-1)[1]).toBeLessThan(-1);
  },
);

test('impacts say what met, where and how hard', async () => {
  const world = await open({ balls: [ball(0, -4, 0, 2, { mass: 3 }), ball(0, 0, 0, 0, { mass: 3 })], fps: 0.125 });
  world.step();
  const impacts = world.capture(new Set()).impacts;
  expect(impacts).toEqual([
    { time: 1, body: 'ball-0', other: 'ball-1', position: [0, 1, 1], speed: 2, impulse: 6 },
    { time: 5.5, body: 'ball-1', other: 'rim', position: near(expect, [0, 1, -10]), speed: 2, impulse: 12 },
  ]);
});

test('a world steps past its end as a longer take would', async () => {
  const [short, long] = await Promise.all([1, 9].map((duration) => open({ ...BREAK, duration })));
  for (const world of [short, long]) while (world.time < 8) world.step();
  expect(short.pose()).toEqual(long.pose());
  short.dispose();
  expect(() => short.step()).toThrow('disposed');
});

test('another revision plays the stored motion, with a warning, and goes on from its end', async () => {
  const fields = { ...BREAK, goals: [{ ball: 0, hits: 1 }] };
  const choices = drawn(3);
  const motion = JSON.parse(JSON.stringify((await rehearse(fields)).rehearsal.record(choices, 0)));
  const scenes = [solved(fields, choices.chosen), solved(fields, {}, motion, 999)];
  const [ours, stored] = await Promise.all(
    scenes.map((scene) => bake(sceneOf(scene), { ...QUIET, outputs: ['a.csv'] })),
  );
  expect(ours.report.warnings).toEqual([]);
  expect(stored.report.warnings).toEqual([expect.stringContaining('the stored motion is played')]);
  expect(stored.report).toMatchObject({ met: true, frames: ours.report.frames, steps: ours.report.steps });
  expect(stored.report.events.map(({ degrees }) => degrees)).toEqual(ours.report.events.map(({ degrees }) => degrees));
  expect(tracksOf(stored)).toEqual(tracksOf(ours).map((row) => near(expect, row)));

  const worlds = await Promise.all(scenes.map(open));
  for (const world of worlds) while (world.time < 9) world.step();
  expect([...worlds[1].points().positions]).toEqual(near(expect, [...worlds[0].points().positions], 6));

  const fewer = { ...scenes[1], balls: BREAK.balls.slice(0, 3) };
  expect(await refusal(() => open(fewer))).toContain('solution.takes[0].motion: does not fit this table');
});

test('a stored take that misses its goals brings a warning, and a plain bake does not', async () => {
  const fields = { ...BREAK, goals: [{ maxCollisions: 1 }] };
  const warningsOf = async (scene) => (await bake(sceneOf(scene), { ...QUIET, outputs: [] })).report.warnings;
  expect(await warningsOf(fields)).toEqual([]);
  expect(await warningsOf(solved(fields, {}))).toEqual([expect.stringContaining('misses a goal: at most 1 collision')]);
});

test.each(['three-pockets', 'pool-break'])('%s is solved, and its solved scene bakes the same tracks', async (name) => {
  const found = await direct(name, { ...QUIET, outputs: ['a.json', 'a.csv'], simulations: 100_000 });
  expect(found.report.met).toBe(true);
  const again = await bake(JSON.parse(new TextDecoder().decode(found.files.get('a.json'))), {
    ...QUIET,
    outputs: ['a.csv'],
  });
  expect(Buffer.compare(again.files.get('a.csv'), found.files.get('a.csv'))).toBe(0);
});

test.each([0, 0.2])('with a linger of %d s, the last ball lies in its pocket at the last frame', async (linger) => {
  const world = await open({ balls: [ball(5, 0.5, 1)], goals: [{ ball: 0, pocket: 0 }], linger });
  while (world.frame < world.stage.frames - 1) world.step();
  expect(world.pose()[0].translation[1]).toBeLessThan(-1);
});
