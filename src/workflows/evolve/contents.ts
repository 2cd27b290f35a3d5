// What goes into each kind of output.
import type { RigClip } from '../../core/rig.ts';
import { textCell } from '../../formats/csv.ts';
import { addClips } from '../../formats/glb/edit/add-clips.ts';
import { isOurs, type RawGltf, recordsIn } from '../../formats/glb/edit/raw-gltf.ts';
import { printScene } from '../../formats/json/print.ts';
import { openGltf } from '../../formats/model/gltf-container.ts';
import { fitnessPlot } from '../../formats/plot/fitness.ts';
import { clipsOf } from '../../worlds/creature/clip/tracks.ts';
import { type Action, clipStem, type FitnessWeights } from '../../worlds/creature/schema.ts';
import type { OpenCreature } from '../open-creature.ts';
import { actionsIn, type Choices, withChoices } from './choices.ts';
import type { Outcome } from './learn.ts';

export const clipsFor = ({ creature }: OpenCreature, { gait, lesson }: Outcome): RigClip[] =>
  gait ? clipsOf(creature.rig, gait.motion, lesson.action.name, lesson.stem) : [];

export function glbWith({ file, scene, opened }: OpenCreature, clips: RigClip[], quiet = false): Promise<Uint8Array> {
  const warn = quiet ? undefined : (message: string) => opened.warn(`${scene.character}: ${message}`);
  return addClips(file.bytes, file.readSibling, clips, { warn });
}

/** Gives the name that a clip has in a GLB, where it may have yielded its own to one of the user's. */
export function clipNamer(glb: Uint8Array): (name: string) => string {
  const { animations } = openGltf(glb).raw as RawGltf;
  const ours = recordsIn(animations).flatMap((animation) => (isOurs(animation) && animation.name) || []);
  const wanted = (name: string): string => name.replace(/-gambol(-\d+)?(?=(-loop)?$)/, '');
  return (name) => (ours.includes(name) ? name : (ours.find((other) => wanted(other) === name) ?? name));
}

const briefly = ({ turnRate, ...rest }: Action): unknown =>
  turnRate !== 0 ? { ...rest, turnRate } : rest.speed === undefined && rest.clip === undefined ? rest.name : rest;

/** The user's scene with the genomes. The actions just learned come first, since `bake` plays the first. */
export function sceneText(
  { scene, sceneFor }: OpenCreature,
  path: string,
  outcomes: Outcome[],
  choices: Choices,
  weights?: FitnessWeights,
): string {
  // A scene that kept a count of 0 would never search again.
  const given = withChoices(sceneFor(path), { ...choices, generations: choices.generations || undefined });
  const fresh = outcomes.flatMap(({ gait }) => gait?.genome ?? []);
  const kept = scene.genomes.filter((old) => !fresh.some(({ action }) => clipStem(action) === clipStem(old.action)));
  const actions = [
    ...fresh.map(({ action }) => action),
    ...outcomes.flatMap(({ lesson, failure }) => (failure ? lesson.action : [])),
    ...('actions' in given ? actionsIn(scene) : []),
    ...kept.map(({ action }) => action),
  ].filter((action, at, all) => all.findIndex((other) => clipStem(other) === clipStem(action)) === at);
  const { genomes: _, ...rest } = given as { genomes?: unknown };
  const fitness = choices.fitness && { fitness: weights };
  const written = { ...rest, actions: actions.map(briefly), ...fitness, genomes: [...fresh, ...kept] };
  return printScene(written);
}

const historiesOf = (outcomes: Outcome[]) =>
  outcomes.flatMap(({ lesson, evolution }) => (evolution ? { name: lesson.stem, generations: evolution.history } : []));

export const plotText = ({ name }: OpenCreature, outcomes: Outcome[]): string =>
  fitnessPlot(`Fitness of ${name}`, historiesOf(outcomes));

export function historyText(outcomes: Outcome[]): string {
  const rows = historiesOf(outcomes).flatMap(({ name, generations }) =>
    generations.map(({ generation, best, mean }) => `${textCell(name)},${generation},${best},${mean}\n`),
  );
  return `action,generation,best,mean\n${rows.join('')}`;
}
