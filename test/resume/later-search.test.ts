// The checkpoints of `evolve` and `train`, altered to be as an earlier release might have written them.
import { describe, expect, test } from 'vitest';
import {
  type Json,
  readSample,
  resumeSearch,
  resumeTraining,
  sealSearch,
  sealTraining,
} from '../stored/checkpoints.ts';

const RESCORED = [expect.stringMatching(/^c\.json: walk: this release simulates the creature differently/)];
const FLATTERING = 1e6;

describe.each(['cma', 'genetic'] as const)('a search by %s', (optimizer) => {
  /** The first generation, as this release saves it. */
  let made: Promise<Json> | undefined;
  let plain: ReturnType<typeof resumeSearch> | undefined;
  async function altered(alter: (search: Json) => void): Promise<Json> {
    made ??= resumeSearch(undefined, { optimizer });
    const search = structuredClone((await made).search);
    alter(search);
    return { version: 1, kind: 'checkpoint', searches: [sealSearch(search)] };
  }
  const resume = async (alter: (search: Json) => void, options = {}) =>
    resumeSearch(await altered(alter), { optimizer, ...options });
  const heldBy = ({ shortlist, start, genetic }: Json): Json[] => [...shortlist, start, ...(genetic?.kept ?? [])];

  test.each(optimizer === 'cma' ? [{ revision: 0 }, { scoring: '#0' }] : [{ body: '#0' }])(
    'is scored again after a change of %o',
    async (change) => {
      const { report, search } = await resume(({ origin, evolution }) => {
        Object.assign(origin.made, change);
        for (const one of heldBy(evolution)) one.fitness += FLATTERING;
      });
      plain ??= resume(() => {});
      const unchanged = await plain;
      expect([report.warnings, unchanged.report.warnings]).toEqual([RESCORED, []]);
      expect(search.origin).toEqual(unchanged.search.origin);
      // The simulation is in truth the same, so the search must come to where it would have.
      const closely = heldBy(unchanged.search.evolution).map(({ fitness }) => expect.closeTo(fitness, 6));
      expect(heldBy(search.evolution).map(({ fitness }) => fitness)).toEqual(closely);
    },
  );

  test('gives a new gene its prior, and drops one that is gone', async () => {
    let before: Json;
    const renameFirst = ({ origin: { made }, evolution }: Json): void => {
      const renamed = (genes: Json) =>
        Object.fromEntries(Object.entries(genes).map(([name, value], at) => [at === 0 ? 'gone' : name, value]));
      before = structuredClone({ ranges: made.ranges, shortlist: evolution.shortlist });
      made.ranges = renamed(made.ranges);
      for (const one of [...evolution.shortlist, evolution.start]) one.genes = renamed(one.genes);
    };
    // Stopped as the second generation starts, it has saved only what it carried over.
    const stop = new AbortController();
    const onProgress = ({ phase }: Json) => phase === 'searching' && stop.abort();
    const { report, search } = await resume(renameFirst, { signal: stop.signal, onProgress });
    const [[gene, [prior]]] = Object.entries<number[]>(before.ranges);
    const wanted = before.shortlist.map(({ genes }: Json) => ({ ...genes, [gene]: prior }));
    expect(report.warnings).toEqual(RESCORED);
    expect(search.evolution.shortlist.map(({ genes }: Json) => genes)).toEqual(expect.arrayContaining(wanted));
    const { cma, genetic } = search.evolution;
    expect(
      cma ? [cma.mean[0], ...cma.covariance.map(([first]) => first)] : genetic.kept.map(({ genome }) => genome[0]),
    ).toEqual(cma ? [0, 1, 0, 0] : [0, 0]);
    const { evolution } = (await resume(renameFirst)).search;
    expect(evolution.history).toHaveLength(2);
  });

  if (optimizer === 'genetic') return;

  test('takes a character whose file has changed, if its body has not', async () => {
    const retextured = ({ origin }: Json) => Object.assign(origin.given, { character: '#0' });
    expect((await resume(retextured)).report.warnings).toEqual([]);
    const remodelled = (search: Json) => retextured(search) && Object.assign(search.origin.made, { body: '#0' });
    await expect(resume(remodelled)).rejects.toThrow('the body has changed');
  });

  test("takes a field that it lacks for its default, and refuses the user's changes", async () => {
    const older = ({ origin }: Json): void => {
      for (const field of ['assist', 'body']) delete origin.given.scene[field];
      delete origin.given.scene.search.instances;
    };
    expect((await resume(older)).report.warnings).toEqual([]);
    await expect(resume(older, { overrides: { assist: 1 } })).rejects.toThrow('as assist was 0 and is now 1');
    await expect(resume(older, { overrides: { 'body.metersPerUnit': 2 } })).rejects.toThrow(
      'metersPerUnit was left out',
    );
    await expect(resume(older, { fitness: { distance: 1 } })).rejects.toThrow('as fitness was left out');
    const withSpeed = ({ origin }: Json) => Object.assign(origin.given.scene.actions[0], { speed: 2 });
    await expect(resume(withSpeed)).rejects.toThrow('speed was 2 and is now left out');
  });
});

test("a training takes a field that it lacks for its default, and refuses the user's changes", async () => {
  const [recipe, older] = ['recipe', 'checkpoint'].map((part) => readSample(`collisions.${part}.json`));
  delete older.contents.recipe.heldOut;
  const resume = (changes: object) => resumeTraining({ ...recipe, ...changes }, sealTraining(older));
  expect(await resume({})).toMatchObject({ from: 3, report: { warnings: [] } });
  await expect(resume({ heldOut: 0.3 })).rejects.toThrow('as heldOut was 0.15 and is now 0.3');
  await expect(resume({ layers: undefined })).rejects.toThrow('as layers');
});
