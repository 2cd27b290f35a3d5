// The PHP routes of the Iowa State project sdmay18-04, for its clients. Every value in a reply is a string.
import type { Hono } from 'hono';
import * as z from 'zod';
import type { Scanned } from '../records/store/scan.ts';
import type { Store } from '../records/store/store.ts';
import { type Family, generationNumber, id, MOST_PER_PAGE, type Named, name, type Page } from '../records/types.ts';
import { refuseMethod } from './api.ts';
import type { Context, Environment } from './body.ts';
import { Fields } from './legacy-fields.ts';

type Row = Record<string, string>;
type Answer = (fields: Fields) => Promise<Row | AsyncIterable<Row[]>>;

const familyRow = ({ id, speciesId, actionId }: Family): Row => ({
  family_id: String(id),
  species_id: String(speciesId),
  action_id: String(actionId),
});

const generationRow = ({ familyId, number, fitness, genome }: Scanned): Row => ({
  family_id: String(familyId),
  generation_number: String(number),
  fitness_score: String(fitness),
  muscle_genome: genome,
});

interface Table<Item> {
  list(query: { sort: 'id'; order: 'asc'; limit: number; offset: number }): Promise<Page<Item>>;
  get(id: number): Promise<Item>;
  delete(id: number): Promise<void>;
}

async function* everyRow<Item>(table: Table<Item>, rowOf: (item: Item) => Row): AsyncGenerator<Row[]> {
  for (let offset = 0, total = 1; offset < total; offset += MOST_PER_PAGE) {
    const page = await table.list({ sort: 'id', order: 'asc', limit: MOST_PER_PAGE, offset });
    total = page.total;
    yield page.items.map(rowOf);
  }
}

function tableRoutes<Item>(
  noun: string,
  table: Table<Item>,
  rowOf: (item: Item) => Row,
  create: (fields: Fields) => Promise<Item>,
): Record<string, Answer> {
  const key = `${noun}_id`;
  // An id that is not there, such as 0, is not found rather than malformed.
  const get = (fields: Fields): Promise<Item> => table.get(fields.number(key, z.int()));
  return {
    [`${noun}/get`]: async (fields) => (fields.has(key) ? rowOf(await get(fields)) : everyRow(table, rowOf)),
    [`${noun}/new`]: async (fields) => rowOf(await create(fields)),
    async [`${noun}/delete`](fields) {
      const item = await get(fields);
      await table.delete(fields.number(key, id));
      return rowOf(item);
    },
  };
}

const namedRoutes = (noun: string, table: Store['species']): Record<string, Answer> =>
  tableRoutes<Named>(
    noun,
    table,
    (item) => ({ [`${noun}_id`]: String(item.id), [`${noun}_name`]: item.name }),
    (fields) => table.ensure({ name: fields.text(`${noun}_name`, name) }),
  );

function generationRoutes({ generations }: Store): Record<string, Answer> {
  async function* rowsOf(slices: AsyncIterable<Scanned[]>): AsyncGenerator<Row[]> {
    for await (const slice of slices) yield slice.map(generationRow);
  }
  return {
    'generation/new': async (fields) =>
      generationRow(
        await generations.create({
          familyId: fields.number('family_id', id),
          number: fields.number('generation_number', generationNumber),
          fitness: fields.number('fitness_score', z.number()),
          genome: fields.text('muscle_genome'),
        }),
      ),
    async 'generation/get'(fields) {
      const bound = (name: string): number | undefined => fields.number(name, z.number().optional());
      const filter = {
        familyId: fields.numbers('family_id', z.int()),
        minNumber: bound('generation') ?? bound('gen_min'),
        maxNumber: bound('generation') ?? bound('gen_max'),
        minFitness: bound('fitness_min'),
        maxFitness: bound('fitness_max'),
      };
      return rowsOf(generations.scan(filter));
    },
  };
}

/** One JSON list, made only as fast as the client takes it. */
async function streamList(c: Context, slices: AsyncIterable<Row[]>): Promise<Response> {
  const iterator = slices[Symbol.asyncIterator]();
  // A fault in the first slice can still be given its status.
  let next = await iterator.next();
  let opened = false;
  const list = new ReadableStream<Uint8Array>({
    async pull(stream) {
      while (!next.done && next.value.length === 0) next = await iterator.next();
      if (next.done) {
        stream.enqueue(Buffer.from(opened ? ']' : '[]'));
        return stream.close();
      }
      stream.enqueue(Buffer.from(`${opened ? ',' : '['}${JSON.stringify(next.value).slice(1, -1)}`));
      opened = true;
      next = await iterator.next();
    },
    cancel: async () => void (await iterator.return?.()),
  });
  return c.body(list, 200, { 'content-type': 'application/json' });
}

export function legacyRoutesOf(store: Store): { methods: string[]; path: string; answer: Answer }[] {
  const routes = {
    ...namedRoutes('species', store.species),
    ...namedRoutes('action', store.actions),
    ...tableRoutes<Family>('family', store.families, familyRow, (fields) =>
      store.families.ensure({ speciesId: fields.number('species_id', id), actionId: fields.number('action_id', id) }),
    ),
    ...generationRoutes(store),
  };
  return Object.entries(routes).map(([route, answer]) => ({
    // A GET must change nothing: any page can cause one, with no Origin.
    methods: route.endsWith('/get') ? ['GET', 'POST'] : ['POST'],
    path: `/php/${route}.php`,
    answer,
  }));
}

export function addLegacyRoutes(app: Hono<Environment>, store: Store): void {
  for (const { methods, path, answer } of legacyRoutesOf(store)) {
    app.on(methods, path, async (c) => {
      const reply = await answer(await Fields.of(c));
      return Symbol.asyncIterator in reply ? streamList(c, reply as AsyncIterable<Row[]>) : c.json(reply);
    });
    app.all(path, (c) => refuseMethod(c, methods));
  }
}
