import * as z from 'zod';
import { digest } from '../../core/digest.ts';
import { badInput, GambolError, locate } from '../../core/errors.ts';
import { checkData } from '../../formats/json/check.ts';
import { childOf } from '../../formats/json/path.ts';
import { parseJson } from '../../formats/scene-json.ts';
import { decodeText } from '../../formats/text.ts';
import { freeGenes } from '../../worlds/creature/genes.ts';
import { withGenesOf } from '../../worlds/creature/search/carry-over.ts';
import { type Evolution, evolutionSchema } from '../../worlds/creature/search/evolution.ts';
import type { Lesson } from '../../worlds/creature/search/lesson.ts';
import type { Source } from '../host.ts';
import { AFRESH, type CheckpointFile, changedSince, fromLaterRelease } from '../outputs/checkpoint-file.ts';
import type { Job } from './job.ts';
import { changeBetween, originOf, originSchema } from './origin.ts';

const VERSION = 1;

const searchSchema = z.strictObject({ action: z.string(), origin: originSchema, evolution: evolutionSchema });

type Search = z.output<typeof searchSchema>;

/** Each search has a checksum of its own, so that the studio can drop one. */
const sealed = (search: Search): object => ({ ...search, checksum: digest(search) });

const checkpointSchema = z.strictObject({
  version: z.literal(VERSION),
  kind: z.literal('checkpoint'),
  searches: z.array(
    z
      .looseObject({})
      .refine(({ checksum, ...search }) => checksum === digest(search))
      .transform(({ checksum: _, ...search }): unknown => search)
      .pipe(searchSchema),
  ),
});

/** Whether every genome of a search has the genes that its origin lists. */
function isWhole({ origin, evolution }: Search, { search }: Lesson): boolean {
  const { cma, genetic, shortlist, start } = evolution;
  const { ranges } = origin.made;
  const points = [...(cma ? [cma.mean] : []), ...(genetic?.kept.map(({ genome }) => genome) ?? [])];
  return (
    evolution[search.optimizer] !== undefined &&
    points.every(({ length }) => length === freeGenes(ranges).length) &&
    [...shortlist, start].every(({ genes }) => Object.keys(ranges).every((gene) => gene in genes))
  );
}

function parseCheckpoint(bytes: Uint8Array): Search[] {
  try {
    const data = parseJson(decodeText(bytes));
    if (childOf(data, 'kind') !== 'checkpoint') throw badInput('', { place: 'kind' });
    const version = childOf(data, 'version');
    if (!(typeof version === 'number' && version > VERSION)) return checkData(checkpointSchema, data).searches;
  } catch (error) {
    if (!(error instanceof GambolError)) throw error;
    const where = error.place ? ` at ${error.place}` : '';
    throw badInput(`is not a checkpoint, or is damaged${where}. Name another, ${AFRESH}`);
  }
  throw fromLaterRelease();
}

/** The state of every action's search, and the file that keeps it. */
export class Checkpoint {
  readonly file: CheckpointFile;
  private readonly job: Job;
  private readonly searches = new Map<string, Search>();
  /** Searches from another release, in this one's genes. Each stays in the file as it was until it is scored again. */
  private readonly carried = new Map<string, Evolution>();

  constructor(file: CheckpointFile, job: Job) {
    this.file = file;
    this.job = job;
  }

  /** Searches for actions that are not among the lessons are carried along untouched. */
  async load(source: Source, lessons: Lesson[]): Promise<void> {
    try {
      for (const search of parseCheckpoint(await source.read())) this.searches.set(search.action, search);
      for (const lesson of lessons) this.adopt(lesson);
    } catch (error) {
      throw locate(error, { file: source.name });
    }
    for (const stem of this.carried.keys())
      this.job.subject.opened.warn(
        `${source.name}: ${stem}: this release simulates the creature differently, so the saved genomes are scored again, and the search goes on from them.`,
      );
  }

  evolutionOf({ stem }: Lesson): Evolution | undefined {
    return this.carried.get(stem) ?? this.searches.get(stem)?.evolution;
  }

  /** Whether the scores of `evolutionOf` are another release's. */
  isStale({ stem }: Lesson): boolean {
    return this.carried.has(stem);
  }

  async save(lesson: Lesson, evolution: Evolution): Promise<void> {
    this.carried.delete(lesson.stem);
    this.searches.set(lesson.stem, { action: lesson.stem, origin: originOf(this.job, lesson), evolution });
    const searches = [...this.searches.values()];
    await this.file.save(() => ({ version: VERSION, kind: 'checkpoint', searches: searches.map(sealed) }));
  }

  /** Removes the file, unless it also holds searches that these lessons did not finish. */
  async removeAfter(lessons: Lesson[]): Promise<void> {
    const others = [...this.searches.keys()].some((action) => !lessons.some(({ stem }) => stem === action));
    if (!others) await this.file.remove();
  }

  private adopt(lesson: Lesson): void {
    const search = this.searches.get(lesson.stem);
    if (!search) return;
    const { action: place, origin, evolution } = search;
    const now = originOf(this.job, lesson);
    const change = changeBetween(origin, now);
    if (change) throw changedSince(change, { place });
    if (!isWhole(search, lesson)) throw badInput(`is damaged. Restore the file, ${AFRESH}`, { place });
    if (digest(origin.made) !== digest(now.made))
      this.carried.set(lesson.stem, withGenesOf(lesson, evolution, origin.made.ranges));
  }
}
