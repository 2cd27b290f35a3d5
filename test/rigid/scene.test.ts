import { describe, expect, test } from 'vitest';
import { blend } from '../../src/core/rotation.ts';
import { distance, mix } from '../../src/core/vector.ts';
import { inspect } from '../../src/index.node.ts';
import { turnBetween } from '../../src/worlds/rigid/physics/state.ts';
import { ball, DICE, play, rigidScene, terrain } from './support.ts';

const die = (name, fields) => ({ name, die: {}, position: [0, 0.008, 0], ...fields });

/** A cube of side 2 whose lowest corner is at (10, 0, 0). */
const CRATE = new TextEncoder().encode(
  `${[0, 1, 2, 3, 4, 5, 6, 7].map((at) => `v ${10 + 2 * (at & 1)} ${at & 2} ${(at & 4) / 2}`).join('\n')}
f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6`,
);

describe('bad input is refused by name', () => {
  const goals = (...list) => ({ bodies: [die('red'), ball(0.1, { position: [1, 1, 0] })], goals: list });
  test.each([
    [
      { bodies: [die('a'), die('b', { position: [0.01, 0.008, 0] })] },
      /bodies\[1\].position: "b" starts 0.006 m inside "a"/,
    ],
    [{ bodies: [die('a', { position: [0, -3, 0], release: 1 })] }, /"a" starts 3.01 m below the floor/],
    [{ bodies: [die('a')], scenery: [{ name: 'wall', box: { size: 1 } }] }, /"a" starts .* inside "wall"/],
    [{ bodies: [die('a'), die('a', { position: [1, 1, 1] })] }, /bodies\[1\].name: "a" is already the name of a body/],
    [{ bodies: [die('floor')] }, /"floor" is already the name of the floor/],
    [{ bodies: [{ name: 'a' }] }, /bodies\[0\]: needs exactly one shape/],
    [{ bodies: [die('a', { die: { sides: 7 } })] }, /sides: must be 4, 6, 8, 10, 12 or 20/],
    [{ bodies: [die('a', { mass: 1, density: 1 })] }, /both "mass" and "density"/],
    [{ bodies: [die('a', { repeat: { count: [2, 1, 1] } })] }, /repeat: needs either "count" and "step"/],
    [{ bodies: [die('a', { repeat: { count: [999, 999, 999], step: [1, 1, 1] } })] }, /repeat.count: makes/],
    [{ bodies: [{ name: 'a', mesh: { file: 'flat.obj' } }] }, /bodies\[0\].mesh: flat.obj is flat/],
    [goals({ body: 'rde', faceUp: 1 }), /goals\[0\].body: no body or group is called "rde". Did you mean "red"/],
    [goals({ body: 'red', faceUp: 7 }), /goals\[0\].faceUp: red cannot show 7. Give a number from 1 to 6/],
    [goals({ body: 'red', faceUp: 1, each: [1, 9] }), /goals\[0\].each\[1\]: red cannot show 9/],
    [goals({ body: 'ball', faceUp: 1 }), /"ball" is not a die/],
    [goals({ body: 'red', endsIn: 'cup' }), /endsIn: no region is called "cup"/],
    [goals({ body: 'red', hits: 'ceiling' }), /hits: nothing is called "ceiling". Give one of floor, red, ball/],
    [goals({ body: 'red', hits: 'red' }), /cannot hit itself/],
    [goals({ faceUp: 1 }), /goals\[0\].body: is missing/],
    [goals({ body: 'red', faceUp: 1, by: 2 }), /goals\[0\].by: does not go with "faceUp"/],
    [goals({ body: 'red', faceUp: 1, standing: true }), /needs exactly one thing to ask for/],
  ])('%#: %j', async (fields, message) => {
    const failure = inspect(rigidScene(fields), { files: { 'flat.obj': terrain(1, () => 1) } });
    await expect(failure).rejects.toMatchObject({ code: 'bad-input', message: expect.stringMatching(message) });
  });
});

