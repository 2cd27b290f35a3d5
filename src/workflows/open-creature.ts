import type { Character, CharacterFile } from '../core/character.ts';
import { checksum, digest } from '../core/digest.ts';
import { badInput, GambolError, locate } from '../core/errors.ts';
import type { Creature } from '../worlds/creature/body/creature.ts';
import { loadCreature } from '../worlds/creature/load.ts';
import type { CreatureScene } from '../worlds/creature/schema.ts';
import { characterFinder, isBuiltIn, withWebAddresses } from './characters.ts';
import type { Host, Source } from './host.ts';
import { type OpenScene, openScene } from './open-scene.ts';
import { extensionOf, findSource, isModelFile, isSupplied, stemOf, withSuppliedFiles } from './sources.ts';
import type { SceneOptions, SceneSource } from './types.ts';

export interface OpenCreature {
  opened: OpenScene;
  scene: CreatureScene;
  character: Character;
  creature: Creature;
  /** The character's name. */
  name: string;
  file: CharacterFile;
  /** What the user chose: a built-in character's name, which a later release may model anew, or a digest of the files. */
  characterId: string;
  /** The file that the scene means by a path. It joins `opened.inputs`. */
  findFile(path: string): Source;
  /** The scene as given, with the overrides and without the defaults, its paths leading from this output's folder. */
  sceneFor(outputPath: string): object;
}

/** These go to the model reader too, which reads them or says what to export in their place. */
const OTHER_MODELS = ['vrm', 'fbx', 'dae', 'blend', 'usd', 'usda', 'usdc', 'usdz', 'stl', 'ply'];

/** A bare character, as the scene that names it. Messages name the character's file, as there is no other. */
async function openCharacter(host: Host, source: Source, options: SceneOptions): Promise<OpenScene> {
  const locateInFile = (error: unknown): unknown => {
    if (!(error instanceof GambolError) || error.file !== undefined) return error;
    if (error.place === 'character') return new GambolError(error.code, error.detail);
    return error.place === 'threads' ? error : locate(error, { file: source.name });
  };
  const opened = await openScene(host, { version: 1, kind: 'creature', character: source.name }, options).catch(
    (error) => Promise.reject(locateInFile(error)),
  );
  const context = { ...opened.context, warn: (message: string) => opened.warn(`${source.name}: ${message}`) };
  return { ...opened, context, stem: stemOf(source), locate: locateInFile };
}

async function openAny(host: Host, given: SceneSource, options: SceneOptions): Promise<OpenScene> {
  if (typeof given !== 'string' && !(given instanceof URL)) return openScene(host, given, options);
  const source = isSupplied(options.files, String(given))
    ? withSuppliedFiles(options.files, host.source)(String(given))
    : await findSource(host, given);
  const isCharacter = isModelFile(source) || OTHER_MODELS.includes(extensionOf(source.fileName));
  return isCharacter ? openCharacter(host, source, options) : openScene(host, given, options);
}

/** Makes the body of a scene that is already open. */
export async function creatureOf(host: Host, opened: OpenScene, { files }: SceneOptions): Promise<OpenCreature> {
  try {
    if (opened.scene.kind !== 'creature')
      throw badInput(
        `is "${opened.scene.kind}", and only a creature has a body. Give a rigged GLB or glTF file, a "creature" scene, or a built-in character such as dog.`,
        { place: 'kind' },
      );
    const scene = opened.scene as CreatureScene;
    const { character, creature } = await loadCreature(scene, opened.context);
    const { name, file } = character;
    const sums = new Set([checksum(file.bytes), ...opened.checksums.map(([, sum]) => sum)]);
    const characterId = isBuiltIn(scene.character) ? scene.character : digest([...sums].sort());
    const find = withWebAddresses(host, files, opened.findFile);
    const findFile = (path: string): Source => {
      const source = find(path);
      opened.inputs.push(source);
      return source;
    };
    const sources = Object.entries({
      character: await characterFinder(host, files, opened.findFile)(scene.character),
      ...(typeof scene.fitness === 'string' && { fitness: findFile(scene.fitness) }),
    });
    const pathFrom = (output: string, { name, path, url }: Source): string => {
      if (path === undefined || !host.disk) return url ?? name;
      const between = host.disk.pathBetween(output, path);
      return isBuiltIn(between) ? `./${between}` : between;
    };
    const sceneFor = (output: string): object => ({
      ...opened.given,
      ...Object.fromEntries(sources.map(([field, source]) => [field, pathFrom(output, source)])),
    });
    return { opened, scene, character, creature, name, file, characterId, findFile, sceneFor };
  } catch (error) {
    throw opened.locate(error);
  }
}

/** Opens a rigged glTF file, a creature scene or a built-in character, and makes its body. */
export const openCreature = async (host: Host, given: SceneSource, options: SceneOptions): Promise<OpenCreature> =>
  creatureOf(host, await openAny(host, given, options), options);
