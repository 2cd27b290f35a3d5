import type * as z from 'zod';
import { type Entry, type Generation, type generationQuery, isPlain, type Page } from '../types.ts';
import type { Connection } from './connection.ts';
import { Filter, found, NAMES, timeOf, WITH_NAMES } from './query.ts';
import { refreshSummaries } from './summaries.ts';

type Query = z.output<typeof generationQuery>;
export type GenerationFilter = Omit<Query, 'sort' | 'order' | 'limit' | 'offset'>;

export type WithGenome = Generation & { genome: string };

interface Owner {
  runId: number;
  familyId: number;
}

/** Each is the order of an index, so that a page needs no sorting. */
const SORTS = { id: ['id'], number: ['number', 'fitness', 'id'], fitness: ['fitness', 'number', 'id'] };

const SELECT = `select g.id, g.family_id as familyId, ${NAMES}, run_id as runId, number, fitness,
    mean_fitness as meanFitness, ${timeOf('g.created_at')} as createdAt
  from generations g cross join families f on f.id = g.family_id ${WITH_NAMES}`;

const pack = (genome: string): string | Uint8Array => (isPlain(genome) ? genome : Buffer.from(genome, 'utf16le'));

export const unpack = (genome: string | ArrayBuffer): string =>
  typeof genome === 'string' ? genome : Buffer.from(genome).toString('utf16le');

/** A page is picked from so many matches in no time. */
const FEW = 20_000;
/** Sorting a match costs about as much as passing over so many rows that do not match. */
const SORTING_COST = 2;

/** A plus before a column keeps SQLite from its index. With `sort`, no bound on another column chooses the index. */
export function filterOf(query: GenerationFilter, sort?: Query['sort']): Filter {
  const [number, fitness] = ['number', 'fitness'].map((column) => (sort && sort !== column ? `+${column}` : column));
  return new Filter()
    .among('run_id', query.runId)
    .among(query.runId?.length ? '+family_id' : 'family_id', query.familyId)
    .and(`${number} >= ?`, query.minNumber)
    .and(`${number} <= ?`, query.maxNumber)
    .and(`${fitness} >= ?`, query.minFitness)
    .and(`${fitness} <= ?`, query.maxFitness);
}

/** Left to itself, SQLite may read all of several families through another index, and sort them. */
function sortedSource({ runId, familyId, sort }: Query): string {
  const owner = runId?.length ? ['run'] : familyId?.length ? ['family'] : [];
  const columns = sort === 'id' ? owner : [...owner, sort];
  return columns.length > 0 ? `indexed by generations_by_${columns.join('_')}` : 'not indexed';
}

export class Generations {
  private readonly db: Connection;

  constructor(db: Connection) {
    this.db = db;
  }

  list(query: Query): Page<Generation> {
    const total = this.count(query);
    const limit = Math.min(query.limit, total - query.offset);
    if (limit <= 0) return { items: [], total };
    // Rows are skipped one by one, so a late page is counted from the far end.
    const fromEnd = total - query.offset - limit;
    const backwards = fromEnd < query.offset;
    const by = (table: string, descending: boolean): string =>
      SORTS[query.sort].map((column) => `${table}.${column} ${descending ? 'desc' : 'asc'}`).join(', ');
    const offset = backwards ? fromEnd : query.offset;
    // A walk along the index of the sort may meet every other row first, since later generations tend to be fitter.
    const walks = total > FEW && (offset > FEW || SORTING_COST * total > this.tally(query) - total);
    const { sql, values } = filterOf(query, walks ? query.sort : undefined);
    const descending = query.order === 'desc';
    const items = this.select(
      `g.id in (select id from generations page ${walks ? sortedSource(query) : ''} where ${sql}
        order by ${by('page', descending !== backwards)} limit :limit offset :offset) order by ${by('g', descending)}`,
      { ...values, limit, offset },
    );
    return { items, total };
  }

