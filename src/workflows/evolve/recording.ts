// What `evolve` puts in the records, and where.
import { digest } from '../../core/digest.ts';
import { badInput } from '../../core/errors.ts';
import { recordsClient } from '../../records/client.ts';
import { type Place, Recorder } from '../../records/recorder.ts';
import { DEFAULT_FILE, studioAddress } from '../../records/target.ts';
import type { Entry, NewRun } from '../../records/types.ts';
import type { Evolution } from '../../worlds/creature/search/evolution.ts';
import type { Lesson } from '../../worlds/creature/search/lesson.ts';
import type { OpenCreature } from '../open-creature.ts';
import { withChoices } from './choices.ts';
import { glbWith } from './contents.ts';
import { genomeOf } from './genome.ts';
import type { Job } from './job.ts';
import { originOf } from './origin.ts';

export interface Recording {
  /** Begins the run of a lesson, which may have come this far. The result is to be called after each generation. */
  begin(lesson: Lesson, resumed: Evolution | undefined): (evolution: Evolution) => void;
  /** Gives the file or the studio that holds the generations. */
  finish(): Promise<string | undefined>;
}

function choosePlaces({ host: { disk }, choices: { record, db }, options }: Job): { place?: Place; fallback?: Place } {
  if (!(record ?? db)) return {};
  const name = db ?? DEFAULT_FILE;
  const file = disk && { name, open: (signal: AbortSignal) => disk.openRecords(name, { signal }) };
  if (record === undefined || record === true) {
    if (file) return { place: file };
    throw badInput('needs the address of a studio, since a browser has no file to record into.', { place: 'record' });
  }
  const studio = recordsClient(studioAddress(String(record)));
  const fallback = db !== undefined || !options.inMemory ? file : undefined;
  return { place: { name: studio.home, open: async () => studio }, fallback };
}

/** The scene without what each generation has of its own, and without paths, so that it stands alone. */
function sceneOf({ subject, choices, weights }: Job): NewRun['scene'] {
  const given = withChoices(subject.opened.given, choices) as Record<string, unknown>;
  const { $schema: _, character: _character, actions: _actions, genomes: _genomes, ...rest } = given;
  return { ...rest, fitness: weights };
}

/** The generations from `first` on whose best genome the search still holds. It always holds that of the last. */
function entriesOf(subject: OpenCreature, lesson: Lesson, { history, shortlist }: Evolution, first: number): Entry[] {
  return history.slice(first - 1).flatMap(({ generation, best, mean }) => {
    const candidate = shortlist.find((one) => one.fitness === best && one.generation <= generation);
    if (!candidate) return [];
    const genome = JSON.stringify(genomeOf(subject, lesson, candidate));
    return { number: generation, fitness: best, meanFitness: mean, genome };
  });
}

export function openRecording(job: Job): Recording | undefined {
  const { place, fallback } = choosePlaces(job);
  if (!place) return undefined;
  const { host, subject } = job;
  let glb: Promise<Uint8Array | undefined> | undefined;
  const character = () => (glb ??= glbWith(subject, [], true).catch(() => undefined));
  const recorder = new Recorder({ place, fallback, character, warn: subject.opened.warn });
  const forwarding: Promise<void>[] = [];
  let finished: Promise<string | undefined> | undefined;

  /** What an earlier part of this run could not send to the studio. */
  async function leftBehind({ name }: Place, run: NewRun): Promise<Entry[]> {
    const file = await host.disk?.openRecords(name, { create: false, signal: AbortSignal.timeout(1000) });
    return (await file?.earlierOf(run).finally(file.close)) ?? [];
  }

  return {
    begin(lesson, resumed) {
      const { stem, seed, exercise, search } = lesson;
      const { given, made } = originOf(job, lesson);
      const run: NewRun = {
        species: subject.name.trim() || 'character',
        action: stem,
        label: `seed ${seed}, ${exercise.controller}, ${search.optimizer}`,
        search: digest([subject.name, stem]) + digest([given.scene, given.genome, made]),
        resumesAfter: resumed?.history.length,
        scene: sceneOf(job),
      };
      const add = recorder.begin(run);
      // A kill may have come between the checkpoint and the record.
      if (resumed) add(entriesOf(subject, lesson, resumed, 1));
      if (resumed && fallback) forwarding.push(leftBehind(fallback, run).then(add, () => {}));
      return (evolution) => add(entriesOf(subject, lesson, evolution, evolution.history.length));
    },
    finish: () => (finished ??= Promise.all(forwarding).then(() => recorder.finish())),
  };
}
