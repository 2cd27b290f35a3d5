// The part of `inspect` that concerns characters. It is apart so that inspecting a liquid loads none of it.
import { GambolError } from '../../core/errors.ts';
import type { Facts } from '../../core/world.ts';
import { addClips } from '../../formats/glb/edit/add-clips.ts';
import { printScene } from '../../formats/json/print.ts';
import { checkWritable, collectBytes, writeWhole } from '../../formats/storage/storage.ts';
import { noSkeleton } from '../../worlds/creature/body/read-figure.ts';
import { describeScene } from '../../worlds/creature/describe.ts';
import { sketchOf } from '../../worlds/creature/sketch.ts';
import { spellOut } from '../../worlds/creature/spell-out.ts';
import type { Host } from '../host.ts';
import { creatureOf, type OpenCreature, openCreature } from '../open-creature.ts';
import type { OpenScene } from '../open-scene.ts';
import { openDestination } from '../outputs/destination.ts';
import { choosePaths, isPicture } from '../outputs/plan.ts';
import type { InspectOptions } from '../types.ts';
import { collectWarnings } from '../warnings.ts';

function describe(found: OpenCreature): Facts {
  try {
    return describeScene(found.scene, found, found.opened.context);
  } catch (error) {
    throw found.opened.locate(error);
  }
}

const sceneFile = ({ scene, creature, sceneFor }: OpenCreature, path: string): Uint8Array =>
  new TextEncoder().encode(printScene({ ...sceneFor(path), body: spellOut(creature, scene.body) }));

/** It is drawn in memory, so that an interrupt while the browser works leaves no unfinished file. */
async function bodyPicture(host: Host, { file, creature }: OpenCreature, size?: [number, number]): Promise<Uint8Array> {
  const render = await host.openRenderer();
  const glb = await addClips(file.bytes, file.readSibling, [], { replace: true });
  const options = { size, sketch: sketchOf(creature), onProgress() {} };
  return collectBytes((write) => render(glb, [{ format: 'png', write }], options));
}

/** Every path is tried before any is written. Scenes go first, so that a missing browser costs only the picture. */
async function writeOutputs(host: Host, found: OpenCreature, options: InspectOptions): Promise<Facts> {
  if (!options.outputs?.length) return {};
  const { disk, storage, files } = openDestination(host, options);
  const paths = await choosePaths(options.outputs, found.opened, disk);
  for (const path of paths) await checkWritable(storage, path);
  const outputs: { path: string; bytes: number }[] = [];
  for (const path of paths.toSorted((a, b) => Number(isPicture(a)) - Number(isPicture(b)))) {
    const bytes = isPicture(path) ? await bodyPicture(host, found, options.pictureSize) : sceneFile(found, path);
    await writeWhole(storage, path, bytes);
    outputs.push({ path, bytes: bytes.length });
  }
  return { outputs, ...(!disk && { files }) };
}

export async function inspectCreatureScene(host: Host, opened: OpenScene, options: InspectOptions): Promise<Facts> {
  const found = await creatureOf(host, opened, options);
  return { ...describe(found), ...(await writeOutputs(host, found, options)) };
}

/** What a model's report gains. A model need not be a creature, so having no body fails only if an output needs one. */
export async function inspectCharacter(
  host: Host,
  given: string | URL,
  options: InspectOptions,
): Promise<Facts & { warnings: string[] }> {
  try {
    const found = await openCreature(host, given, options);
    const facts = { skeleton: true, creature: describe(found), ...(await writeOutputs(host, found, options)) };
    return { ...facts, warnings: found.opened.warnings };
  } catch (error) {
    if (options.outputs?.length || !(error instanceof GambolError)) throw error;
    if (error.detail.endsWith(noSkeleton().detail)) return { skeleton: false, warnings: [] };
    const { warnings, warn } = collectWarnings(options);
    warn(`no body could be made: ${error.message}`);
    return { warnings };
  }
}
