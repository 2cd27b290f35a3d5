import { type DirectedScene, takesToPlay } from '../../core/directing.ts';
import { GambolError, interrupted, isInterrupt } from '../../core/errors.ts';
import type { Host, Renderer, Source } from '../host.ts';
import { createSimulation, type OpenScene, openScene } from '../open-scene.ts';
import { openDestination } from '../outputs/destination.ts';
import { didNotWrite, listOutputs, savedIn, sentences, wrote } from '../outputs/outcome.ts';
import { findRenderer, writablePaths } from '../outputs/pictures.ts';
import { checkOutputOptions, choosePaths, namePerTake } from '../outputs/plan.ts';
import { secondsSince } from '../progress.ts';
import type { BakeOptions, BakeReport, BakeResult, SceneSource } from '../types.ts';
import { BakeError } from './bake-error.ts';
import { type BakeCheckpoint, openBakeCheckpoint } from './checkpoint.ts';
import { OutputSet } from './output-set.ts';
import { type Played, playTakes, type TakeToPlay } from './play-takes.ts';

/** What is settled about a bake's outputs before anything is simulated. */
export interface OutputJob {
  paths: readonly string[];
  /** Present if there are pictures: what draws them, or why nothing can. */
  renderer?: Renderer | GambolError;
  /** The files that no output may replace. */
  inputs: Source[];
  /** The search that found the takes was interrupted. */
  cutShort?: boolean;
}

function listTakes(opened: OpenScene): TakeToPlay[] {
  const { solution } = opened.scene as Partial<DirectedScene>;
  try {
    return takesToPlay(opened.scene).map((index) => ({ index, name: solution?.takes[index].name ?? 'take' }));
  } catch (error) {
    throw opened.locate(error);
  }
}

/**
 * Does a bake's checks ahead of time, so that no search is spent on an output that cannot be written or cannot hold this
 * kind of take. It makes the scene's world once and opens each output, and leaves no files. `options.outputs` must hold
 * only what `bake` writes.
 *
 * @example
 * const job = await prepareOutputs(host, opened, options);
 * const { report } = await bakeOpened(host, { ...opened, scene: await solve(opened.scene) }, options, job);
 */
export async function prepareOutputs(host: Host, opened: OpenScene, options: BakeOptions): Promise<OutputJob> {
  checkOutputOptions(options);
  const renderer = await findRenderer(host, options.outputs ?? [], opened.warn);
  if (options.outputs?.length === 0) return { paths: [], inputs: opened.inputs };
  const { disk, storage } = openDestination(host, options);
  const outputs = new OutputSet(storage);
  // Whatever there is to warn of comes up again in the bake.
  const warn = (): void => {};
  const world = await createSimulation({ ...opened, context: { ...opened.context, warn } });
  try {
    const job = { paths: await choosePaths(options.outputs, opened, disk), renderer, inputs: opened.inputs };
    await outputs.open(writablePaths(job.paths, renderer), world.stage, { maxBytes: options.maxSize, warn });
    return job;
  } finally {
    world.dispose();
    await outputs.discardRest();
  }
}

async function drawPictures(outputs: OutputSet, renderer: Renderer, options: BakeOptions): Promise<unknown[]> {
  const { signal } = options;
  const failures: unknown[] = signal?.aborted ? [interrupted()] : [];
  await outputs.draw(renderer, options).catch((error) => failures.push(signal?.aborted ? interrupted() : error));
  return failures;
}

function describeOutcome({ outputs, checkpoint }: BakeReport, played: Played[], takes: number, lost: string[]): string {
  const [{ frames, planned }] = played;
  const share =
    frames < planned ? `${frames} of ${planned} frames` : played.length < takes && `${played.length} of ${takes} takes`;
  const kept = share && outputs.length > 0 ? `Kept ${share} in ${listOutputs(outputs)}.` : wrote(outputs);
  return sentences(kept, didNotWrite(lost), savedIn('bake', checkpoint));
}

/**
 * `bake`, for a scene that is already open. It plays each take that the scene asks for. With the `job` that
 * `prepareOutputs` gave for the same options, the paths and the renderer are not chosen again.
 */
export async function bakeOpened(
  host: Host,
  opened: OpenScene,
  options: BakeOptions,
  prepared?: OutputJob,
): Promise<BakeResult> {
  const started = performance.now();
  checkOutputOptions(options);
  const takes = listTakes(opened);
  const renderer = prepared ? prepared.renderer : await findRenderer(host, options.outputs ?? [], opened.warn);
  const { disk, storage, files } = openDestination(host, options);
  const outputs = new OutputSet(storage);
  if (prepared?.cutShort) outputs.cutShort();
  let paths: readonly string[] = [];
  let checkpoint: BakeCheckpoint | undefined;
  try {
    const { played, failures, shortfall } = await playTakes(host, opened, takes, outputs, options, async (world) => {
      // Only now that the world has loaded its meshes are all the inputs known.
      paths = prepared?.paths ?? (await choosePaths(options.outputs, opened, disk));
      const job = { paths, renderer, inputs: [...opened.inputs, ...(prepared?.inputs ?? [])] };
      const names = takes.map(({ name }) => name);
      const pathsOf = takes.length > 1 ? await namePerTake(names, job, disk) : undefined;
      await outputs.open(
        writablePaths(job.paths, renderer),
        world.stage,
        { maxBytes: options.maxSize, warn: opened.warn },
        pathsOf,
      );
      checkpoint = await openBakeCheckpoint(host, opened, world, paths, options);
      return checkpoint;
    });
    const [first] = played;
    if (failures.length > 0 && (options.signal?.aborted || outputs.hasFailed)) outputs.cutShort();
    if (first.frames > 0) await outputs.finish().catch((error) => failures.push(error));
    if (renderer instanceof GambolError) failures.push(renderer);
    else if (renderer && first.frames > 0) failures.push(...(await drawPictures(outputs, renderer, options)));
    if (shortfall) failures.push(opened.locate(shortfall));
    await checkpoint?.close(failures.length === 0);

    const report: BakeReport = {
      kind: opened.scene.kind,
      frames: first.frames,
      ...first.facts,
      ...('met' in first.facts && { met: played.every(({ facts }) => facts.met !== false) }),
      ...(takes.length > 1 && { takes: played.map(({ name, frames, facts }) => ({ name, frames, ...facts })) }),
      seconds: secondsSince(started),
      outputs: [...outputs.written.values()].flat(),
      ...(checkpoint?.savedAt !== undefined && { checkpoint: checkpoint.savedAt }),
      warnings: opened.warnings,
    };
    const result = { report, files };
    if (failures.length === 0) return result;
    if (!(failures[0] instanceof GambolError)) throw failures[0];
    for (const later of failures.slice(1))
      if (later instanceof GambolError && !isInterrupt(later) && later !== renderer) opened.warn(later.message);
    const lost = paths.filter((path) => !outputs.written.has(path));
    throw new BakeError(failures[0], describeOutcome(report, played, takes.length, lost), result);
  } finally {
    await checkpoint?.close(false);
    await outputs.discardRest();
  }
}

/** Simulates a scene and writes its takes. Whatever stops it, what came before is kept. */
export async function bake(host: Host, given: SceneSource, options: BakeOptions = {}): Promise<BakeResult> {
  checkOutputOptions(options);
  return bakeOpened(host, await openScene(host, given, options), options);
}
