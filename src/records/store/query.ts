// The parts of SQL that the tables share. Only constants go into its text: all that a user gives is bound.
import { composed } from '../../core/accents.ts';
import { RecordsError } from '../errors.ts';
import type { Page } from '../types.ts';
import type { Connection, Values } from './connection.ts';

export class Filter {
  readonly values: Values = {};
  private readonly conditions: string[] = [];

  /** `condition` has one `?`. With no value there is no condition. */
  and(condition: string, value: string | number | undefined): this {
    if (value === undefined) return this;
    const name = `value${this.conditions.length}`;
    this.values[name] = value;
    this.conditions.push(condition.replace('?', `:${name}`));
    return this;
  }

  among(column: string, ids: number[] = []): this {
    if (ids.length <= 1) return this.and(`${column} = ?`, ids[0]);
    return this.and(`${column} in (select value from json_each(?))`, JSON.stringify(ids));
  }

  containing(text: string, part: string | undefined): this {
    return this.and(`instr(lower(${text}), lower(?))`, part && composed(part));
  }

  get sql(): string {
    return this.conditions.join(' and ') || 'true';
  }
}

interface Paging {
  order: 'asc' | 'desc';
  limit: number;
  offset: number;
}

/** A page of the rows of `select`. `sort` is one of its columns, and rows that lack it come last. */
export function pageOf<Row>(
  db: Connection,
  select: string,
  filter: Filter,
  { sort, order, limit, offset }: Paging & { sort: string },
  total = db.value(`select count(*) from (${select})`, filter.values) ?? 0,
): Page<Row> {
  const by = ['name', 'species', 'action'].includes(sort) ? `"${sort}" collate nocase` : `"${sort}"`;
  const items = db.all<Row>(
    `select * from (${select}) order by ${by} ${order} nulls last, id ${order} limit :limit offset :offset`,
    { ...filter.values, limit, offset },
  );
  return { items, total };
}

export function found<Row>(row: Row | undefined, noun: string, id: number | string): Row {
  if (row !== undefined) return row;
  throw new RecordsError('not-found', `There is no ${noun} ${id}.`);
}

export function stillReferredTo(what: string, count: number, [one, many]: [string, string]): RecordsError {
  const [others, them] = count === 1 ? [`1 ${one} still refers`, 'that'] : [`${count} ${many} still refer`, 'those'];
  return new RecordsError('conflict', `${what} cannot be deleted, as ${others} to it. Delete ${them} first.`);
}

export const timeOf = (column: string): string => `strftime('%Y-%m-%dT%H:%M:%fZ', ${column} / 1000.0, 'unixepoch')`;

/** The columns of a table that keeps a tally of its generations. */
export const tallyOf = (table: string): string =>
  `${table}.generations, ${table}.best_fitness as bestFitness, ${table}.best_generation_id as bestGenerationId`;

/** The names of the family `f`, and the joins that they need. */
export const NAMES = 's.name as species, a.name as action';
export const WITH_NAMES = 'cross join species s on s.id = f.species_id cross join actions a on a.id = f.action_id';