describe('shapes', () => {
  test('weigh what their volumes say', async () => {
    const shapes = [
      [{ sphere: { radius: 0.5 } }, Math.PI / 6],
      [{ cylinder: { radius: 0.5, height: 2 } }, Math.PI / 2],
      [{ capsule: { radius: 0.5, length: 2 } }, Math.PI / 2 + Math.PI / 6],
      [{ mesh: { file: 'crate.obj', scale: [0.1, 0.2, 0.3] } }, 0.048],
      [{ parts: [{ box: { size: 1 } }, { box: { size: [1, 2, 1] }, position: [1, 0, 0] }] }, 3],
    ];
    const bodies = shapes.map(([shape], at) => ({ name: `${at}`, ...shape, position: [0, 2, 4 * at], density: 10 }));
    const report = await inspect(rigidScene({ bodies }), { files: { 'crate.obj': CRATE } });
    for (const [at, [, volume]] of shapes.entries()) expect(report.bodies[at].mass).toBeCloseTo(10 * volume, 2);
  });

  test("a mesh turns about its centre of mass, and its node keeps the file's origin", async () => {
    const bodies = [{ name: 'crate', mesh: { file: 'crate.obj' }, position: [0, 5, 0], spin: [0, Math.PI, 0] }];
    const { frames, last } = await play({ duration: 1, gravity: [0, 0, 0], bodies }, { files: { 'crate.obj': CRATE } });
    expect(distance(frames[0].pose[0].translation, [0, 5, 0])).toBeLessThan(1e-9);
    expect(distance(last.pose[0].translation, [22, 5, 2])).toBeLessThan(1e-4);
  });

  test('copies are numbered, staggered and released in turn', async () => {
    const repeat = { count: [3, 2, 1], step: [1, 2, 0], stagger: true, first: 1, delay: 0.5 };
    const { last, stage } = await play({ duration: 0.5, bodies: [ball(0.1, { position: [0, 10, 0], repeat })] });
    expect(stage.props.map(({ name }) => name)).toEqual(['ball-1', 'ball-2', 'ball-3', 'ball-4', 'ball-5']);
    expect(last.pose[0].translation[1]).toBeLessThan(9);
    expect(last.pose.slice(1).map(({ translation }) => translation.join())).toEqual([
      '1,10,0',
      '2,10,0',
      '0.5,12,0',
      '1.5,12,0',
    ]);
  });

  test('a held body is out of play, and one released inside another is warned of', async () => {
    const ghost = ball(0.1, { name: 'ghost', position: [0, 0.15, 0], release: 1.5 });
    const { impacts, warnings } = await play({ bodies: [ball(0.1, { position: [0, 1, 0] }), ghost] });
    expect(impacts[0].other).toBe('floor');
    expect(warnings).toEqual([expect.stringMatching(/overlapped when one was released, at 1.5 s/)]);
  });
});

describe('frames', () => {
  test('keys at 4 fps rebuild every step, under a quarter turn apart, and stop at rest', async () => {
    const scene = { ...DICE, duration: 1.5, timeStep: 0.002 };
    const [coarse, fine] = [await play({ ...scene, fps: 4 }), await play({ ...scene, fps: 500 })];
    for (const { time, poses } of coarse.frames) for (const key of poses) expect(time - key.time).toBeLessThan(0.25);
    for (const [prop, { pose }] of coarse.stage.props.entries()) {
      const keys = [
        { time: 0, ...pose },
        ...coarse.frames.flatMap(({ poses }) => poses.filter((key) => key.prop === prop)),
      ];
      expect(keys.at(-1).time).toBeLessThan(coarse.report.restTime + 0.2);
      for (const { time, pose: all } of fine.frames.slice(1)) {
        const next = keys.findIndex((key) => key.time >= time);
        const [from, to] = next < 0 ? [keys.at(-1), keys.at(-1)] : [keys[next - 1], keys[next]];
        const share = next < 0 ? 0 : (time - from.time) / (to.time - from.time);
        expect(turnBetween(from.rotation, to.rotation)).toBeLessThan(1.5);
        expect(distance(mix(from.position, to.position, share), all[prop].translation)).toBeLessThan(0.02 * 0.016);
        expect(turnBetween(blend(from.rotation, to.rotation, share), all[prop].rotation)).toBeLessThan(0.03);
      }
    }
  });

  test('impacts are in order and counted, and the bounds hold every body', async () => {
    const { impacts, report, stage, frames } = await play(DICE);
    const times = impacts.map(({ time }) => time);
    expect(times).toEqual([...times].sort((a, b) => a - b));
    expect(report.impacts).toBe(impacts.length);
    for (const { translation } of frames.flatMap(({ pose }) => pose))
      expect(translation.every((part, axis) => part > stage.bounds.min[axis] && part < stage.bounds.max[axis])).toBe(
        true,
      );
  });

  test('a take of no length has one frame', async () => {
    const { frames, report } = await play({ ...DICE, duration: 0 });
    expect(frames).toHaveLength(1);
    expect(report).toMatchObject({ met: false, restTime: null, impacts: 0 });
  });
});
