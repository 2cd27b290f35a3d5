import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GambolError } from '../../src/core/errors.ts';
import { times } from '../../src/core/numbers.ts';
import type { Rig } from '../../src/core/rig.ts';
import { createCreature } from '../../src/worlds/creature/body/creature.ts';
import type { BodySettings } from '../../src/worlds/creature/schema.ts';
import { spellOut } from '../../src/worlds/creature/spell-out.ts';
import { chainsOf, type Species, ZOO } from '../support/zoo.ts';
import { creatureOf, forwardOf, glbOf, partsOf, rigOf } from '../support/zoo-found.ts';
import { type Chain, chain, pair, type Station } from '../support/zoo-model.ts';

const bothSides = (limbs: string[]): string[] =>
  limbs.flatMap((limb) => ['L', 'R'].map((side) => limb.replace(/\S+/g, `$&.${side}`))).sort();

const parts = (build: string, legs: string[], spine: string, neck: string, tail = '', arm = '') => ({
  build,
  legs: bothSides(legs),
  spine,
  neck,
  tail,
  arms: bothSides(arm ? [arm] : []),
});

const arched = (...stems: string[]): string[] => stems.map((stem) => `${stem}Femur ${stem}Tibia ${stem}Tarsus`);
const [LEG, FORELEG, ARM] = ['thigh shin foot', 'upperArm forearm hand', 'upperArm forearm'];
const EIGHT_LEGS = arched('hind', 'third', 'second', 'fore');
const person = parts('biped', [LEG], 'spine1 spine2 chest', 'neck1 head', '', ARM);

const EXPECTED: Record<Species, object> = {
  theropod: parts(
    'biped',
    ['thigh shin tarsus'],
    'spine1 chest',
    'neck1 neck2 head',
    'tail1 tail3 tail4 tail6 tail7',
    ARM,
  ),
  chicken: parts('biped', ['thigh shin tarsus'], 'chest', 'neck1 neck3 head', 'tail1 tail2', ARM),
  kangaroo: parts('biped', [LEG], 'spine1 chest', 'neck1 head', 'tail1 tail2 tail3 tail4 tail5', ARM),
  ant: parts('sprawled legs', arched('hind', 'mid', 'fore'), '', 'neck1 head', 'tail1 tail2 tail3'),
  scorpion: parts('sprawled legs', EIGHT_LEGS, '', 'head', 'tail1 tail3 tail4 tail6 tail7', ARM),
  crab: parts('sprawled legs', EIGHT_LEGS, '', '', '', ARM),
  crocodile: parts(
    'sprawled legs',
    [LEG, FORELEG],
    'spine1 spine2 chest',
    'neck1 head',
    'tail1 tail2 tail4 tail5 tail6',
  ),
  dragon: parts(
    'upright legs',
    ['thigh shin tarsus foot', FORELEG],
    'spine1 chest',
    'neck1 neck3 head',
    'tail1 tail3 tail5 tail6 tail8',
    'wing1 wing2',
  ),
  elephant: parts('upright legs', [LEG, FORELEG], 'spine1 chest', 'neck1 head', 'tail1 tail2 tail3 tail4'),
  giraffe: parts(
    'upright legs',
    ['thigh shin cannon hoof', 'upperArm forearm foreCannon foreHoof'],
    'spine1 chest',
    'neck1 neck4 head',
    'tail1 tail2 tail3',
  ),
  dachshund: parts(
    'upright legs',
    ['thigh shin tarsus foot', FORELEG],
    'spine1 spine3 chest',
    'neck1 head',
    'tail1 tail2 tail3 tail4',
  ),
  cow: parts('upright legs', ['thigh shin', ARM], 'chest', 'neck1 head', 'tail1'),
  gorilla: parts('upright legs', [LEG, FORELEG], 'spine1 chest', 'neck1 head'),
  chibi: parts('biped', [LEG], 'spine1 chest', 'neck1 head', '', ARM),
  human: person,
  knight: person,
  centipede: parts(
    'sprawled legs',
    times(10, (at) => `femur${at + 1} tibia${at + 1}`),
    'segment2 segment6 segment10',
    'head',
  ),
  fish: parts('inch', [], 'tail1 tail2 tail3', ''),
  worm: parts('inch', [], 'body1 body2 body3', ''),
  coiledSnake: { build: 'slither', legs: [], spine: expect.stringMatching(/^body2 .* body30$/) },
};

