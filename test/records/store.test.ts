import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { openDatabase } from '../../src/records/store/open.ts';
import { LAST_GENERATION } from '../../src/records/types.ts';
import { entries, FIRST_PAGE, GLB, scratch, storeAt } from './support.ts';

const DOG = { species: 'dog', action: 'walk' };

test('tallies, pages and curves agree with a plain list through any changes', async () => {
  const store = await storeAt();
  const random = new Random(5);
  const below = (most: number): number => random.integer() % most;
  const runs = [await store.runs.create(DOG), await store.runs.create(DOG)];
  const plain = new Map<number, { id: number; runId: number; number: number; fitness: number }>();
  for (let step = 0; step < 300; step++) {
    const values = { number: below(2) ? below(40) : below(3000), fitness: random.integer() / 7 - 1e8 };
    const old = [...plain.keys()][below(plain.size || 1)];
    const choice = plain.size > 0 ? below(5) : 2;
    if (choice === 0) await store.generations.delete(old).then(() => plain.delete(old));
    else {
      const { id, runId } = await (choice === 1
        ? store.generations.update(old, values)
        : store.generations.create({ ...values, familyId: 1, runId: runs[below(2)].id, genome: '' }));
      plain.set(id, { id, runId, ...values });
    }
  }
  const all = [...plain.values()].sort((a, b) => b.fitness - a.fitness);
  const tally = (rows: typeof all) => ({
    generations: rows.length,
    bestFitness: rows[0].fitness,
    bestGenerationId: rows[0].id,
  });
  for (const table of [store.species, store.actions, store.families])
    expect(await table.get(1)).toMatchObject(tally(all));

  for (const offset of [0, 7, all.length - 12, all.length - 3, all.length]) {
    const page = await store.generations.list({ sort: 'fitness', order: 'desc', limit: 10, offset });
    expect(page).toMatchObject({ total: all.length, items: all.slice(offset, offset + 10) });
  }
  for (const { id: runId } of runs) {
    const own = all.filter((row) => row.runId === runId);
    expect(await store.runs.get(runId)).toMatchObject(tally(own));
    const some = own.filter(({ number, fitness }) => number <= 20 && fitness >= 0).sort((a, b) => a.id - b.id);
    const filter = { runId: [runId], familyId: [1, 2], maxNumber: 20, minFitness: 0 };
    expect(await store.generations.list({ ...FIRST_PAGE, ...filter })).toMatchObject({
      total: some.length,
      items: some,
    });

    for (const most of [2, 10, 1000]) {
      const [{ points, step }] = (await store.curves({ runId: [runId], points: most, limit: 9 })).series;
      expect(points.length).toBeLessThanOrEqual(most + 1);
      expect(points.map(({ id }) => plain.get(id))).toMatchObject(points);
      const covers = (row: (typeof own)[number]) =>
        points.some(({ number, fitness }) => Math.abs(number - row.number) < step && fitness >= row.fitness);
      expect(own.filter((row) => !covers(row))).toEqual([]);
    }
  }
});

test('a long curve is reduced, keeps its spike, and is whole when zoomed in', async () => {
  const store = await storeAt();
  const { id } = await store.runs.create(DOG);
  await store.runs.append(
    id,
    entries(6000, (number) => (number === 4321 ? Number.MAX_VALUE : number)),
  );
  const pointsOf = async (span = {}) => (await store.curves({ points: 1000, limit: 1, ...span })).series[0].points;
  const points = await pointsOf();
  expect(points.length).toBeGreaterThan(500);
  expect(points.length).toBeLessThanOrEqual(1001);
  expect(points).toContainEqual({ id: 4321, number: 4321, fitness: Number.MAX_VALUE });
  expect((await pointsOf({ minNumber: 11, maxNumber: 13 })).map(({ number }) => number)).toEqual([11, 12, 13]);
  await store.runs.append(id, [{ number: LAST_GENERATION, fitness: 0, genome: '' }]);
  expect((await pointsOf()).map(({ number }) => number)).toEqual([4321, LAST_GENERATION]);

  const numbers = [];
  for await (const slice of store.generations.scan({ minNumber: 3, maxNumber: 5990 }))
    numbers.push(...slice.map(({ number }) => number));
  expect(numbers).toEqual(
    entries(5990)
      .slice(2)
      .map(({ number }) => number),
  );
});

