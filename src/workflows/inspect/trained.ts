import { locate } from '../../core/errors.ts';
import { readTrained } from '../../formats/trained-model.ts';
import type { Host, Source } from '../host.ts';
import { openRecipe } from '../train/open-recipe.ts';
import { TRAINERS } from '../train/trainers.ts';
import type { RecipeSource } from '../train/types.ts';
import type { InspectOptions, Report } from '../types.ts';

export async function inspectTrained(source: Source): Promise<Report> {
  try {
    const model = readTrained(await source.read());
    const { kind, weights, scores, recipe } = model;
    const facts = (await TRAINERS[kind]()).describe(model);
    return { kind, ...facts, weights: weights.length, scores, recipe, warnings: [] };
  } catch (error) {
    throw locate(error, { file: source.name });
  }
}

export async function inspectRecipe(host: Host, given: RecipeSource, options: InspectOptions): Promise<Report> {
  const { kind, recipe, warnings } = await openRecipe(host, given, options);
  const { description, ...rest } = recipe;
  return { kind, ...(description !== undefined && { description }), recipe: rest, warnings };
}
