// Lays the options of `evolve` over the scene.

import * as z from 'zod';
import { sameName } from '../../core/accents.ts';
import { suggest } from '../../core/closest.ts';
import { badInput, locate } from '../../core/errors.ts';
import { checkData } from '../../formats/json/check.ts';
import { parseJson } from '../../formats/scene-json.ts';
import { decodeText, quote } from '../../formats/text.ts';
import {
  ACTIONS,
  type Action,
  action,
  CONTROLLERS,
  type CreatureScene,
  clipStem,
  type FitnessWeights,
  fitnessFile,
  fitnessWeights,
  OPTIMIZERS,
} from '../../worlds/creature/schema.ts';
import type { Host, Source } from '../host.ts';
import type { OpenCreature } from '../open-creature.ts';
import { withSuppliedFiles } from '../sources.ts';
import type { EvolveOptions } from './types.ts';

const choicesSchema = z.object({
  actions: z
    .array(z.union([z.string(), action]))
    .min(1)
    .optional(),
  speed: z.number().positive().optional(),
  turnRate: z.number().optional(),
  controller: z.enum(CONTROLLERS).optional(),
  optimizer: z.enum(OPTIMIZERS).optional(),
  generations: z.int().min(0).optional(),
  fitness: z.union([z.string().min(1), fitnessWeights]).optional(),
  checkpoint: z.string().min(1).optional(),
  record: z.union([z.boolean(), z.string().min(1), z.instanceof(URL)]).optional(),
  db: z.string().min(1).optional(),
});

export type Choices = z.output<typeof choicesSchema>;

export const checkChoices = (options: EvolveOptions): Choices => checkData(choicesSchema, options);

export const actionsIn = (scene: CreatureScene): Action[] =>
  scene.actions.map((given) => (typeof given === 'string' ? { name: given, turnRate: 0 } : given));

const travels = ({ name }: Action): boolean => name !== 'idle' && name !== 'sit';

function actionNamed(stem: string, scene: CreatureScene): Action {
  const known: Action[] = [
    ...actionsIn(scene),
    ...scene.genomes.map((genome) => genome.action),
    ...ACTIONS.map((name) => ({ name, turnRate: 0 })),
  ];
  const stems = [...new Set([...ACTIONS, ...known.map(clipStem)])];
  const found = known.find((other) => sameName(clipStem(other), stem));
  if (found) return found;
  throw badInput(`${quote(stem)} is not an action. ${suggest(stem, stems)}`);
}

export function chooseActions({ scene, opened }: OpenCreature, { actions: asked, speed, turnRate }: Choices): Action[] {
  const actions = asked?.map((one) => (typeof one === 'string' ? actionNamed(one, scene) : one)) ?? actionsIn(scene);
  const stems = actions.map(clipStem);
  const repeat = stems.findIndex((stem, at) => stems.indexOf(stem) < at);
  if (repeat >= 0) {
    const example = `{ "name": "${actions[repeat].name}", "clip": "${actions[repeat].name}-2" }`;
    const detail = `two actions would both make clips named ${quote(stems[repeat])}. Give it once, or name one with "clip", as in ${example}.`;
    throw asked ? badInput(detail) : opened.locate(badInput(detail, { place: `actions[${repeat}]` }));
  }
  if ((speed ?? turnRate) !== undefined && !actions.some(travels))
    opened.warn(`The speed and the turn rate have no effect on ${stems.join(' or ')}.`);
  const course = { ...(speed !== undefined && { speed }), ...(turnRate !== undefined && { turnRate }) };
  return actions.map((one) => (travels(one) ? action.parse({ ...one, ...course }) : one));
}

/** A scene, checked or as it was given, with the controller and the search that the options ask for. */
export function withChoices<Scene extends object>(
  scene: Scene,
  { controller, optimizer, generations }: Choices,
): Scene {
  const search = { ...(optimizer && { optimizer }), ...(generations !== undefined && { generations }) };
  return {
    ...scene,
    ...(controller && { controller }),
    ...(Object.keys(search).length > 0 && { search: { ...(scene as { search?: object }).search, ...search } }),
  };
}

function checkWeights(weights: FitnessWeights, place: string): FitnessWeights {
  if (Object.values(weights).some(Boolean)) return weights;
  throw badInput('gives no term a weight, so all genomes would tie. Give one, such as { "distance": 1 }.', { place });
}

async function readWeights(source: Source): Promise<FitnessWeights> {
  try {
    return checkWeights(checkData(fitnessFile, parseJson(decodeText(await source.read()))).weights, 'weights');
  } catch (error) {
    throw locate(error, { file: source.name });
  }
}

/** The user's weights, if there are any. An option's file is found from the current folder, and a scene's from its own. */
export async function chooseWeights(
  host: Host,
  { scene, opened, findFile }: OpenCreature,
  { fitness }: Choices,
  files: EvolveOptions['files'],
): Promise<FitnessWeights | undefined> {
  if (typeof fitness === 'string') {
    const source = withSuppliedFiles(files, host.source)(fitness);
    opened.inputs.push(source);
    return readWeights(source);
  }
  if (fitness) return checkWeights(fitness, 'fitness');
  try {
    if (typeof scene.fitness === 'string') return await readWeights(findFile(scene.fitness));
    return scene.fitness && checkWeights(scene.fitness, 'fitness');
  } catch (error) {
    throw (error as { file?: string }).file === undefined ? opened.locate(error) : error;
  }
}
