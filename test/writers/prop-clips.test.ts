import fc from 'fast-check';
import { type AnimationClip, LoopOnce, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { fromRotationVector } from '../../src/core/rotation.ts';
import type { Impact } from '../../src/core/take.ts';
import { addScaled, scale, type Vec3 } from '../../src/core/vector.ts';
import { complaintsAbout, jsonOf } from '../support/glb.ts';
import { at, ballOf, type Motion, takeOf, writeTakes } from './prop-takes.ts';
import { play, stageOf, writeTake } from './support.ts';

const props = ['a', 'b', 'c'].map((name) => ballOf(name, 0.1));
const rolling: Motion = (time) => ({ position: [time, 0.1, 0], rotation: fromRotationVector([0, 0, -10 * time]) });
const falling: Motion = (time) => at([0, 1 - time * time, 0]);
const timesOf = ({ tracks }: AnimationClip, name: string) => [...(tracks.find((t) => t.name === name)?.times ?? [])];

const vector = (most: number) =>
  fc.tuple(
    ...[0, 1, 2].map(() => fc.integer({ min: -100, max: 100 }).map((n) => (most * n) / 100)),
  ) as fc.Arbitrary<Vec3>;

/** Steady or curved flight with a spin, which stops at some time. */
const motion = fc
  .record({
    from: vector(2),
    speed: vector(2),
    pull: fc.constantFrom(0, 1e-5, 1e-3, 5),
    spin: vector(25),
    stops: fc.constantFrom(0, 0.31, 9),
  })
  .map(
    ({ from, speed, pull, spin, stops }): Motion =>
      (now) => {
        const time = Math.min(now, stops);
        const position = addScaled(addScaled(from, speed, time), [0, -pull, 0], time * time);
        return { position, rotation: fromRotationVector(scale(spin, time + 0.1 * pull * time * time)) };
      },
  );

describe('a GLB of props', () => {
  test('gives back every key of every take in three.js, whichever clip played before', async () => {
    const take = fc.record({
      motions: fc.array(fc.option(motion, { nil: undefined, freq: 2 }), { minLength: 3, maxLength: 3 }),
      frames: fc.integer({ min: 1, max: 25 }),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(take, { minLength: 1, maxLength: 4 }), async (plans) => {
        const takes = plans.map(({ motions, frames }, k) =>
          takeOf(props, motions, { name: `take-${k}`, frames, keys: 3 }),
        );
        const glb = await writeTakes('a.glb', takes);
        expect(await complaintsAbout(glb)).toEqual([]);
        const { scene, animations, mixer } = await play(glb);
        expect(animations.map(({ name }) => name)).toEqual(takes.map(({ stage }) => stage.name));
        for (const [k, { stage, frames }] of takes.entries()) {
          const clip = animations[k];
          expect(clip.tracks.map(({ name }) => name)).toEqual(animations[0].tracks.map(({ name }) => name));
          expect(clip.duration).toBeCloseTo((stage.frames - 1) / 30, 6);
          expect(clip.tracks.every(({ times }) => times[0] === 0 && times.at(-1) === clip.duration)).toBe(true);
          const action = mixer.stopAllAction().clipAction(clip).setLoop(LoopOnce, 1).play();
          action.paused = true;
          const starts = stage.props.map(({ pose }, prop) => ({ prop, time: 0, ...pose }));
          let [moved, turned] = [0, 0];
          for (const { prop, time, position, rotation } of [...starts, ...frames.flatMap(({ poses }) => poses)]) {
            action.time = time;
            mixer.update(0);
            const node = scene.children[prop];
            moved = Math.max(moved, node.position.distanceTo(new Vector3(...position)));
            turned = Math.max(
              turned,
              node.quaternion
                .clone()
                .normalize()
                .angleTo(new Quaternion(...rotation)),
            );
          }
          expect(moved).toBeLessThan(2e-6);
          expect(turned).toBeLessThan(1e-5);
        }
      }),
      { seed: 4, numRuns: 40 },
    );
  });

  test('keeps two keys of a straight line or a rest, all of a curve, and turns under a quarter apart', async () => {
    const take = takeOf(props, [rolling, falling], { frames: 121, keys: 4 });
    const [clip] = (await play(await writeTakes('a.glb', [take]))).animations;
    expect(clip.name).toBe('take');
    expect(clip.tracks).toHaveLength(4);
    expect(timesOf(clip, 'a.position')).toEqual([0, 4]);
    expect(timesOf(clip, 'b.quaternion')).toEqual([0, 4]);
    expect(timesOf(clip, 'b.position')).toHaveLength(481);
    const turns = timesOf(clip, 'a.quaternion').map((time, key, times) => 10 * (time - (times[key - 1] ?? 0)));
    expect(Math.max(...turns)).toBeLessThan(Math.PI / 2);
    expect(turns.length).toBeLessThan(30);
  });

  test('keys a prop that only starts elsewhere, and holds one still until its first key', async () => {
    const shifted = takeOf([props[0], { ...props[1], pose: at([0, 0, 0.5]) }, props[2]], [], { name: 'shifted' });
    const late = takeOf(props, [], { name: 'late' });
    late.frames[30].poses.push({ prop: 2, time: 1, ...at([1, 0, 0]) });
    const { animations } = await play(await writeTakes('a.glb', [takeOf(props, []), shifted, late]));
    expect(animations.map(({ tracks }) => [tracks[0].name, tracks[0].values[2]])).toEqual(
      [0, 0.5, 0].map((z) => ['b.position', z]),
    );
    expect(timesOf(animations[2], 'c.position')).toEqual([0, Math.fround(29 / 30), 1]);
  });

  test('stores equal arrays and equal meshes once', async () => {
    const glb = await writeTakes('a.glb', [
      takeOf([...props, ballOf('red', 0.1, [1, 0, 0, 1]), ballOf('big', 0.2)], []),
    ]);
    const { nodes, meshes } = jsonOf(glb);
    expect(nodes.map(({ mesh }) => mesh)).toEqual([0, 0, 0, 1, 2]);
    const [plain, red, big] = meshes.map(({ primitives }) => primitives[0]);
    expect(red).toEqual({ ...plain, material: 1 });
    expect(big.indices).toBe(plain.indices);
    expect(big.attributes.POSITION).not.toBe(plain.attributes.POSITION);
  });

  test('states the view, the bounds of all takes as they ended, and each clip’s impacts', async () => {
    const impact: Impact = {
      time: 1 / 3,
      body: 'a',
      other: 'floor',
      position: [0.1234567, 0, -2],
      speed: 1.23456,
      impulse: 2e-3 / 3,
    };
    const view = { azimuth: 10, elevation: 50 };
    const takes = [
      takeOf(props, [rolling], { view }),
      takeOf(props, [rolling], { name: 'hit', frames: 20, impacts: [impact] }),
    ];
    const { stage, frames } = takes[1];
    const { poses } = frames[19];
    Object.defineProperty(frames[19], 'poses', {
      get() {
        stage.bounds = { min: [0, 0, 0], max: [5, 1, 1] };
        return poses;
      },
    });
    const { scenes, animations } = jsonOf(await writeTakes('a.glb', takes));
    expect(scenes[0].extras.gambol).toEqual({
      version: 1,
      fps: 30,
      frames: 31,
      view,
      bounds: { min: [-1, 0, -1], max: [5, 1, 1] },
    });
    expect(animations.map(({ extras }) => extras.gambol)).toEqual([
      { frames: 31, impacts: [] },
      { frames: 20, impacts: [[0.3333333, 'a', 'floor', 0.12346, 0, -2, 1.235, 0.0006667]] },
    ]);
  });

  test('holds three thousand clips at the default budget', async () => {
    const { stage, frames } = takeOf(
      props,
      [(time) => ({ ...rolling(time * time), position: falling(time).position })],
      { keys: 3 },
    );
    const glb = await writeTakes(
      'a.glb',
      Array.from({ length: 3000 }, (_, k) => ({ stage: { ...stage, name: `${k}` }, frames })),
    );
    expect(glb.length).toBeGreaterThan(8e6);
    expect(jsonOf(glb).animations).toHaveLength(3000);
  });

  test('is within its budget or refused, and is not refused with much room to spare', async () => {
    const takes = Array.from({ length: 40 }, (_, k) =>
      takeOf(props, k < 39 ? [falling] : [falling, rolling, falling], { name: `${k}` }),
    );
    const { length } = await writeTakes('a.glb', takes);
    await expect(writeTakes('a.glb', takes, length - 1)).rejects.toThrow(/no room left for the animation's keys/);
    expect(await writeTakes('a.glb', takes, 2 * length)).toHaveLength(length);
  });
});

describe('a file of impacts', () => {
  const impact = (body: string, other: string): Impact => ({
    time: 0.5,
    body,
    other,
    position: [-1, 0.1, 1 / 3],
    speed: 2,
    impulse: 1e-7,
  });

  test.each(['impacts.csv', 'out/roll.IMPACTS.csv'])('%s has every take, with names made harmless', async (path) => {
    const takes = [
      takeOf(props, [], { impacts: [impact('a', 'floor')] }),
      takeOf(props, [], { name: 'none' }),
      takeOf(props, [], { name: '=1+1', impacts: [impact('say "hi", é', '-x'), impact('two\nlines', ' @a;b')] }),
    ];
    const numbers = '-1,0.1,0.3333333333333333,2,1e-7\n';
    expect(new TextDecoder().decode(await writeTakes(path, takes))).toBe(
      `take,time,body,other,x,y,z,speed,impulse\ntake,0.5,a,floor,${numbers}` +
        `'=1+1,0.5,"say ""hi"", é",'-x,${numbers}'=1+1,0.5,"two\nlines","' @a;b",${numbers}`,
    );
  });

  test('is refused for a kind that lists none', async () => {
    await expect(writeTake('a.impacts.csv', stageOf({ hasPoints: true }), [])).rejects.toThrow(
      /a.impacts.csv: .* no impacts/,
    );
  });
});
