// The library's `evolve`, on tiny searches. Run from source it uses one thread: test/cli/evolve.test.ts has the rest.

import { describe, expect, test, vi } from 'vitest';
import { EvolveError, type EvolveOptions, type EvolveResult, evolve, type SceneSource } from '../../src/index.node.ts';
import { complaintsAbout, jsonOf } from '../support/glb.ts';
import { chainsOf } from '../support/zoo.ts';
import { glbOf } from '../support/zoo-found.ts';

// The proof is most of a tiny search's time.
vi.mock('../../src/worlds/creature/search/defaults.ts', async (original) => ({
  ...(await original<object>()),
  PROOF_SECONDS: 1,
}));

const TINY = { 'search.population': 4, 'search.keep': 2, 'search.children': 2, 'search.runSeconds': 0.3 };

/** With few bones and a coarse skin, it is much quicker to animate than a built-in character. */
const COW = 'cow.glb';
const CHARACTERS: Record<string, Uint8Array> = {};
for (const species of ['cow', 'human', 'worm'] as const) CHARACTERS[`${species}.glb`] = await glbOf(chainsOf(species));

type Attempt = EvolveResult & { error?: EvolveError; text(name: string): string };

/** Gives the result whether or not the goal is met. */
async function attempt(character: SceneSource, options: EvolveOptions = {}): Promise<Attempt> {
  const defaults = { generations: 1, inMemory: true, outputs: ['a.glb', 'a.json'], onWarning: () => {} };
  const [overrides, files] = [
    { ...TINY, ...options.overrides },
    { ...CHARACTERS, ...options.files },
  ];
  const result = await evolve(character, { ...defaults, ...options, overrides, files }).catch((error) =>
    error instanceof EvolveError ? { ...error.partial, error } : Promise.reject(error),
  );
  return { ...result, text: (name) => new TextDecoder().decode(result.files.get(name)) };
}

const earlier = new Map<string, Promise<Attempt>>();

/** Two generations of the cow, which are run once however many tests look at them. */
function searched(controller: EvolveOptions['controller'] = 'plan', optimizer: EvolveOptions['optimizer'] = 'cma') {
  const key = `${controller} ${optimizer}`;
  if (!earlier.has(key)) earlier.set(key, attempt(COW, { controller, optimizer, generations: 2 }));
  return earlier.get(key) as Promise<Attempt>;
}

const same = (a: Attempt, b: Attempt, name: string): boolean =>
  Buffer.from(a.files.get(name) as Uint8Array).equals(b.files.get(name) as Uint8Array);

const genomesOf = (result: Attempt) => JSON.parse(result.text('a.json')).genomes;