test('a page of very many generations is right in every order', async () => {
  const store = await storeAt();
  const { id } = await store.runs.create(DOG);
  await store.runs.append(id, entries(20_010));
  for (const owner of [{}, { familyId: [1, 2] }, { runId: [id] }])
    for (const sort of ['id', 'number', 'fitness'] as const) {
      const query = { ...owner, maxNumber: 20_008, maxFitness: 20_005, sort, limit: 2, offset: 1 };
      expect(await store.generations.list({ ...query, order: 'desc' })).toMatchObject({
        total: 20_005,
        items: [{ number: 20_004 }, { number: 20_003 }],
      });
    }
});

test('runs stay apart, a retry finds its run, and a resume finds the one that stopped there', async () => {
  const store = await storeAt();
  const begin = async (key: string, more = {}) => (await store.runs.create({ ...DOG, key, search: 's', ...more })).id;
  const [stopped, whole] = [await begin('a'), await begin('b')];
  await store.runs.append(stopped, entries(2));
  await store.runs.append(whole, entries(5));
  expect([await begin('a'), await begin('c', { resumesAfter: 2 })]).toEqual([stopped, stopped]);
  expect(await store.runs.append(stopped, [...entries(4), ...entries(4)])).toEqual({ added: 2 });
  expect(await begin('c', { resumesAfter: 2 })).toBe(stopped);

  const other = await store.runs.create({ species: 'man', action: 'walk' });
  await store.runs.append(other.id, entries(1));
  const { series, total } = await store.curves({ points: 9, limit: 2 });
  expect([total, series.map(({ runId }) => runId)]).toEqual([3, [whole, other.id]]);
});

test('a character that no run names is deleted a day after its last upload', async () => {
  const store = await storeAt();
  const start = Date.now();
  const clock = vi.spyOn(Date, 'now');
  onTestFinished(() => clock.mockRestore());
  const upload = async (name: string, hours: number): Promise<string> => {
    clock.mockReturnValue(start + hours * 3_600_000);
    return (await store.characters.add(Buffer.from(`glTF ${name}`))).hash;
  };
  const claim = (character: string) => store.runs.create({ ...DOG, character });
  const [named, forgotten, renewed] = [await upload('a', 0), await upload('b', 0), await upload('c', 0)];
  await claim(named);
  await upload('c', 23);
  await upload('d', 25);
  await expect(claim(forgotten)).rejects.toMatchObject({ reason: 'not-found' });
  for (const character of [named, renewed]) expect(await claim(character)).toMatchObject({ character });
});

test('a character and a scene are stored once, and go with their last run', async () => {
  const file = join(scratch(), 'a.db');
  const store = await storeAt(file);
  const db = await openDatabase(file);
  const counts = () =>
    ['characters', 'scenes', 'genomes', 'peaks'].map((table) => db.value(`select count(*) from ${table}`));
  for (const _ of [1, 2]) {
    const { hash } = await store.characters.add(GLB);
    const { id } = await store.runs.create({ ...DOG, character: hash, scene: { seed: 1 } });
    await store.runs.append(id, entries(1001));
  }
  await store.runs.delete(1, { cascade: true });
  expect(counts().slice(0, 3)).toEqual([1, 1, 1001]);
  await store.actions.delete(1, { cascade: true });
  expect(counts()).toEqual([0, 0, 0, 0]);
  expect(await store.species.get(1)).toMatchObject({ families: 0, generations: 0, bestFitness: null });
  db.close();
});

test('names that differ only in how their accents are encoded are one', async () => {
  const store = await storeAt();
  const [typed, fromAMac] = ['b\u00eate', 'be\u0302te'];
  const first = await store.runs.create({ ...DOG, species: fromAMac });
  expect(await store.runs.create({ ...DOG, species: typed })).toMatchObject({ familyId: first.familyId });
  for (const query of [{ name: fromAMac }, { contains: fromAMac }])
    expect((await store.species.list({ ...FIRST_PAGE, ...query })).items).toMatchObject([{ name: typed }]);
});