describe('the anatomy that is found', () => {
  test.each(ZOO)("is an animator's for the %s", async (species) => {
    const creature = await creatureOf(await glbOf(chainsOf(species)));
    expect(partsOf(creature, creature)).toMatchObject(EXPECTED[species]);
    expect(forwardOf(creature).z).toBeGreaterThan(species === 'coiledSnake' ? 0.95 : 0.9999);
    expect(creature.attached).toEqual([]);
  });

  test.each(ZOO)('is the same for the %s when a scene spells it out', async (species) => {
    const creature = await creatureOf(await glbOf(chainsOf(species)));
    const again = createCreature(creature.rig, spellOut(creature, {}), expect.unreachable);
    expect(partsOf(again, creature)).toEqual(partsOf(creature, creature));
    expect(again.figure.root.node).toBe(creature.figure.root.node);
  });

  test('has no legs in a cape that reaches the floor', async () => {
    const stations = times(4, (at): Station => [0.13 + 0.04 * at, 1.46 - 0.485 * at, -0.12 - 0.1 * at, 0.1, 0.008]);
    const creature = await creatureOf(await glbOf([...chainsOf('human'), ...pair('chest', 'a b c', ...stations)]));
    expect(partsOf(creature, creature)).toEqual(person);
  });

  test('is the same with 300 bones and 300,000 vertices, and takes seconds', async () => {
    const hair = times(84, (lock) =>
      chain(
        'head',
        `hair${lock}a hair${lock}b hair${lock}c`,
        ...times(4, (at): Station => [0.002 * lock - 0.083, 1.75 - 0.08 * at, -0.1 - 0.02 * at, 0.006]),
      ),
    );
    const glb = await glbOf([...chainsOf('human'), ...hair], 6);
    const before = process.cpuUsage();
    const creature = await creatureOf(glb);
    expect(process.cpuUsage(before).user / 1e6).toBeLessThan(10);
    expect(creature.rig.skin.weights.length / 4).toBeGreaterThan(300_000);
    expect(partsOf(creature, creature)).toEqual(person);
  });
});

function expectUsableOrRefused(rig: Rig, settings: BodySettings): void {
  try {
    const { body, placement, kilograms } = createCreature(rig, settings, () => {});
    // JSON has null for NaN and for infinities.
    expect(JSON.stringify([body, placement, kilograms])).not.toContain('null');
  } catch (error) {
    if (!(error instanceof GambolError)) throw error;
  }
}

describe('nonsense gives a usable body or a clear error', () => {
  test('in a rig: few bones, bones of no length, and bones with no skin', async () => {
    const station = fc.tuple(
      fc.constantFrom(0, 0, 0.3),
      fc.constantFrom(0, 0.5, 1),
      fc.constantFrom(0, 0.5, -0.5),
      fc.constantFrom(0, 0.1, 0.1),
    );
    const branch = fc.tuple(fc.nat(), fc.boolean(), fc.array(station, { minLength: 2, maxLength: 4 }));
    await fc.assert(
      fc.asyncProperty(fc.array(branch, { minLength: 1, maxLength: 4 }), async (branches) => {
        const chains: Chain[] = [chain('', 'first', [0, 0.5, 0, 0.1], [0, 0.5, 0.2, 0.1])];
        for (const [index, [parent, paired, stations]] of branches.entries()) {
          const names = ['', ...chains.flatMap(({ bones }) => bones)];
          const bones = times(stations.length - 1, (at) => `bone${index}_${at}`).join(' ');
          chains.push(...[(paired ? pair : chain)(names[parent % names.length], bones, ...stations)].flat());
        }
        expectUsableOrRefused(await rigOf(await glbOf(chains)), {});
      }),
      { seed: 1, numRuns: 120 },
    );
  });

  test.each(['cow', 'chibi', 'worm'] as const)('in the settings of a %s', async (species) => {
    const rig = await rigOf(await glbOf(chainsOf(species)));
    const bone = fc.constantFrom<string | number>(...rig.nodes.map(({ name }) => name), 2, 999);
    const some = <Item>(item: fc.Arbitrary<Item>, minLength = 0) => fc.array(item, { minLength, maxLength: 2 });
    const size = fc.constantFrom(1e-300, 1e-12, 2, 1e12, 1e308);
    const part = fc.constantFrom(0, 1, -1, 1e300);
    const fields = {
      forward: fc.tuple(part, part, part),
      metersPerUnit: size,
      attach: some(fc.record({ bone, to: bone })),
      legs: some(some(bone, 1)),
      arms: some(some(bone, 1)),
      spine: some(bone),
      neck: some(bone),
      tail: some(bone),
      links: some(fc.record({ bone, mass: size, radius: size, strength: size }, { requiredKeys: ['bone'] })),
    };
    const field = fc.oneof(
      ...Object.entries(fields).map(([name, value]) => fc.record({ [name]: value as fc.Arbitrary<unknown> })),
    );
    fc.assert(
      fc.property(some(field, 1), (chosen) => expectUsableOrRefused(rig, Object.assign({}, ...chosen))),
      { seed: 1, numRuns: 60 },
    );
  });

  test('one bone is no skeleton', async () => {
    const glb = await glbOf([chain('', 'only', [0, 0.2, 0, 0.2], [0, 1, 0, 0.2])]);
    await expect(creatureOf(glb)).rejects.toThrow('has no skeleton');
  });
});
