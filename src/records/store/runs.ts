import { createHash } from 'node:crypto';
import type * as z from 'zod';
import type { NewRun, Page, Run, RunChanges, runQuery, StoredCharacter } from '../types.ts';
import type { Connection } from './connection.ts';
import { Filter, found, NAMES, pageOf, stillReferredTo, tallyOf, timeOf, WITH_NAMES } from './query.ts';

const hashOf = (contents: string | Uint8Array): string => createHash('sha256').update(contents).digest('hex');

/** How long an uploaded character waits for a run to name it. */
const CLAIM_MS = 24 * 3600 * 1000;

const SORTS = { id: 'id', generations: 'generations', bestFitness: 'best_fitness' };

const selectFrom = (runs: string): string =>
  `select r.id, family_id as familyId, ${NAMES}, label, character, ${timeOf('created_at')} as createdAt, ${tallyOf('r')}
    from ${runs} r cross join families f on f.id = family_id ${WITH_NAMES}`;

/** The runs, with their scenes and characters. Each of those is stored once, and goes with the last run that has it. */
export class Runs {
  private readonly db: Connection;

  constructor(db: Connection) {
    this.db = db;
  }

  list({ familyId, sort, order, limit, offset }: z.output<typeof runQuery>): Page<Run> {
    const filter = new Filter().among('family_id', familyId);
    const page = `(select * from runs where id in (select id from runs where ${filter.sql}
      order by ${SORTS[sort]} ${order} nulls last, id ${order} limit :limit offset :skipped))`;
    const total = this.db.value(`select count(*) from runs where ${filter.sql}`, filter.values);
    filter.values.skipped = offset;
    return pageOf(this.db, selectFrom(page), filter, { sort, order, limit, offset: 0 }, total);
  }

  get(id: number): Run {
    return found(this.db.first<Run>(`${selectFrom('runs')} where r.id = :id`, { id }), 'run', id);
  }

  /** The run that a request means, if it is there already. */
  find({ key, search, resumesAfter }: Partial<NewRun>): number | undefined {
    const keyed = key === undefined ? undefined : this.db.value('select id from runs where key = :key', { key });
    if (keyed !== undefined || search === undefined || resumesAfter === undefined) return keyed;
    // Of several runs of the same search, it is the newest that has not gone further.
    return this.db.value(
      `select id from runs where search = :search
        order by exists (select 1 from generations where run_id = runs.id and number > :resumesAfter), id desc limit 1`,
      { search, resumesAfter },
    );
  }

  /** A run that is resumed takes the key of the request, which then finds it however far it has gone. */
  adopt(id: number, { key }: NewRun): void {
    if (key !== undefined) this.db.run('update runs set key = :key where id = :id and key is not :key', { id, key });
  }

  insert(familyId: number, run: Omit<NewRun, 'species' | 'action'>, isDefault = false): number {
    const { key = null, search = null, label = '', character = null } = run;
    if (character)
      found(this.db.value('select 1 from characters where hash = :character', { character }), 'character', character);
    const json = run.scene && JSON.stringify(run.scene);
    const scene = json ? hashOf(json) : null;
    if (json) this.db.run('insert or ignore into scenes values (:scene, :json)', { scene, json });
    this.db.run('update families set runs = runs + 1 where id = :familyId', { familyId });
    const id = this.db.run(
      `insert into runs (family_id, key, search, is_default, label, scene, character, created_at)
        values (:familyId, :key, :search, :isDefault, :label, :scene, :character, :now)`,
      { familyId, key, search, isDefault: Number(isDefault), label, scene, character, now: Date.now() },
    );
    this.deleteUnclaimed();
    return id;
  }

  /** The run for a family's generations that name none. */
  defaultOf(familyId: number): number {
    const select = 'select id from runs indexed by default_runs where family_id = :familyId and is_default';
    return this.db.value(select, { familyId }) ?? this.insert(familyId, {}, true);
  }

  /** Nobody asked for a default run, so an empty one must not keep its family from being deleted. */
  deleteIfUnwanted(id: number): void {
    if (this.db.value('select 1 from runs where id = :id and is_default and generations = 0', { id })) this.delete(id);
  }

  update(id: number, { label }: RunChanges): Run {
    this.db.run('update runs set label = :label where id = :id', { id, label });
    return this.get(id);
  }

  delete(id: number): void {
    const { generations, familyId, character } = this.get(id);
    if (generations > 0) throw stillReferredTo(`Run ${id}`, generations, ['generation', 'generations']);
    const scene = this.db.value<string>('delete from runs where id = :id returning scene', { id }) ?? null;
    this.db.run('update families set runs = runs - 1 where id = :familyId', { familyId });
    for (const [kind, hash] of Object.entries({ scene, character }))
      this.db.run(`delete from ${kind}s where hash = :hash and not exists (select 1 from runs where ${kind} = :hash)`, {
        hash,
      });
  }

  /** The run whose character and scene play this one's genomes: itself, or else its family's newest with a character. */
  castOf(id: number): number | undefined {
    const { familyId, character } = this.get(id);
    if (character) return id;
    // A run with a scene of its own was of some other character.
    if (this.sceneOf(id)) return undefined;
    const select =
      'select id from runs where family_id = :familyId and +character is not null order by id desc limit 1';
    return this.db.value(select, { familyId });
  }

  sceneOf(id: number): object | undefined {
    const json = this.db.value<string>('select json from runs join scenes on hash = scene where id = :id', { id });
    return json && JSON.parse(json);
  }

  characterOf(id: number): Uint8Array<ArrayBuffer> | undefined {
    const select = 'select glb from runs join characters on hash = character where id = :id';
    const glb = this.db.value<ArrayBuffer>(select, { id });
    return glb && new Uint8Array(glb);
  }

  addCharacter(glb: Uint8Array): StoredCharacter {
    const hash = hashOf(glb);
    this.db.run('insert or ignore into characters values (:hash, :glb)', { hash, glb });
    this.db.run('insert or replace into uploads values (:hash, :now)', { hash, now: Date.now() });
    this.deleteUnclaimed();
    return { hash, bytes: glb.length };
  }

  private deleteUnclaimed(): void {
    this.db.run(
      `delete from characters where hash in (select hash from uploads
        where uploaded_at < :before and not exists (select 1 from runs where character = uploads.hash))`,
      { before: Date.now() - CLAIM_MS },
    );
  }
}