  get(id: number): WithGenome {
    const generation = found(this.select('g.id = :id', { id }).at(0), 'generation', id);
    const genome = this.db.value<string | ArrayBuffer>('select genome from genomes where generation_id = :id', { id });
    return { ...generation, genome: unpack(genome ?? '') };
  }

  entriesOf(runId: number, lastNumber: number): Entry[] {
    const rows = this.db.all<Entry>(
      `select number, fitness, mean_fitness as meanFitness, genome from generations join genomes on generation_id = id
        where run_id = :runId and number <= :lastNumber order by number`,
      { runId, lastNumber },
    );
    return rows.map((row) => ({ ...row, genome: unpack(row.genome) }));
  }

  /** Gives their ids. */
  insert(owner: Owner, entries: Entry[]): number[] {
    const now = Date.now();
    const ids = entries.map(({ number, fitness, meanFitness = null, genome }) => {
      const id = this.db.run(
        `insert into generations (family_id, run_id, number, fitness, mean_fitness, created_at)
          values (:familyId, :runId, :number, :fitness, :meanFitness, :now)`,
        { ...owner, number, fitness, meanFitness, now },
      );
      this.db.run('insert into genomes values (:id, :genome)', { id, genome: pack(genome) });
      return id;
    });
    const numbers = entries.map(({ number }) => number);
    refreshSummaries(this.db, owner, numbers, entries.length);
    return ids;
  }

  /** The entries whose numbers are neither in the run nor earlier in the list. */
  newTo(runId: number, entries: Entry[]): Entry[] {
    const rows = this.db.all<{ bucket: number }>(
      'select bucket from peaks where run_id = :runId and shift = 0 and bucket in (select value from json_each(:numbers))',
      { runId, numbers: JSON.stringify(entries.map(({ number }) => number)) },
    );
    const taken = new Set(rows.map(({ bucket }) => bucket));
    return entries.filter(({ number }) => !taken.has(number) && taken.add(number));
  }

  update(id: number, changes: Partial<Entry>): WithGenome {
    const before = this.get(id);
    const { number = before.number, fitness = before.fitness, meanFitness = before.meanFitness, genome } = changes;
    this.db.run(
      'update generations set number = :number, fitness = :fitness, mean_fitness = :meanFitness where id = :id',
      { id, number, fitness, meanFitness },
    );
    if (genome !== undefined)
      this.db.run('update genomes set genome = :genome where generation_id = :id', { id, genome: pack(genome) });
    refreshSummaries(this.db, before, [before.number, number], 0);
    return this.get(id);
  }

  /** Gives the run that it was in. */
  delete(id: number): number {
    const before = this.get(id);
    this.db.run('delete from generations where id = :id', { id });
    refreshSummaries(this.db, before, [before.number], -1);
    return before.runId;
  }

  /** Deletes up to `most` of a run's, and says how many that was. */
  deleteSome(owner: Owner, most: number): number {
    const rows = this.db.all<{ number: number }>(
      'delete from generations where id in (select id from generations where run_id = :runId limit :most) returning number',
      { runId: owner.runId, most },
    );
    const numbers = rows.map(({ number }) => number);
    refreshSummaries(this.db, owner, numbers, -rows.length);
    return rows.length;
  }

  private count(query: Query): number {
    const { minNumber, maxNumber, minFitness, maxFitness } = query;
    if ((minNumber ?? maxNumber ?? minFitness ?? maxFitness) === undefined) return this.tally(query);
    const { sql, values } = filterOf(query);
    return this.db.value(`select count(*) from generations where ${sql}`, values) ?? 0;
  }

  /** All the generations of the chosen runs or families, whatever their number and fitness. */
  private tally({ runId = [], familyId }: Query): number {
    const [table, column] = runId.length > 0 ? ['runs', 'family_id'] : ['families', 'id'];
    const { sql, values } = new Filter().among('id', runId).among(column, familyId);
    return this.db.value(`select sum(generations) from ${table} where ${sql}`, values) ?? 0;
  }

  private select(where: string, values: Filter['values']): Generation[] {
    return this.db.all<Generation>(`${SELECT} where ${where}`, values);
  }
}