describe('the search', () => {
  const pairs = (['plan', 'sines', 'mirrored-sines'] as const).flatMap((controller) =>
    (['cma', 'genetic'] as const).map((optimizer) => ({ controller, optimizer })),
  );

  test.each(pairs)('runs $controller with $optimizer', async (pair) => {
    const result = await searched(pair.controller, pair.optimizer);
    expect(result.report.actions).toMatchObject([{ generations: 2, trials: 8, controller: pair.controller }]);
    expect(genomesOf(result)).toMatchObject([{ character: 'cow', controller: pair.controller }]);
    expect(await complaintsAbout(result.files.get('a.glb') as Uint8Array)).toEqual([]);
  });

  test('tries N × K genomes I times in each generation', async () => {
    const overrides = { 'search.children': 3, 'search.keep': 2, 'search.instances': 2 };
    const heard: number[] = [];
    const onGeneration: EvolveOptions['onGeneration'] = ({ generation }) => heard.push(generation);
    const { report } = await attempt(COW, { optimizer: 'genetic', generations: 2, overrides, onGeneration });
    expect([report.actions[0].trials, heard]).toEqual([2 * 3 * 2 * 2, [1, 2]]);
  });

  test('ends as soon as its goal is reached, and is unmet if it never is', async () => {
    const goal = (percent: number) => ({ generations: 2, overrides: { 'search.goal': { fitness: 40, percent } } });
    const [easy, hard] = [await attempt(COW, goal(10)), await attempt(COW, goal(90))];
    expect([easy.error, easy.report.met, easy.report.actions[0].generations]).toEqual([undefined, true, 1]);
    expect([hard.error?.code, hard.report.actions[0].generations]).toEqual(['goal-not-met', 2]);
    expect(hard.error?.message).toMatch(/walk: Its fitness is .* the goal is 36\..* Wrote a\.glb/);
  });

  test("maximises the sum in a user's file", async () => {
    const withWeight = (elevation: number) => {
      const files = { 'f.json': JSON.stringify({ version: 1, kind: 'fitness', weights: { elevation } }) };
      return attempt(COW, { fitness: 'f.json', files });
    };
    const results = [await withWeight(2), await withWeight(-2)];
    const [high, low] = results.map(({ report }) => report.actions[0]);
    expect([high.fitness, low.fitness]).toEqual([2 * Number(high.terms?.elevation), -2 * Number(low.terms?.elevation)]);
    expect(high.terms?.elevation).toBeGreaterThan(Number(low.terms?.elevation));
    expect(JSON.parse(results[0].text('a.json')).fitness).toEqual({ elevation: 2 });
  });

  test('gives an action the same genome whatever else is learned', async () => {
    const [alone, second] = [await searched(), await attempt(COW, { actions: ['run', 'walk'], generations: 2 })];
    expect(genomesOf(second)[1]).toEqual(genomesOf(alone)[0]);
  });

  test('says how much of an assist was used', async () => {
    const { assist } = (await attempt(COW, { generations: 0, overrides: { assist: 0.05 } })).report.actions[0];
    expect(assist?.rms).toBeGreaterThan(0);
    expect(assist?.peak).toBeLessThanOrEqual(0.05);
    expect(assist?.peak).toBeGreaterThanOrEqual(Number(assist?.rms));
  });

  test('is unmet by a gait that goes nowhere', async () => {
    const { error, files } = await attempt('worm.glb', { controller: 'sines', generations: 0 });
    expect([error?.code, files.has('a.glb')]).toEqual(['goal-not-met', true]);
    expect(error?.message).toContain('barely moves');
  });
});

describe('a checkpoint', () => {
  async function interrupted(options: EvolveOptions): Promise<EvolveOptions> {
    const stop = new AbortController();
    const first = await attempt(COW, { ...options, signal: stop.signal, onGeneration: () => stop.abort() });
    expect([first.error?.code, first.report.checkpoint]).toEqual(['interrupted', 'c.json']);
    expect(first.report.actions[0]).toMatchObject({ generations: 1, clips: ['walk-loop', 'walk-travel-loop'] });
    return { ...options, resume: true, files: Object.fromEntries(first.files) };
  }

  test.each(['cma', 'genetic'] as const)(
    'of %s resumes to the same bytes, with more generations',
    async (optimizer) => {
      const options = { optimizer, generations: 2, checkpoint: 'c.json' };
      const resumed = await attempt(COW, { ...(await interrupted(options)), generations: 3 });
      const whole = await attempt(COW, { ...options, generations: 3 });
      expect(['a.glb', 'a.json', 'c.json'].filter((name) => !same(resumed, whole, name))).toEqual([]);
    },
  );

  test('that does not fit says why', async () => {
    const options = await interrupted({ generations: 2, checkpoint: 'c.json' });
    await expect(attempt(COW, { ...options, seed: 7 })).rejects.toThrow(/^c\.json: walk: .*seed was 1 and is now 7/);
    await expect(attempt('human.glb', options)).rejects.toThrow('the body has changed');
    await expect(attempt(COW, { ...options, files: { 'c.json': '{"kind' } })).rejects.toThrow('is damaged');
  });

  test('that is missing is only a warning', async () => {
    const { report } = await attempt(COW, { resume: true, checkpoint: 'c.json' });
    expect([report.met, report.warnings]).toEqual([true, [expect.stringContaining('starts afresh')]]);
  });
});

