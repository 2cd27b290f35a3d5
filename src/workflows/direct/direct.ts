import type { DirectedScene, Directing, Ending, Plan } from '../../core/directing.ts';
import { badInput, GambolError, interrupted } from '../../core/errors.ts';
import { checkScene } from '../../formats/scene-json.ts';
import { TAKE_FORMATS } from '../../formats/writers.ts';
import type { JobQueue } from '../../jobs/queue/types.ts';
import type { Hunt } from '../../search/mcmc/hunt.ts';
import { bakeOpened, type OutputJob, prepareOutputs } from '../bake/bake.ts';
import { BakeError } from '../bake/bake-error.ts';
import type { Host } from '../host.ts';
import { type OpenScene, openScene } from '../open-scene.ts';
import { openDestination } from '../outputs/destination.ts';
import { wrote } from '../outputs/outcome.ts';
import { isWorthWaitingFor } from '../outputs/pictures.ts';
import { checkOutputOptions, choosePaths } from '../outputs/plan.ts';
import { WholeOutputs } from '../outputs/whole-outputs.ts';
import { secondsSince } from '../progress.ts';
import { type OpenQueue, planQueue } from '../queueing.ts';
import { extensionOf } from '../sources.ts';
import type { BakeResult, SceneSource } from '../types.ts';
import { DirectError } from './direct-error.ts';
import { checkControls, ratesOf, runHunts, settingsFrom, simulationsOf } from './hunts.ts';
import { trackHunts } from './progress.ts';
import { type Pick, pickTakes, solvedText, storedTake } from './solved-scene.ts';
import { tracePlot, traceTable } from './trace.ts';
import type { DirectOptions, DirectReport, DirectResult } from './types.ts';
import { listMissed, notMet, reportTakes } from './verdict.ts';

/** What a search leaves. */
interface Findings {
  hunts: Hunt[];
  picks: Pick[];
  solution: NonNullable<DirectedScene['solution']>;
  /** The failure of a queue that cut it short. */
  failure?: Error;
}

/** Whether an output comes from the search, and not from baking its takes. */
const isOfSearch = (path: string): boolean => /(\.json|\.svg|(^|[./\\])trace\.csv)$/i.test(path);

/** Opens a scene as if it had no solution yet. */
async function openUnsolved(host: Host, given: SceneSource, options: DirectOptions): Promise<OpenScene> {
  const opened = await openScene(host, given, options);
  const { solution: _solution, ...scene } = opened.scene as DirectedScene;
  const { solution: _given, ...rest } = opened.given as DirectedScene;
  const refuse = (place: string, detail: string): unknown => opened.locate(badInput(detail, { place }));
  if (!opened.kind.directing)
    throw refuse(
      'kind',
      `is "${scene.kind}", which has no goals. Direct a "table" or "rigid" scene, or bake this one.`,
    );
  if (scene.goals.length === 0)
    throw refuse('goals', 'there are none, so there is nothing to search for. List how the take must end, or bake it.');
  return { ...opened, scene, given: rest };
}

async function find(
  host: Host,
  opened: OpenScene,
  plan: Plan<unknown>,
  options: DirectOptions,
  openQueue: OpenQueue,
): Promise<Findings> {
  const { open, revision } = opened.kind.directing as Directing;
  const { kind, search, seed } = opened.scene as DirectedScene;
  const { takes, simulations, seconds, signal } = options;
  const { setup, endings, tuning } = plan;
  const budget = simulations === undefined && seconds === undefined ? {} : { simulations, seconds };
  const rehearsal = await open(setup);
  let queue: JobQueue | undefined;
  try {
    queue = await openQueue(opened.warn);
    const settings = settingsFrom(tuning, { ...search, ...budget }, seed, takes);
    const hunts = await runHunts(host, {
      simulatorOf: (ending) => (choices) => rehearsal.simulate(choices, ending),
      setup: { kind, setup },
      threads: opened.context.threads,
      queue,
      signal,
      endings: endings.length,
      settings,
      onRound: trackHunts(endings.length, settings, options.onProgress),
    });
    const picks = pickTakes(hunts, endings, takes);
    const failure = queue?.failure;
    if (failure && !(failure instanceof GambolError)) throw failure;
    if (picks.length === 0) throw failure ?? interrupted();
    const solution = { revision, takes: picks.map((pick) => storedTake(pick, endings, rehearsal)) };
    return { hunts, picks, solution, failure };
  } finally {
    rehearsal.dispose();
    await queue?.close();
  }
}

