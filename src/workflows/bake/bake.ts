import { type DirectedScene, takesToPlay } from '../../core/directing.ts';
import { GambolError } from '../../core/errors.ts';
import { MemoryStorage } from '../../formats/storage/storage.ts';
import type { Host, Renderer, Source } from '../host.ts';
import { createSimulation, type OpenScene, openScene } from '../open-scene.ts';
import { findRenderer } from '../outputs/pictures.ts';
import { checkOutputOptions, choosePaths, isPicture, namePerTake } from '../outputs/plan.ts';
import { trackProgress } from '../progress.ts';
import type { BakeOptions, BakeReport, BakeResult, SceneSource } from '../types.ts';
import { BakeError } from './bake-error.ts';
import { type BakeCheckpoint, openBakeCheckpoint } from './checkpoint.ts';
import { OutputSet } from './output-set.ts';
import { interrupted, type Played, playTakes, type TakeToPlay } from './play-takes.ts';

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

const diskOf = (host: Host, { inMemory }: BakeOptions) => (inMemory ? undefined : host.disk);

const writablePaths = ({ paths, renderer }: OutputJob): string[] =>
  paths.filter((path) => !(renderer instanceof GambolError && isPicture(path)));

async function rendererFor(host: Host, opened: OpenScene, { outputs }: BakeOptions): Promise<OutputJob['renderer']> {
  return outputs?.some(isPicture) ? findRenderer(host, opened, outputs) : undefined;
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
  const renderer = await rendererFor(host, opened, options);
  if (options.outputs?.length === 0) return { paths: [], inputs: opened.inputs };
  const disk = diskOf(host, options);
  const outputs = new OutputSet(disk?.openStorage() ?? new MemoryStorage());
  // Whatever there is to warn of comes up again in the bake.
  const warn = (): void => {};
  const world = await createSimulation({ ...opened, context: { ...opened.context, warn } });
  try {
    const job = { paths: await choosePaths(options.outputs, opened, disk), renderer, inputs: opened.inputs };
    await outputs.open(writablePaths(job), world.stage, { maxBytes: options.maxSize, warn });
    return job;
  } finally {
    world.dispose();
    await outputs.discardRest();
  }
}

async function drawPictures(outputs: OutputSet, renderer: Renderer, options: BakeOptions): Promise<unknown[]> {
  const { signal, pictureSize: size } = options;
  // Someone who has interrupted will wait for a contact sheet of what was kept, but not for a video.
  const hurried = signal?.aborted;
  const failures: unknown[] = hurried ? [interrupted()] : [];
  const onProgress = trackProgress('rendering', options.onProgress);
  await outputs
    .draw(renderer, (format) => !hurried || format === 'png', {
      size,
      signal: hurried ? undefined : signal,
      onProgress,
    })
    .catch((error) => failures.push(signal?.aborted ? interrupted() : error));
  return failures;
}

function describeOutcome({ outputs, checkpoint }: BakeReport, played: Played[], takes: number, lost: string[]): string {
  const paths = outputs.map(({ path }) => path);
  const kept = paths.length > 6 ? `${paths.slice(0, 5).join(', ')} and ${paths.length - 5} more` : paths.join(', ');
  const [{ frames, planned }] = played;
  const share =
    frames < planned ? `${frames} of ${planned} frames` : played.length < takes && `${played.length} of ${takes} takes`;
  const wrote = share ? `Kept ${share} in ${kept}.` : `Wrote ${kept}.`;
  const saved = checkpoint && `The bake is saved in ${checkpoint}: to go on, run the command again with --resume.`;
  return [kept && wrote, lost.length > 0 && `Did not write ${lost.join(', ')}.`, saved].filter(Boolean).join(' ');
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
  const renderer = prepared ? prepared.renderer : await rendererFor(host, opened, options);
  const disk = diskOf(host, options);
  const memory = new MemoryStorage();
  const outputs = new OutputSet(disk?.openStorage() ?? memory);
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
      await outputs.open(writablePaths(job), world.stage, { maxBytes: options.maxSize, warn: opened.warn }, pathsOf);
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
      seconds: Math.round(performance.now() - started) / 1000,
      outputs: [...outputs.written.values()].flat(),
      ...(checkpoint?.savedAt !== undefined && { checkpoint: checkpoint.savedAt }),
      warnings: opened.warnings,
    };
    const result = { report, files: memory.files };
    if (failures.length === 0) return result;
    if (!(failures[0] instanceof GambolError)) throw failures[0];
    for (const later of failures.slice(1))
      if (later instanceof GambolError && later.code !== 'interrupted' && later !== renderer)
        opened.warn(later.message);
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
