// All that steers a search: what the user gave, which a resume must keep, and what Gambol made of it, which a later
// release may make differently.
import * as z from 'zod';
import { digest } from '../../core/digest.ts';
import { REVISION } from '../../worlds/creature/exercise.ts';
import { type CreatureScene, creatureSchema } from '../../worlds/creature/schema.ts';
import type { Lesson } from '../../worlds/creature/search/lesson.ts';
import { findChange } from '../outputs/changes.ts';
import type { Job } from './job.ts';

export const originSchema = z.strictObject({
  given: z.strictObject({
    /** A scene with only this action, and only the fields that steer its search. */
    scene: z.record(z.string(), z.unknown()),
    /** A built-in character's name, or a digest of the files. */
    character: z.string(),
    /** A digest of the genes to start from. */
    genome: z.string(),
  }),
  made: z.strictObject({
    revision: z.int(),
    /** Digests of the body, and of the rest that turns genes into a score. */
    body: z.string(),
    scoring: z.string(),
    ranges: z.record(z.string(), z.tuple([z.number(), z.number()]).readonly()),
  }),
});

type Origin = z.output<typeof originSchema>;

/** When the search ends is left out, so that can be changed, and so are the settings of the other optimiser. */
function steeringOf(scene: CreatureScene): Origin['given']['scene'] {
  const { $schema: _, description: _description, duration: _duration, fps: _fps, genomes: _genomes, ...rest } = scene;
  const { generations: _generations, goal: _goal, population, ...others } = scene.search;
  const { keep, children, crossover, mutationRate, mutationSize, ...shared } = others;
  const breeding =
    shared.optimizer === 'cma' ? { population } : { keep, children, crossover, mutationRate, mutationSize };
  return { ...rest, character: 'any', search: { ...shared, ...breeding } };
}

export function originOf({ subject, weights: fitness }: Job, lesson: Lesson): Origin {
  const { action, exercise, search, weights, ranges, saved } = lesson;
  const { body, controller, course } = exercise;
  const actions = [{ ...action, clip: undefined }];
  // The schema puts the fields in one order, however they were given.
  const scene = steeringOf(
    creatureSchema.parse({ ...subject.scene, genomes: [], actions, controller, search, fitness }),
  );
  return {
    given: { scene, character: subject.characterId, genome: digest(saved?.genes ?? null) },
    made: { revision: REVISION, body: digest(body), scoring: digest([weights, course]), ranges },
  };
}

/** What the user has changed, as a clause. A file that gives the same body, as with a new texture, is no change. */
export function changeBetween({ given, made }: Origin, now: Origin): string | undefined {
  const scene = creatureSchema.safeParse(given.scene).data;
  const change = findChange(scene ? steeringOf(scene) : given.scene, now.given.scene);
  if (change) return change;
  if (given.character !== now.given.character && made.body !== now.made.body) return 'the body has changed';
  return given.genome === now.given.genome ? undefined : 'the genome to start from has changed';
}
