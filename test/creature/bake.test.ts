import { validateBytes } from 'gltf-validator';
import { AnimationMixer, LoopOnce, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, test } from 'vitest';
import { loadEngine } from '../../src/engines/mujoco.ts';
import { bake, createWorld } from '../../src/index.node.ts';
import { exerciseOf, puppetOf, REVISION, secondsOf } from '../../src/worlds/creature/exercise.ts';
import { runTrial } from '../../src/worlds/creature/trial.ts';
import { SMALL_SCENE } from '../cli/run.ts';
import { jsonOf, lastKeyTime } from '../support/glb.ts';
import { creatureScene, fallingMan, genomeOf, openBuiltIn, QUIET } from './scenes.ts';

const run = (scene, options) => bake(scene, { ...QUIET, inMemory: true, outputs: [], ...options });
const failureOf = (scene, options) => run(scene, options).then(undefined, (error) => error);
const dog = (fields) => creatureScene('dog', { duration: 0.5, ...fields });

async function load(bytes) {
  const gltf = await new GLTFLoader().parseAsync(new Uint8Array(bytes).buffer, '');
  return { ...gltf, nodes: await gltf.parser.getDependencies('node') };
}

describe('the take', () => {
  test("is the character's file with one animation, which ends at the last frame", async () => {
    const first = await run(dog({ duration: 1, fps: 24 }), { outputs: ['a.glb'] });
    const files = { 'a.glb': first.files.get('a.glb') };
    const again = await run(creatureScene('a.glb', { duration: 0.5, fps: 8 }), { outputs: ['b.glb'], files });
    const glb = again.files.get('b.glb');
    const { animations, scenes, meshes } = jsonOf(glb);
    expect(first.report).toMatchObject({ kind: 'creature', frames: 25, action: 'walk', fell: false, assist: 0 });
    expect(first.report.warnings).toEqual([expect.stringContaining('"gambol evolve"')]);
    expect(animations).toMatchObject([{ name: 'walk-take', extras: { gambol: { loop: false, travel: true } } }]);
    expect(scenes[0].extras.gambol.fps).toBe(8);
    expect(meshes).toEqual(jsonOf((await openBuiltIn('dog')).file.bytes).meshes);
    expect(lastKeyTime(glb)).toBe(0.5);
    expect((await validateBytes(glb)).issues.numErrors).toBe(0);
  });

  test('may have one frame', async () => {
    const { report, files } = await run(dog({ duration: 0 }), { outputs: ['a.glb', 'a.csv'] });
    expect(report).toMatchObject({ frames: 1, steps: 0, distance: 0, speed: 0 });
    expect(lastKeyTime(files.get('a.glb'))).toBe(0);
    expect(Buffer.from(files.get('a.csv')).toString()).not.toMatch(/NaN/);
  });

  test('keeps its frames when it is interrupted', async () => {
    const stop = new AbortController();
    const onProgress = ({ done }) => done > 5 && stop.abort();
    const { code, partial } = await failureOf(dog(), { outputs: ['a.glb'], signal: stop.signal, onProgress });
    expect([code, partial.report.frames]).toEqual(['interrupted', 5]);
    expect(lastKeyTime(partial.files.get('a.glb'))).toBeCloseTo(4 / 30, 6);
  });

  test('keeps to a size budget, or is refused', async () => {
    const { bytes } = (await run(dog(), { outputs: ['a.glb'] })).report.outputs[0];
    expect((await failureOf(dog(), { outputs: ['a.glb'], maxSize: bytes - 1 })).message).toMatch(/^a.glb: .*budget/);
    await run(dog(), { outputs: ['a.glb'], maxSize: bytes + 50_000 });
  });

  test('has no mesh sequence', async () => {
    expect((await failureOf(dog(), { outputs: ['a.ply'] })).message).toMatch(/^a.ply: .*Write a .glb/);
  });

  test('of a fall is played to its end, and misses its goal', async () => {
    const { code, message, partial } = await failureOf(await fallingMan(), { outputs: ['a.glb'] });
    expect([code, message]).toEqual(['goal-not-met', expect.stringMatching(/fell at [\d.]+ s.*Wrote a.glb/)]);
    expect(partial.report).toMatchObject({ frames: 91, fell: true, fellAt: expect.any(Number) });
    expect(lastKeyTime(partial.files.get('a.glb'))).toBe(3);
  });

  test('says how much of an assist was used', async () => {
    const { assist, mostAssist } = (await run(dog({ assist: 0.01 }))).report;
    expect(assist).toBeGreaterThan(0);
    expect(mostAssist).toBeGreaterThanOrEqual(assist);
    expect(mostAssist).toBeLessThanOrEqual(0.01);
  });

  test('is not begun for an action that the body cannot do', async () => {
    const { code, message } = await failureOf(creatureScene('snake', { actions: ['sit'] }));
    expect([code, message]).toEqual(['goal-not-met', expect.stringMatching(/^actions\[0\]: .*cannot sit/)]);
  });
});

