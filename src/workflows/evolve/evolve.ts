import { GambolError, interrupted, isInterrupt } from '../../core/errors.ts';
import { openPool } from '../../jobs/pool.ts';
import { whyNot } from '../../worlds/creature/ability.ts';
import { type Lesson, lessonOf } from '../../worlds/creature/search/lesson.ts';
import type { RunTrials } from '../../worlds/creature/trial-task.ts';
import type { Host } from '../host.ts';
import { type OpenCreature, openCreature } from '../open-creature.ts';
import { didNotWrite, savedIn, sentences, wrote } from '../outputs/outcome.ts';
import { writablePaths } from '../outputs/pictures.ts';
import { checkOutputOptions } from '../outputs/plan.ts';
import { WholeOutputs } from '../outputs/whole-outputs.ts';
import { secondsSince } from '../progress.ts';
import { planQueue } from '../queueing.ts';
import { extensionOf } from '../sources.ts';
import type { SceneSource } from '../types.ts';
import type { Checkpoint } from './checkpoint.ts';
import { checkChoices, chooseActions, chooseWeights, withChoices } from './choices.ts';
import { clipNamer, clipsFor, glbWith, historyText, plotText, sceneText } from './contents.ts';
import { type Delivery, openCheckpoint, planDelivery } from './delivery.ts';
import { EvolveError } from './evolve-error.ts';
import type { Job } from './job.ts';
import { learn, type Outcome, recall } from './learn.ts';
import { openRecording, type Recording } from './recording.ts';
import { reportAction } from './report.ts';
import type { EvolveOptions, EvolveReport, EvolveResult } from './types.ts';

const FORMATS = ['glb', 'json', 'svg', 'csv'];

/** The outcome, if it is known without simulating: a stored motion, or an action that the body cannot do. */
function settle(subject: OpenCreature, lesson: Lesson): Outcome | undefined {
  const shortfall = whyNot(lesson.exercise);
  return recall(subject, lesson) ?? (shortfall === undefined ? undefined : { lesson, shortfall });
}

async function learnAll(
  { host, options, subject, openQueue }: Job,
  lessons: Lesson[],
  settled: (Outcome | undefined)[],
  checkpoint: Checkpoint,
  recording: Recording | undefined,
): Promise<Outcome[]> {
  const exercises = lessons.map(({ exercise }) => exercise);
  const { startWorker, pause } = host;
  const queue = await openQueue(subject.opened.warn);
  const pool = openPool('creature', exercises, { threads: subject.opened.context.threads, startWorker, pause, queue });
  const outcomes: Outcome[] = [];
  try {
    for (const [exercise, lesson] of lessons.entries()) {
      const run: RunTrials = (requests) =>
        pool.map(
          requests.map((request) => ({ ...request, exercise })),
          options.signal,
        );
      outcomes.push(settled[exercise] ?? (await learn(subject, lesson, checkpoint, run, options, recording)));
    }
    return outcomes;
  } finally {
    await pool.close();
    await queue?.close();
  }
}

/** Fills the outputs, and gives the names of each outcome's clips. */
async function deliver(job: Job, { renderer }: Delivery, outputs: WholeOutputs, outcomes: Outcome[]) {
  const { host, subject, options, choices, weights } = job;
  const clips = outcomes.map((outcome) => clipsFor(subject, outcome));
  if (clips.flat().length === 0) return [];
  let made: Uint8Array | undefined;
  const glb = async (): Promise<Uint8Array> => (made ??= await glbWith(subject, clips.flat()));
  await outputs.write(async (path) => {
    const format = extensionOf(path);
    if (format === 'glb') return glb();
    if (format === 'json') return sceneText(subject, path, outcomes, choices, weights);
    return format === 'svg' ? plotText(subject, outcomes) : historyText(outcomes);
  });
  if (renderer) {
    // An interrupt that came while the files were made decides what is drawn.
    await host.pause();
    await outputs.draw(renderer, glb, options);
  }
  const nameOf = made ? clipNamer(made) : (name: string) => name;
  return clips.map((own) => own.map(({ name }) => nameOf(name)));
}

