import { suggest } from '../../core/closest.ts';
import { digest } from '../../core/digest.ts';
import { badInput, locate } from '../../core/errors.ts';
import { isModelKind, MODEL_KINDS, type ModelKind } from '../../core/trained.ts';
import { refuseMisspeltKind } from '../../formats/json/check.ts';
import { isRecord } from '../../formats/json/path.ts';
import { JSON_LIMIT } from '../../formats/limits.ts';
import { checkScene, parseJson } from '../../formats/scene-json.ts';
import { decodeText } from '../../formats/text.ts';
import { isModelJson, modelFromJson } from '../../learn/model-file.ts';
import { KIND_NAMES, type KindName } from '../../worlds/kinds.ts';
import { withExampleFiles } from '../examples.ts';
import type { Host, Source } from '../host.ts';
import { chooseThreads, withOverrides } from '../open-scene.ts';
import { extensionOf, findSource, isModelFile, stemOf, withSuppliedFiles } from '../sources.ts';
import { collectWarnings } from '../warnings.ts';
import type { Trainer } from './trainer.ts';
import { TRAINERS } from './trainers.ts';
import type { RecipeSource, TrainOptions } from './types.ts';

/** A checked recipe, with all that is needed to train by it. */
export interface OpenRecipe {
  kind: ModelKind;
  trainer: Trainer;
  /** With its defaults filled in. */
  recipe: Record<string, unknown>;
  threads: number;
  stem: string;
  /** The files read so far. */
  inputs: Source[];
  /** A digest of each file that `readFile` has read, by the name that the recipe gives it. */
  digests: Record<string, string>;
  readFile(file: string): Promise<Uint8Array>;
  warnings: string[];
  warn(message: string): void;
  /** Adds the recipe's file to an error that names only a field. */
  locate(error: unknown): unknown;
}

const TRACK_FORMATS = ['csv', 'tsv', 'txt'];

async function readRecipe(source: Source): Promise<unknown> {
  if (TRACK_FORMATS.includes(extensionOf(source.fileName)))
    return { version: 1, kind: 'collision-model', tracks: { file: source.fileName } };
  if (isModelFile(source)) throw badInput('is a mesh, not a recipe. To give a character a gait, run "gambol evolve".');
  const data = parseJson(decodeText(await source.read(JSON_LIMIT)));
  return isModelJson(data) ? modelFromJson(data).recipe : data;
}

function kindOf(data: Record<string, unknown>): ModelKind {
  const { kind } = data;
  if (isModelKind(kind)) return kind;
  refuseMisspeltKind(data);
  const names = Object.keys(MODEL_KINDS);
  if (KIND_NAMES.includes(kind as KindName))
    throw badInput(`"${kind}" is a kind of scene, for "gambol bake", and not of recipe. ${suggest(undefined, names)}`, {
      place: 'kind',
    });
  const cause = kind === undefined ? 'is missing.' : `${JSON.stringify(kind)} is not a kind of recipe.`;
  throw badInput(`${cause} ${suggest(kind, names)}`, { place: 'kind' });
}

/** Reads a recipe from wherever it is, applies the overrides, and checks it against the schema of its kind. */
export async function openRecipe(host: Host, given: RecipeSource, options: TrainOptions): Promise<OpenRecipe> {
  const threads = chooseThreads(host, options.threads);
  const source = typeof given === 'string' || given instanceof URL ? await findSource(host, given) : undefined;
  const locateInFile = (error: unknown): unknown =>
    source && (error as { file?: string })?.file !== source.name ? locate(error, { file: source.name }) : error;
  const findFile = withSuppliedFiles(options.files, withExampleFiles(source?.sibling ?? host.source));
  const inputs = source ? [source] : [];
  const digests: Record<string, string> = {};
  const { warnings, warn } = collectWarnings(options);
  const readFile = async (file: string): Promise<Uint8Array> => {
    const input = findFile(file);
    inputs.push(input);
    const bytes = await input.read().catch((error) => Promise.reject(locate(error, { file: input.name })));
    digests[file] = digest(new TextDecoder().decode(bytes));
    return bytes;
  };
  try {
    const read = source ? await readRecipe(source) : given;
    if (!isRecord(read))
      throw badInput('a recipe must be an object, such as { "version": 1, "kind": "collision-model" }.');
    const data = withOverrides(read, options) as Record<string, unknown>;
    const kind = kindOf(data);
    const trainer: Trainer = await TRAINERS[kind]();
    const { $schema: _, ...recipe } = checkScene(trainer.schema, data) as Record<string, unknown>;
    const stem = (source && stemOf(source).replace(/\.(recipe|model)$/i, '')) || kind;
    return { kind, trainer, recipe, threads, stem, inputs, digests, readFile, warnings, warn, locate: locateInFile };
  } catch (error) {
    throw locateInFile(error);
  }
}