describe('a genome', () => {
  test('gives the run that scored it, at any frame rate', async () => {
    const action = { name: 'walk', turnRate: 20 };
    const genome = await genomeOf('dog', action, { offset: 0.1 });
    const { body } = (await openBuiltIn('dog')).creature;
    const exercise = exerciseOf(body, action, 'plan', 0);
    const puppet = puppetOf(await loadEngine(), exercise);
    runTrial(puppet, exercise, genome.genes, { duration: 1 });
    const height = puppet.pivotOf(0)[1] * body.metres;
    puppet.dispose();

    const ends = [];
    for (const frames of [1, 7, 400]) {
      const world = await createWorld(dog({ fps: frames / secondsOf(body), genomes: [genome] }));
      while (world.frame < frames) world.step();
      ends.push([...world.points().positions]);
      world.dispose();
    }
    for (const end of ends) expect(end).toEqual(ends[0].map((value) => expect.closeTo(value, 10)));
    expect(ends[0][1]).toBeCloseTo(height, 3);
  });

  test('is chosen by the first action, or is the first if the scene lists none', async () => {
    const genomes = [await genomeOf('dog', { name: 'idle' }), await genomeOf('dog', { name: 'run', clip: 'dash' })];
    const played = async (actions) => {
      const { action, warnings } = (await run(dog({ duration: 0, genomes, actions }))).report;
      return [action, warnings.length];
    };
    expect(await played(undefined)).toEqual(['idle', 0]);
    expect(await played([{ name: 'run', clip: 'dash' }])).toEqual(['run', 0]);
    expect(await played([{ name: 'run', clip: 'dash', speed: 2 }])).toEqual(['run', 1]);
    expect(await played(['walk'])).toEqual(['walk', 1]);
  });

  test('with the wrong genes is refused, unless it is a plan of another revision', async () => {
    const genome = await genomeOf('dog', { name: 'walk' });
    const [[lost], ...rest] = Object.entries(genome.genes);
    const short = { ...genome, genes: Object.fromEntries(rest) };
    expect(await failureOf(dog({ genomes: [short] }))).toMatchObject({
      code: 'bad-input',
      place: 'genomes[0].genes',
      detail: expect.stringContaining(`lacks "${lost}"`),
    });
    expect((await failureOf(creatureScene('snake', { genomes: [genome] }))).code).toBe('bad-input');
    const { warnings } = (await run(dog({ genomes: [{ ...short, revision: REVISION + 1 }] }))).report;
    expect(warnings).toEqual([expect.stringContaining('revision'), expect.stringContaining(lost)]);
  });

  test.each([0, -1, 1e300])('whose genes are all %d ends with a message', async (value) => {
    const genome = await genomeOf('dog', { name: 'walk' });
    for (const name in genome.genes) genome.genes[name] = value;
    const outcome = await failureOf(dog({ genomes: [genome] }), { outputs: ['a.glb'] });
    if (outcome instanceof Error) expect(outcome.code ?? outcome.stack).toMatch(/bad-input|goal-not-met/);
  });
});

describe('a live world', () => {
  test.each(['dog', 'man', 'snake'])("poses three.js's %s as the baked file does, on its tracks", async (name) => {
    const scene = creatureScene(name, { duration: 0.5, fps: 10 });
    const { creature, file } = await openBuiltIn(name);
    const live = await load(file.bytes);
    const baked = await load((await run(scene, { outputs: ['a.glb'] })).files.get('a.glb'));
    const mixer = new AnimationMixer(baked.scene);
    mixer.clipAction(baked.animations[0]).setLoop(LoopOnce, 1).play();
    mixer.setTime(0.4);

    const world = await createWorld(scene, QUIET);
    while (world.frame < 4) world.step();
    for (const { node, name, translation, rotation } of world.pose()) {
      expect(live.nodes[node].userData.name).toBe(name);
      live.nodes[node].position.fromArray(translation);
      live.nodes[node].quaternion.fromArray(rotation);
    }
    const { positions } = world.points();
    world.dispose();

    const placeOf = (node) => node.getWorldPosition(new Vector3());
    for (const [index, node] of live.nodes.entries())
      expect(placeOf(node).distanceTo(placeOf(baked.nodes[index]))).toBeLessThan(1e-4);
    for (const [link, { bone, part }] of creature.body.links.entries()) {
      const node = live.nodes.find(({ userData }) => userData.name === bone);
      if (part === 'leg')
        expect(placeOf(node).distanceTo(new Vector3().fromArray(positions, 3 * link))).toBeLessThan(1e-4);
    }
  });

  test('gives velocities that lead to the next positions', async () => {
    const world = await createWorld(dog({ fps: 1e4 }), QUIET);
    const { positions, velocities } = world.points();
    world.step();
    const moved = [...world.points().positions].map((value, at) => (value - positions[at]) * 1e4);
    world.dispose();
    expect(moved).toEqual([...velocities].map((value) => expect.closeTo(value, 1)));
  });

  test('says what it does not have', async () => {
    const [liquid, creature] = [await createWorld(SMALL_SCENE), await createWorld('dog', QUIET)];
    expect(() => liquid.pose()).toThrow('no skeleton');
    expect(() => creature.surface()).toThrow('pose()');
    liquid.dispose();
    creature.dispose();
    expect(() => creature.pose()).toThrow('disposed of');
  });
});