describe('a saved genome', () => {
  test('gives the same clips again, from its motion or from its genes', async () => {
    const first = await attempt(COW, { generations: 2, speed: 0.7, turnRate: -10 });
    const scene = JSON.parse(first.text('a.json'));
    const [{ motion, ...bare }] = scene.genomes;
    const again = (genome: object) => attempt({ ...scene, genomes: [genome] }, { generations: 0 });
    const [stored, simulated] = [await again({ ...bare, motion }), await again(bare)];
    expect([same(stored, first, 'a.glb'), same(simulated, first, 'a.glb')]).toEqual([true, true]);
    expect([stored.report.warnings, simulated.report.warnings]).toEqual([[], []]);
    expect([stored, simulated].map(({ report }) => report.actions[0].staysUp)).toEqual([undefined, true]);
    expect(genomesOf(simulated)[0].genes).toEqual(bare.genes);
  });

  test('is simulated again once the body or the genes have changed', async () => {
    const first = await attempt(COW, { generations: 0 });
    const scene = JSON.parse(first.text('a.json'));
    expect(scene.search.generations).toBeUndefined();
    for (const overrides of [{ 'body.metersPerUnit': 2 }, { 'genomes[0].genes.lift': 0.11 }]) {
      const again = await attempt(scene, { generations: 0, overrides });
      expect(again.report.warnings.join()).toMatch(/genomes\[0\].motion: .* simulated again/);
      expect(same(first, again, 'a.glb')).toBe(false);
    }
  });

  test('starts the next search, and is kept when another action is learned', async () => {
    const first = await searched();
    const scene = JSON.parse(first.text('a.json'));
    const further = await attempt(scene, { seed: 1 });
    expect(genomesOf(further)[0].fitness).toBeGreaterThan(scene.genomes[0].fitness - 1e-3);
    const both = JSON.parse((await attempt(scene, { actions: ['run'] })).text('a.json'));
    expect([both.actions, both.genomes[1]]).toEqual([['run', 'walk'], scene.genomes[0]]);
  });
});

test('clips take the names that they are given, and the history cannot hold a formula', async () => {
  const actions = [{ name: 'walk', clip: '=1+1,"x"' } as const, 'walk'];
  const { files, text } = await attempt(COW, { actions, outputs: ['a.glb', 'a.csv', 'a.svg'] });
  const names = jsonOf(files.get('a.glb') as Uint8Array).animations.map(({ name }: { name: string }) => name);
  expect(names).toEqual(['=1+1,"x"-loop', '=1+1,"x"-travel-loop', 'walk-loop', 'walk-travel-loop']);
  expect(text('a.csv')).toMatch(/^action,generation,best,mean\n"'=1\+1,""x""",1,[^,]+,[^,]+\nwalk,1,/);
  expect(text('a.svg')).toContain('Fitness of cow');
});

test.each<[EvolveOptions, RegExp]>([
  [{ actions: ['wlak'] }, /Did you mean "walk"/],
  [{ actions: ['walk', 'walk'] }, /both make clips named "walk"/],
  [{ speed: -1 }, /^speed: /],
  [{ outputs: ['a.ply'] }, /^a\.ply: .*not an output format/],
  [{ checkpoint: 'a.json' }, /^a\.json: .*twice/],
  [{ fitness: {} }, /^fitness: gives no term a weight/],
  [
    { fitness: 'f.json', files: { 'f.json': '{ "version": 1, "kind": "fitness", "weights": { "distanse": 1 } }' } },
    /^f\.json: weights.*distance/,
  ],
])('%j is bad input', async (options, message) => {
  await expect(attempt(COW, options)).rejects.toMatchObject({
    code: 'bad-input',
    message: expect.stringMatching(message),
  });
});
