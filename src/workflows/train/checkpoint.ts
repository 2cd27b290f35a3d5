// A training's checkpoint, as JSON.
import * as z from 'zod';
import { digest } from '../../core/digest.ts';
import { badInput, GambolError } from '../../core/errors.ts';
import { childOf } from '../../formats/json/path.ts';
import { parseJson } from '../../formats/scene-json.ts';
import { decodeText } from '../../formats/text.ts';
import { pack, unpack } from '../../learn/packing.ts';
import { findChange, withDefaults } from '../outputs/changes.ts';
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

/** One that is not finite is null. */
const loss = z.number().nullable();

const contentsSchema = z.object({
  recipe: z.record(z.string(), z.unknown()),
  files: z.record(z.string(), z.string()),
  history: z.array(z.tuple([loss, loss])),
  values: z.record(z.string(), z.unknown()),
  arrays: z.record(
    z.string(),
    z
      .unknown()
      .transform(unpack)
      .pipe(z.union([z.instanceof(Float32Array), z.instanceof(Float64Array)])),
  ),
});

const mapValues = <From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));

export function checkpointOf({ recipe, digests }: OpenRecipe, { history, state }: Saved): object {
  const contents: z.input<typeof contentsSchema> = {
    recipe,
    files: digests,
    history: history.map(({ training, validation }) => [training, validation]),
    values: state.values,
    arrays: mapValues(state.arrays, pack),
  };
  return { version: VERSION, kind: KIND, checksum: digest(contents), contents };
}

function parseContents(bytes: Uint8Array): z.output<typeof contentsSchema> {
  let data: unknown;
  try {
    data = parseJson(decodeText(bytes));
  } catch (error) {
    if (!(error instanceof GambolError)) throw error;
  }
  const [version, kind, checksum, contents] = ['version', 'kind', 'checksum', 'contents'].map((key) =>
    childOf(data, key),
  );
  if (kind === KIND && typeof version === 'number' && version > VERSION) throw fromLaterRelease();
  const isSound = kind === KIND && version === VERSION && checksum === digest(contents ?? null);
  const read = isSound && contentsSchema.safeParse(contents).data;
  if (!read) throw badInput(`is not a training's checkpoint, or is damaged. Name another, ${AFRESH}`);
  return read;
}

/** Reads a checkpoint, and refuses it unless the recipe and the files that it names are as they were. */
export async function readCheckpoint(bytes: Uint8Array, opened: OpenRecipe): Promise<Saved> {
  const { recipe, files, history, values, arrays } = parseContents(bytes);
  const change = findChange(withDefaults(opened.trainer.schema, recipe), opened.recipe);
  if (change) throw changedSince(change);
  for (const [file, before] of Object.entries(files)) {
    await opened.readFile(file);
    if (opened.digests[file] !== before) throw changedSince(`${file} has changed`);
  }
  return {
    history: history.map(([training, validation]) => ({ training: training ?? NaN, validation: validation ?? NaN })),
    state: { values, arrays },
  };
}
