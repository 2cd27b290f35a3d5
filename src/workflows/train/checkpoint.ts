// A training's checkpoint, as JSON.
import { digest } from '../../core/digest.ts';
import { badInput, GambolError } from '../../core/errors.ts';
import type { Weights } from '../../core/trained.ts';
import { childOf, formatPath } from '../../formats/json/path.ts';
import { parseJson } from '../../formats/scene-json.ts';
import { decodeText } from '../../formats/text.ts';
import { type Packed, pack, unpack } from '../../learn/packing.ts';
import { AFRESH, changedSince, fromLaterRelease } from '../outputs/checkpoint-file.ts';
import type { OpenRecipe } from './open-recipe.ts';
import type { Losses, TrainingState } from './trainer.ts';

const VERSION = 1;
const KIND = 'training-checkpoint';

/** A training between two epochs. */
export interface Saved {
  history: Losses[];
  state: TrainingState;
}

interface Contents {
  recipe: Record<string, unknown>;
  files: Record<string, string>;
  /** A loss that is not finite is null. */
  history: [training: number | null, validation: number | null][];
  values: TrainingState['values'];
  arrays: Record<string, Packed>;
}

const mapValues = <From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));

export function checkpointOf({ recipe, digests }: OpenRecipe, { history, state }: Saved): object {
  const contents: Contents = {
    recipe,
    files: digests,
    history: history.map(({ training, validation }) => [training, validation]),
    values: state.values,
    arrays: mapValues(state.arrays, pack),
  };
  return { version: VERSION, kind: KIND, checksum: digest(contents), contents };
}

function parseContents(bytes: Uint8Array): Contents {
  let data: unknown;
  try {
    data = parseJson(decodeText(bytes));
  } catch (error) {
    if (!(error instanceof GambolError)) throw error;
  }
  const [version, kind, checksum, contents] = ['version', 'kind', 'checksum', 'contents'].map((key) =>
    childOf(data, key),
  );
  if (kind === KIND && Number(version) > VERSION) throw fromLaterRelease();
  if (kind !== KIND || checksum !== digest(contents ?? null))
    throw badInput(`is not a training's checkpoint, or is damaged. Name another, ${AFRESH}`);
  return contents as Contents;
}

/** The first difference that matters. */
function findChange(before: unknown, now: unknown, path: (string | number)[] = []): string | undefined {
  if (JSON.stringify(before) === JSON.stringify(now) || path.at(-1) === 'description') return undefined;
  const areObjects = [before, now].every((value) => typeof value === 'object' && value && !Array.isArray(value));
  if (!areObjects) {
    const [was, is] = [before, now].map((value) => JSON.stringify(value) ?? 'left out');
    return `${formatPath(path)} was ${was} and is now ${is}`;
  }
  for (const key of new Set([...Object.keys(before as object), ...Object.keys(now as object)])) {
    const change = findChange(childOf(before, key), childOf(now, key), [...path, key]);
    if (change) return change;
  }
  return undefined;
}

/** Reads a checkpoint, and refuses it unless the recipe and the files that it names are as they were. */
export async function readCheckpoint(bytes: Uint8Array, opened: OpenRecipe): Promise<Saved> {
  const { recipe, files, history, values, arrays } = parseContents(bytes);
  const change = findChange(recipe, opened.recipe);
  if (change) throw changedSince(change);
  for (const [file, before] of Object.entries(files)) {
    await opened.readFile(file);
    if (opened.digests[file] !== before) throw changedSince(`${file} has changed`);
  }
  return {
    history: history.map(([training, validation]) => ({ training: training ?? NaN, validation: validation ?? NaN })),
    state: { values, arrays: mapValues(arrays, (packed) => unpack(packed) as Weights) },
  };
}