function writeFindings(host: Host, opened: OpenScene, outputs: WholeOutputs, endings: Ending[], found: Findings) {
  const named = found.hunts.map((hunt, ending) => ({ name: endings[ending].name, hunt }));
  return outputs.write(async (path) => {
    if (extensionOf(path) === 'json') return solvedText(host, opened, found.solution, path);
    return extensionOf(path) === 'svg' ? tracePlot(opened.stem, named) : traceTable(named);
  });
}

/** Bakes the solved scene as it would be read back from its file. */
async function replay(host: Host, opened: OpenScene, { solution }: Findings, job: OutputJob, options: DirectOptions) {
  const given = JSON.parse(JSON.stringify({ ...opened.given, solution }));
  // A world warns of a stored take that misses, which here is said as an error.
  const context = { ...opened.context, warn: (): void => {} };
  const solved = { ...opened, given, context, scene: checkScene(opened.kind.schema, given) };
  const hurried = options.signal?.aborted;
  const paths = job.paths.filter((path) => isWorthWaitingFor(path, options.signal));
  const signal = hurried ? undefined : options.signal;
  return bakeOpened(host, solved, { ...options, outputs: paths, signal }, { ...job, paths, cutShort: hurried }).then(
    (result): BakeResult & { fault?: GambolError } => result,
    (error) => (error instanceof BakeError ? { ...error.partial, fault: error } : Promise.reject(error)),
  );
}

/** Searches for takes that meet a scene's goals, and writes them. Whatever stops it, the closest so far are kept. */
export async function direct(host: Host, given: SceneSource, options: DirectOptions = {}): Promise<DirectResult> {
  const started = performance.now();
  checkOutputOptions(options, [...TAKE_FORMATS, 'json']);
  checkControls(options);
  const openQueue = planQueue(host, options);
  const opened = await openUnsolved(host, given, options);
  const blame = (error: unknown): Promise<never> => Promise.reject(opened.locate(error));
  const plan = await (opened.kind.directing as Directing)
    .plan(opened.scene, opened.context, options.each === true)
    .catch(blame);
  const { disk, storage, files } = openDestination(host, options);
  const paths = await choosePaths(options.outputs, opened, disk);
  const job = await prepareOutputs(host, opened, { ...options, outputs: paths.filter((path) => !isOfSearch(path)) });
  const own = new WholeOutputs();
  try {
    await own.open(storage, paths.filter(isOfSearch));
    const found = await find(host, opened, plan, options, openQueue).catch((error) =>
      options.signal?.aborted ? Promise.reject(error) : blame(error),
    );
    const stopped = options.signal?.aborted;
    if (stopped) own.cutShort();
    await writeFindings(host, opened, own, plan.endings, found);
    const baked = await replay(host, opened, found, job, options);

    const takes = reportTakes(found.picks, baked.report);
    const missed = listMissed(plan.endings, found.picks, takes, options.takes);
    const report: DirectReport = {
      ...baked.report,
      met: missed.length === 0,
      missed,
      simulations: simulationsOf(found.hunts),
      ...ratesOf(found.hunts),
      takes,
      seconds: secondsSince(started),
      outputs: [...baked.report.outputs, ...own.written],
    };
    const result = { report, files: new Map([...baked.files, ...files]) };
    const [fault, ...lesser] = [
      stopped && interrupted(),
      found.failure,
      baked.fault,
      ...own.failures,
      !stopped && !report.met && baked.fault?.code !== 'interrupted' && opened.locate(notMet(missed, found.hunts)),
    ].filter((error) => error instanceof GambolError);
    if (!fault) return result;
    for (const { message } of lesser) opened.warn(message);
    // A fault of the bake already says what became of its own outputs.
    const outcome = wrote(fault === baked.fault ? own.written : report.outputs);
    throw new DirectError(fault, outcome, result);
  } finally {
    await own.discardRest();
  }
}
