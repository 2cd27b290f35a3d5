// Decides where outputs and the checkpoint go, and refuses what cannot be written before any time is spent.
import type { GambolError } from '../../core/errors.ts';
import type { Lesson } from '../../worlds/creature/search/lesson.ts';
import type { Host, Renderer } from '../host.ts';
import type { OpenCreature } from '../open-creature.ts';
import { CheckpointFile } from '../outputs/checkpoint-file.ts';
import { type Destination, openDestination } from '../outputs/destination.ts';
import { findRenderer } from '../outputs/pictures.ts';
import { choosePaths, isPicture } from '../outputs/plan.ts';
import { extensionOf } from '../sources.ts';
import { Checkpoint } from './checkpoint.ts';
import { glbWith } from './contents.ts';
import type { Job } from './job.ts';

export interface Delivery extends Destination {
  paths: readonly string[];
  checkpointPath?: string;
  /** If there are pictures to draw: the renderer, or why there is none. */
  renderer?: Renderer | GambolError;
}

/** Whether a file is there that is not an earlier result for this character, such as a user's own `dog.glb`. */
async function isAnotherModel(host: Host, path: string, { file }: OpenCreature): Promise<boolean> {
  if (!(await host.disk?.hasFile(path))) return false;
  const head = (bytes: Uint8Array): string => new TextDecoder().decode(bytes.subarray(0, 2 ** 24));
  const generatorOf = (text: string): string | undefined => /"generator"\s*:\s*"([^"]*)"/.exec(text)?.[1];
  const found = await host
    .source(path)
    .read()
    .then(head, () => '');
  return !found.includes('"gambol":{"action"') || generatorOf(found) !== generatorOf(head(file.bytes));
}

export async function planDelivery({ host, subject, options, choices }: Job, lessons: Lesson[]): Promise<Delivery> {
  const { opened } = subject;
  const destination = openDestination(host, options);
  const { disk } = destination;
  // A trial run finds now any fault of the file that would cost the GLB.
  if (options.outputs?.some((path) => isPicture(path) || extensionOf(path) === 'glb') ?? true)
    await glbWith(subject, [], true).catch((error) => Promise.reject(opened.locate(error)));
  const suffix = [...new Set(lessons.map(({ action }) => action.name))].join('-');
  const taken = !options.outputs && disk && (await isAnotherModel(host, `${opened.stem}.glb`, subject));
  const paths = await choosePaths(taken ? [`${opened.stem}-${suffix}.glb`] : options.outputs, opened, disk, suffix);
  const beside = disk && paths[0]?.replace(/\.[^.]*$/, '.checkpoint.json');
  const checkpointPath = options.checkpoint ?? beside;
  const others = [checkpointPath, disk && choices.db].filter((path) => path !== undefined);
  await choosePaths([...paths, ...others], opened, disk);
  return { ...destination, paths, checkpointPath, renderer: await findRenderer(host, paths, opened.warn) };
}

export async function openCheckpoint(
  job: Job,
  { checkpointPath: path, storage }: Delivery,
  lessons: Lesson[],
): Promise<Checkpoint> {
  const { host, options } = job;
  const { warn } = job.subject.opened;
  const checkpoint = new Checkpoint(new CheckpointFile(path, storage, 'search', warn), job);
  const willSearch = lessons.some(({ generations }) => generations > 0);
  const earlier = await checkpoint.file.open(host, options, willSearch);
  if (earlier) await checkpoint.load(earlier, lessons);
  for (const lesson of lessons) {
    const done = checkpoint.evolutionOf(lesson)?.history.length ?? 0;
    if (done > lesson.generations) warn(`${path}: ${lesson.stem} has had ${done} generations, and keeps them all.`);
  }
  return checkpoint;
}
