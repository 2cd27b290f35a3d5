import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { distance } from '../../src/core/vector.ts';
import { bake, inspect } from '../../src/index.node.ts';
import { nodeHost } from '../../src/workflows/node-host.ts';
import { openCreature } from '../../src/workflows/open-creature.ts';
import { sketchOf } from '../../src/worlds/creature/sketch.ts';
import { SMALL_SCENE, TETRAHEDRON, workspace } from '../cli/run.ts';
import { jsonOf } from '../support/glb.ts';
import { root } from '../support/needs.ts';
import { creatureScene, fallingMan, openBuiltIn, QUIET } from './scenes.ts';

const RIGS = join(root, '..', 'shared', 'data', 'rigs');
const rigs = existsSync(RIGS) ? readdirSync(RIGS).filter((file) => file.endsWith('.glb')) : [];

const bytesOf = async (name) => (await openBuiltIn(name)).file.bytes;
const sceneIn = ({ files }) => JSON.parse(Buffer.from(files.get('a.json')).toString());
const asScene = { outputs: ['a.json'], inMemory: true };

async function withoutSkeleton() {
  const { files } = await bake(SMALL_SCENE, { outputs: ['a.glb'], inMemory: true, overrides: { duration: 0 } });
  return files.get('a.glb');
}

describe('the report', () => {
  test('of a built-in character names its parts, and what it can do', async () => {
    const { kind, forward, legs, actions } = await inspect('dog');
    expect([kind, forward]).toEqual(['creature', [0, 0, 1]]);
    expect(legs.map(({ side, position }) => `${side} ${position}`).join()).toBe(
      'left hind,right hind,left fore,right fore',
    );
    expect(actions.run.speed).toBeGreaterThan(actions.walk.speed);
    expect((await inspect('snake')).actions.sit).toEqual({
      possible: false,
      reason: expect.stringContaining('no legs'),
    });
  });

  test("of a rigged model has the creature beside the model's own facts", async () => {
    const report = await inspect('fido.glb', { files: { 'fido.glb': await bytesOf('dog') } });
    expect(report).toMatchObject({ kind: 'mesh', skeleton: true, creature: { character: 'fido' }, warnings: [] });
    expect(report.triangles).toBeGreaterThan(0);
  });

  test('of a model with no body says why, and fails only if a file was asked for', async () => {
    const files = { 'rock.glb': await withoutSkeleton(), 'rock.obj': TETRAHEDRON, 'fido.glb': await bytesOf('dog') };
    expect(await inspect('rock.glb', { files })).toMatchObject({ kind: 'mesh', skeleton: false, warnings: [] });
    for (const name of ['rock.glb', 'rock.obj'])
      await expect(inspect(name, { files, ...asScene })).rejects.toThrow(new RegExp(`^${name}: has no skeleton`));
    const { warnings } = await inspect('fido.glb', { files, overrides: { 'body.forward': [0, 1, 0] }, ...QUIET });
    expect(warnings).toEqual([expect.stringContaining('fido.glb: body.forward')]);
  });
});

describe('the scene that is written', () => {
  test.each(['dog', 'snake', 'inchworm', 'man', ...rigs])('gives the same body again for %s', async (name) => {
    const character = rigs.includes(name) ? join(RIGS, name) : name;
    const first = await inspect(character, asScene);
    const again = await inspect(sceneIn(first), asScene);
    const { mass, actions: _, ...anatomy } = first.creature ?? first;
    const { description, outputs, files, ...facts } = anatomy;
    expect(again).toMatchObject({ ...facts, warnings: [] });
    expect(again.mass / mass).toBeCloseTo(1, 2);
    expect(sceneIn(again)).toEqual(sceneIn(first));
  });

  test('keeps what the user gave, and measures a tiny body', async () => {
    const [, { bone }] = sceneIn(await inspect('inchworm', asScene)).body.links;
    const body = { metersPerUnit: 0.05, links: [{ bone, strength: 1.23456 }] };
    const { links } = sceneIn(await inspect(creatureScene('inchworm', { body }), asScene)).body;
    expect(links[1].strength).toBe(1.23456);
    expect(links.every(({ mass, radius }) => mass > 0 && radius > 0)).toBe(true);
  });
});