/** The gravest reason why the command did not do all that was asked. The lesser ones become warnings. */
function findFault({ subject: { opened }, options }: Job, outcomes: Outcome[], outputs: WholeOutputs, lost: string[]) {
  const failures = outcomes.flatMap(({ failure }) => failure ?? []);
  const stopped = failures.some(isInterrupt) || (options.signal?.aborted && lost.length > 0);
  const unmet = outcomes.flatMap(({ lesson, shortfall, failure }) =>
    shortfall === undefined || failure ? [] : `${lesson.stem}: ${shortfall}`,
  );
  const [fault, ...lesser] = [
    ...(stopped ? [interrupted()] : []),
    ...failures.filter((failure) => !isInterrupt(failure)).map(opened.locate),
    ...outputs.failures,
    ...(unmet.length > 0 ? [opened.locate(new GambolError('goal-not-met', unmet.join('\n')))] : []),
  ] as GambolError[];
  for (const { message } of lesser)
    if (!opened.warnings.some((earlier) => earlier.endsWith(message))) opened.warn(message);
  return fault as GambolError | undefined;
}

function describeOutcome({ code }: GambolError, { outputs, checkpoint }: EvolveReport, lost: string[]): string {
  const flags = code === 'goal-not-met' ? '--resume and more --generations' : '--resume';
  return sentences(wrote(outputs), didNotWrite(lost), savedIn('search', checkpoint, flags));
}

/** Learns a character's actions and writes them. Whatever stops it, the work so far is kept. */
export async function evolve(host: Host, given: SceneSource, options: EvolveOptions = {}): Promise<EvolveResult> {
  const started = performance.now();
  checkOutputOptions(options, FORMATS);
  const openQueue = planQueue(host, options);
  const choices = checkChoices(options);
  const subject = await openCreature(host, given, options);
  const { opened, creature } = subject;
  const weights = await chooseWeights(host, subject, choices, options.files);
  const job = { host, options, subject, choices, weights, openQueue };
  const recording = openRecording(job);
  const scene = withChoices(subject.scene, choices);
  const lessons = chooseActions(subject, choices).map((action) => lessonOf(creature.body, scene, action, weights));
  const settled = lessons.map((lesson) => settle(subject, lesson));
  const open = lessons.filter((_, at) => !settled[at]);
  const possible = open.length > 0 || settled.some((outcome) => outcome?.gait);

  const delivery = await planDelivery(job, lessons);
  const { paths, storage, files, renderer } = delivery;
  const checkpoint = await openCheckpoint(job, delivery, open);
  const outputs = new WholeOutputs();
  try {
    if (possible) await outputs.open(storage, writablePaths(paths, renderer));
    const outcomes = await learnAll(job, lessons, settled, checkpoint, recording);
    if (options.signal?.aborted) outputs.cutShort();
    const clips = await deliver(job, delivery, outputs, outcomes);
    const records = await recording?.finish();

    const lost = paths.filter((path) => !outputs.written.some((output) => output.path === outputs.nameOf(path)));
    const fault = findFault(job, outcomes, outputs, lost);
    if (!fault && options.checkpoint === undefined) await checkpoint.removeAfter(lessons);
    const actions = outcomes.map((outcome, at) => reportAction(subject, outcome, clips[at] ?? []));
    const report: EvolveReport = {
      kind: 'creature',
      character: subject.name,
      build: creature.body.build,
      legs: creature.body.legs.length,
      actions,
      met: actions.every(({ met }) => met),
      seconds: secondsSince(started),
      outputs: outputs.written,
      ...(checkpoint.file.savedAt !== undefined && { checkpoint: checkpoint.file.savedAt }),
      ...(records !== undefined && { records }),
      warnings: opened.warnings,
    };
    if (fault) throw new EvolveError(fault, describeOutcome(fault, report, lost), { report, files });
    return { report, files };
  } finally {
    await outputs.discardRest();
    await recording?.finish();
  }
}
