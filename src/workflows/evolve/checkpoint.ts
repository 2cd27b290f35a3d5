import * as z from 'zod';
import { digest } from '../../core/digest.ts';
import { badInput, GambolError, locate } from '../../core/errors.ts';
import { checkData } from '../../formats/json/check.ts';
import { childOf } from '../../formats/json/path.ts';
import { parseJson } from '../../formats/scene-json.ts';
import { decodeText } from '../../formats/text.ts';
import { REVISION } from '../../worlds/creature/exercise.ts';
import { type Evolution, evolutionSchema, optimiserOf } from '../../worlds/creature/search/evolution.ts';
import type { Lesson } from '../../worlds/creature/search/lesson.ts';
import type { Source } from '../host.ts';
import { AFRESH, type CheckpointFile, changedSince, fromLaterRelease } from '../outputs/checkpoint-file.ts';

const VERSION = 1;

const checkpointSchema = z.strictObject({
  version: z.literal(VERSION),
  kind: z.literal('checkpoint'),
  searches: z.array(
    z.strictObject({
      action: z.string(),
      fingerprint: z.record(z.string(), z.union([z.string(), z.number(), z.null()])),
      evolution: evolutionSchema,
    }),
  ),
});

type Search = z.output<typeof checkpointSchema>['searches'][number];

/** All that steers a search, under the names that a user knows. When it ends is left out, so that can be changed. */
export function fingerprintOf(lesson: Lesson): Search['fingerprint'] {
  const { action, exercise, search, seed, weights, ranges, saved } = lesson;
  const { optimizer, runSeconds = null, instances, population, keep, children } = search;
  const { crossover, mutationRate, mutationSize } = search;
  const breeding = optimizer === 'cma' ? { population } : { keep, children, crossover, mutationRate, mutationSize };
  const settings = Object.entries({ optimizer, runSeconds, instances, ...breeding });
  return {
    'the revision of the simulation': REVISION,
    'the body': digest(exercise.body),
    'the action': action.name,
    speed: action.speed ?? null,
    turnRate: action.turnRate,
    controller: exercise.controller,
    assist: exercise.assist,
    seed,
    ...Object.fromEntries(settings.map(([name, value]) => [`search.${name}`, value])),
    'the fitness': digest(weights),
    'the set of genes': digest(ranges),
    'the genome to start from': digest(saved?.genes ?? null),
  };
}

function checkFit({ action, fingerprint, evolution }: Search, lesson: Lesson): void {
  const changed = Object.entries(fingerprintOf(lesson)).find(([name, now]) => fingerprint[name] !== now);
  if (changed) {
    const [name, now] = changed;
    const [before, after] = [fingerprint[name], now].map((value) => value ?? 'the default');
    const change = String(now).startsWith('#') ? 'has changed' : `was ${before} and is now ${after}`;
    throw changedSince(`${name} ${change}`, { place: action });
  }
  const genes = Object.keys(lesson.ranges);
  const whole = [...evolution.shortlist, evolution.start].every((one) => genes.every((gene) => gene in one.genes));
  if (!whole || !evolution[lesson.search.optimizer])
    throw badInput(`is damaged. Restore the file, ${AFRESH}`, { place: action });
  optimiserOf(lesson, evolution);
}

function parseCheckpoint(bytes: Uint8Array): Search[] {
  try {
    const data = parseJson(decodeText(bytes));
    if (childOf(data, 'kind') !== 'checkpoint') throw badInput('', { place: 'kind' });
    if (!(Number(childOf(data, 'version')) > VERSION)) return checkData(checkpointSchema, data).searches;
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
  private readonly searches = new Map<string, Search>();

  constructor(file: CheckpointFile) {
    this.file = file;
  }

  /** Searches for actions that are not among the lessons are carried along untouched. */
  async load(source: Source, lessons: Lesson[]): Promise<void> {
    try {
      for (const search of parseCheckpoint(await source.read())) this.searches.set(search.action, search);
      for (const lesson of lessons) {
        const search = this.searches.get(lesson.stem);
        if (search) checkFit(search, lesson);
      }
    } catch (error) {
      throw locate(error, { file: source.name });
    }
  }

  evolutionOf({ stem }: Lesson): Evolution | undefined {
    return this.searches.get(stem)?.evolution;
  }

  async save(lesson: Lesson, evolution: Evolution): Promise<void> {
    this.searches.set(lesson.stem, { action: lesson.stem, fingerprint: fingerprintOf(lesson), evolution });
    await this.file.save(() => ({ version: VERSION, kind: 'checkpoint', searches: [...this.searches.values()] }));
  }

  /** Removes the file, unless it also holds searches that these lessons did not finish. */
  async removeAfter(lessons: Lesson[]): Promise<void> {
    const others = [...this.searches.keys()].some((action) => !lessons.some(({ stem }) => stem === action));
    if (!others) await this.file.remove();
  }
}