test("the picture's joints are where the file has them at rest", async () => {
  const { creature } = await openBuiltIn('man');
  const pivots = creature.rig.nodes.map(({ matrix }) => [matrix[12], matrix[13], matrix[14]]);
  for (const { position } of sketchOf(creature).joints)
    expect(Math.min(...pivots.map((pivot) => distance(pivot, position)))).toBeLessThan(1e-6);
});

describe('opening a creature', () => {
  test('prefers a file beside the scene to a built-in character, and re-points its paths', async () => {
    const space = workspace();
    writeFileSync(space.path('dog'), await bytesOf('snake'));
    space.write('a.json', creatureScene('dog', { fitness: 'fit.json' }));
    const { creature, sceneFor } = await openCreature(nodeHost, space.path('a.json'), { seed: 4 });
    expect(creature.body.build).toBe('slither');
    expect(sceneFor(space.path('out/b.json'))).toEqual(creatureScene('../dog', { fitness: '../fit.json', seed: 4 }));
  });

  test.each([
    [creatureScene('rock.glb'), /a.json: character: rock.glb: has no skeleton/],
    [creatureScene('dgo'), /a.json: character: "dgo" is neither a file nor a built-in/],
    [creatureScene('dog', { body: { tail: ['nothing'] } }), /a.json: body.tail\[0\]: "nothing" is not a bone/],
    [SMALL_SCENE, /a.json: kind: is "liquid", and only a creature/],
  ])('says what is wrong with %j', async (scene, message) => {
    const space = workspace();
    space.write('a.json', scene);
    const files = { 'rock.glb': await withoutSkeleton() };
    await expect(openCreature(nodeHost, space.path('a.json'), { files })).rejects.toThrow(message);
  });

  test('never lets an output replace the character or its images', async () => {
    const space = workspace();
    const glb = Buffer.from(await bytesOf('snake'));
    const json = jsonOf(glb);
    json.buffers[0].uri = 'adder.bin';
    space.write('adder.gltf', { ...json, images: [{ uri: 'the%20skin.png' }] });
    writeFileSync(space.path('adder.bin'), glb.subarray(28 + glb.readUInt32LE(12)));
    space.write('the skin.png', 'paint');
    const outputs = [space.path('the skin.png')];
    await expect(inspect(space.path('adder.gltf'), { outputs })).rejects.toThrow('would be overwritten');
  });
});

describe('the commands', () => {
  test('save a character, write its scene elsewhere, and bake that', async () => {
    const space = workspace();
    mkdirSync(space.path('out'));
    await space.run('examples', 'dog', '-o', 'dog.glb');
    expect(space.read('dog.glb').equals(await bytesOf('dog'))).toBe(true);
    const { stdout } = await space.run('inspect', 'dog.glb', '-o', 'out/dog.json');
    expect(stdout).toMatch(
      /facing +\+Z\n[\s\S]*left fore +\w+[\s\S]*walk +yes, at [\d.]+ m\/s[\s\S]*Wrote out\/dog.json/,
    );
    expect(space.read('out/dog.json').toString()).toContain('"forward": [0, 0, 1],');
    const { outputs } = await space.report('bake', 'out/dog.json', '--set', 'duration=0.1');
    expect(outputs[0].path).toBe('dog-take.glb');
  });

  test('exit with 3 after a fall, and write the take', async () => {
    const space = workspace();
    space.write('fall.json', await fallingMan());
    const { status, stdout, stderr } = await space.run('bake', 'fall.json', '--json');
    expect([status, JSON.parse(stdout).fell]).toEqual([3, true]);
    expect(stderr).toMatch(/fall.json: genomes\[0\]: the creature fell at/);
    expect(space.list()).toContain('fall.glb');
  });

  test.each([
    [['inspect', 'dog', '-o', 'a.glb'], /a.glb: .*Use .json/],
    [['inspect', 'small.json', '-o', 'a.png'], /small.json: kind: .*only a creature/],
    [['examples', 'drop', '-o', 'a.glb'], /a.glb: "drop" has no character/],
  ])('refuse %j', async (args, message) => {
    const space = workspace();
    expect(await space.run(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    expect(space.list()).toEqual(['small.json']);
  });
});
