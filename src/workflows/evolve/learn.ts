// Takes one action from its lesson to its motion.

import { digest } from '../../core/digest.ts';
import { GambolError } from '../../core/errors.ts';
import { loadEngine } from '../../engines/mujoco.ts';
import { quote } from '../../formats/text.ts';
import { type Motion, readMotion, storeMotion } from '../../worlds/creature/clip/motion.ts';
import { recordMotion } from '../../worlds/creature/clip/record.ts';
import type { Genes } from '../../worlds/creature/genes.ts';
import { type Action, clipStem, type Genome } from '../../worlds/creature/schema.ts';
import { rescore } from '../../worlds/creature/search/carry-over.ts';
import { candidatesOf, type Evolution, isOver, nextGeneration } from '../../worlds/creature/search/evolution.ts';
import type { Lesson } from '../../worlds/creature/search/lesson.ts';
import { type Proof, prove } from '../../worlds/creature/search/proof.ts';
import { type Candidate, score } from '../../worlds/creature/search/score.ts';
import { shortfallOf } from '../../worlds/creature/search/verdict.ts';
import type { RunTrials } from '../../worlds/creature/trial-task.ts';
import type { OpenCreature } from '../open-creature.ts';
import { trackProgress } from '../progress.ts';
import type { Checkpoint } from './checkpoint.ts';
import { genomeOf } from './genome.ts';
import type { Recording } from './recording.ts';
import type { EvolveOptions } from './types.ts';

/** What came of one action. */
export interface Outcome {
  lesson: Lesson;
  /** Why it is not what was asked for. */
  shortfall?: string;
  /** The error that cut it short. */
  failure?: GambolError;
  evolution?: Evolution;
  /** `terms` are there if it was simulated. */
  gait?: { genome: Genome; motion: Motion; terms?: Candidate['terms'] };
  proof?: Proof;
}

/** An option of `evolve` that is not public. The studio sees and paces a search by standing between it and its trials. */
export interface Watching {
  watchTrials?(run: RunTrials, lesson: Lesson, subject: OpenCreature): RunTrials;
}

export const metersPerUnit = ({ creature }: OpenCreature): number => creature.body.metres / creature.unit;

/** Says so if the scene's genome for this action cannot be taken just as it is. */
function warnOfMisfit({ scene, name, opened }: OpenCreature, { saved, stem, start, exercise }: Lesson): void {
  const at = scene.genomes.findIndex(({ action }) => clipStem(action) === stem);
  if (at < 0) return;
  const warn = (detail: string): void => opened.context.warn(`genomes[${at}]: ${detail}`);
  const { character, controller, action, genes } = scene.genomes[at];
  const misfits = Object.keys(start.genes).filter((gene) => start.genes[gene] !== genes[gene]);
  if (!saved)
    warn(`is a ${controller} ${action.name}, so this ${exercise.controller} ${exercise.action} starts afresh.`);
  else if (character !== name) warn(`was evolved for ${quote(character)}, so it may not suit ${quote(name)}.`);
  else if (misfits.length > 0)
    warn(`has genes that are missing or out of range, such as ${quote(misfits[0])}. They were brought into range.`);
}

/** A digest of all that the user gave and that a motion depends on. It holds nothing that a later release may work out anew. */
function sourceOf({ creature, scene }: OpenCreature, { name, speed, turnRate }: Action, genes: Genes): string {
  const skeleton = creature.rig.nodes.map(({ parent, matrix }) => [parent, ...Float32Array.from(matrix)]);
  const sorted = Object.entries(genes).sort(([a], [b]) => (a < b ? -1 : 1));
  return digest([skeleton, scene.body, scene.assist, name, speed ?? null, turnRate, sorted]);
}

/** The outcome that needs no simulation: with no search asked for, the motion stored for this very action. */
export function recall(subject: OpenCreature, lesson: Lesson): Outcome | undefined {
  const { creature, scene, opened } = subject;
  const { saved, action, search } = lesson;
  if (search.generations === 0 && saved?.motion) {
    const { source, ...packed } = saved.motion;
    const place = `genomes[${scene.genomes.indexOf(saved)}].motion`;
    try {
      if (source === sourceOf(subject, action, saved.genes))
        return { lesson, gait: { genome: saved, motion: readMotion(packed, creature.rig, place) } };
    } catch (error) {
      throw opened.locate(error);
    }
    opened.context.warn(
      `${place}: the skeleton, the body, the action or the genes have changed, so the genes are simulated again.`,
    );
  }
  warnOfMisfit(subject, lesson);
  return undefined;
}

async function search(
  lesson: Lesson,
  checkpoint: Checkpoint,
  run: RunTrials,
  options: EvolveOptions,
  recording?: Recording,
): Promise<void> {
  const { stem: action, generations } = lesson;
  const progress = trackProgress('searching', (state) => options.onProgress?.({ ...state, action }), 'generation');
  let evolution = checkpoint.evolutionOf(lesson);
  if (evolution && checkpoint.isStale(lesson)) {
    evolution = await rescore(lesson, evolution, run);
    await checkpoint.save(lesson, evolution);
  }
  const record = recording?.begin(lesson, evolution);
  if (!isOver(lesson, evolution)) progress(evolution?.history.length ?? 0, generations);
  while (!isOver(lesson, evolution)) {
    evolution = await nextGeneration(lesson, evolution, run);
    await checkpoint.save(lesson, evolution);
    record?.(evolution);
    const { history, shortlist } = evolution;
    options.onGeneration?.({ action, ...history[history.length - 1], genes: { ...shortlist[0].genes } });
    progress(history.length, generations);
  }
}

async function gaitOf(subject: OpenCreature, lesson: Lesson, candidate: Candidate) {
  const { genes, terms } = candidate;
  const motion = recordMotion(await loadEngine(), subject.creature, lesson.exercise, genes);
  const stored = { source: sourceOf(subject, lesson.action, genes), ...storeMotion(motion) };
  return { genome: { ...genomeOf(subject, lesson, candidate), motion: stored }, motion, terms };
}

/** Searches, proves and records. If it is cut short, the gait is that of the best genome so far. */
export async function learn(
  subject: OpenCreature,
  lesson: Lesson,
  checkpoint: Checkpoint,
  run: RunTrials,
  options: EvolveOptions & Watching,
  recording?: Recording,
): Promise<Outcome> {
  try {
    await search(lesson, checkpoint, options.watchTrials?.(run, lesson, subject) ?? run, options, recording);
    const evolution = checkpoint.evolutionOf(lesson);
    const candidates = evolution
      ? candidatesOf(evolution)
      : await score(lesson, [lesson.start], lesson.saved?.generation ?? 0, run);
    const proof = await prove(lesson, candidates, run, (done) =>
      options.onProgress?.({ phase: 'proving', action: lesson.stem, done, total: candidates.length, unit: 'genome' }),
    );
    const gait = await gaitOf(subject, lesson, proof.candidate);
    const shortfall = shortfallOf(lesson, proof, gait.motion.speed * metersPerUnit(subject));
    return { lesson, evolution, proof, gait, shortfall };
  } catch (failure) {
    if (!(failure instanceof GambolError)) throw failure;
    const evolution = checkpoint.evolutionOf(lesson);
    const gait = evolution && (await gaitOf(subject, lesson, evolution.shortlist[0]));
    const shortfall = failure.code === 'interrupted' ? 'It was interrupted.' : failure.detail;
    return { lesson, evolution, gait, failure, shortfall };
  }
}
