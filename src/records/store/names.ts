import type * as z from 'zod';
import { composed } from '../../core/accents.ts';
import { quote } from '../../formats/text.ts';
import { RecordsError } from '../errors.ts';
import type { Named, NewNamed, namedQuery, Page } from '../types.ts';
import type { Connection } from './connection.ts';
import { Filter, found, pageOf, stillReferredTo } from './query.ts';

/** The species, or the actions. Their names are kept composed, so that one from a Mac's file name is not a second. */
export class Names {
  private readonly db: Connection;
  private readonly noun: 'species' | 'action';
  private readonly table: string;

  constructor(db: Connection, noun: Names['noun']) {
    this.db = db;
    this.noun = noun;
    this.table = noun === 'action' ? 'actions' : 'species';
  }

  list(query: z.output<typeof namedQuery>): Page<Named> {
    const filter = new Filter().and('name = ?', query.name && composed(query.name)).containing('name', query.contains);
    const total = this.db.value(`select count(*) from ${this.table} where ${filter.sql}`, filter.values);
    return pageOf(this.db, this.select(filter.sql), filter, query, total);
  }

  get(id: number): Named {
    return found(this.db.first<Named>(this.select('n.id = :id'), { id }), this.noun, id);
  }

  create({ name }: NewNamed): Named {
    this.checkFree(name);
    return this.get(this.ensure(name));
  }

  /** The id of the one with this name, which is created if need be. */
  ensure(name: string): number {
    return this.idOf(name) ?? this.db.run(`insert into ${this.table} (name) values (:name)`, { name: composed(name) });
  }

  update(id: number, { name }: NewNamed): Named {
    if (this.get(id).name !== composed(name)) this.checkFree(name);
    this.db.run(`update ${this.table} set name = :name where id = :id`, { id, name: composed(name) });
    return this.get(id);
  }

  delete(id: number): void {
    const { name, families } = this.get(id);
    if (families > 0) throw stillReferredTo(`The ${this.noun} ${quote(name)}`, families, ['family', 'families']);
    this.db.run(`delete from ${this.table} where id = :id`, { id });
  }

  /** One of the families that it is in. */
  anyFamily(id: number): number | undefined {
    return this.db.value(`select id from families where ${this.noun}_id = :id limit 1`, { id });
  }

  private idOf(name: string): number | undefined {
    return this.db.value(`select id from ${this.table} where name = :name`, { name: composed(name) });
  }

  private checkFree(name: string): void {
    const id = this.idOf(name);
    if (id === undefined) return;
    throw new RecordsError('conflict', `The ${this.noun} ${id} is already named ${quote(name)}. Give another name.`);
  }

  /** Beside one max(), SQLite takes a bare column from the row that has the maximum. */
  private select(where: string): string {
    return `select n.id, name, count(f.id) as families, coalesce(sum(generations), 0) as generations,
        max(best_fitness) as bestFitness, best_generation_id as bestGenerationId
      from ${this.table} n left join families f on f.${this.noun}_id = n.id where ${where} group by n.id`;
  }
}
