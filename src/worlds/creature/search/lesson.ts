import { log } from '../../../core/exponential.ts';
import { clamp } from '../../../core/numbers.ts';
import type { Body } from '../body/body.ts';
import { type Exercise, exerciseOf, geneRanges, secondsOf } from '../exercise.ts';
import { defaultWeights } from '../fitness.ts';
import { decodeGenes, fitGenes, freeGenes, type GeneRanges, type Genes } from '../genes.ts';
import { type Action, type CreatureScene, clipStem, type FitnessWeights, type Genome } from '../schema.ts';
import { defaultGenerations } from './defaults.ts';

/** All that decides how one action is learned. Nothing in it depends on the scene's other actions. */
export interface Lesson {
  action: Action;
  /** What its clips' names start with. No two lessons share one. */
  stem: string;
  exercise: Exercise;
  ranges: GeneRanges;
  weights: FitnessWeights;
  search: CreatureScene['search'];
  seed: number;
  /** The most that are run. */
  generations: number;
  /** The fitness that ends the search. */
  enough?: number;
  /** Of a trial, in the body's units of time. */
  duration?: number;
  /** The scene's genome for this action, if it is of use. */
  saved?: Genome;
  /** Where the search starts: the saved genome, or else the priors. */
  start: { genes: Genes; point: number[] };
}

/** A gene at the very end of its range would be infinitely far out, where a search could never move it. */
const FARTHEST = 0.999;

/** The inverse of `decodeGenes`. */
export function encodeGenes(ranges: GeneRanges, genes: Genes): number[] {
  return freeGenes(ranges).map((name) => {
    const [prior, reach] = ranges[name];
    const share = clamp((genes[name] - prior) / reach, -FARTHEST, FARTHEST);
    return log((1 + share) / (1 - share)) / 2;
  });
}

export function lessonOf(body: Body, scene: CreatureScene, action: Action, weights?: FitnessWeights): Lesson {
  const { search, seed, assist } = scene;
  const stem = clipStem(action);
  const found = scene.genomes.find((genome) => clipStem(genome.action) === stem && genome.action.name === action.name);
  // With no search to run, a genome is taken as it is. A search cannot start from another controller's genes.
  const controller = search.generations === 0 && found ? found.controller : scene.controller;
  const saved = found?.controller === controller ? found : undefined;
  const exercise = exerciseOf(body, action, controller, assist);
  const ranges = geneRanges(exercise);
  const genes = saved ? fitGenes(ranges, saved.genes) : decodeGenes(ranges, []);
  const point = saved ? encodeGenes(ranges, genes) : freeGenes(ranges).map(() => 0);
  return {
    action,
    stem,
    exercise,
    ranges,
    weights: weights ?? defaultWeights(exercise),
    search,
    seed,
    generations: point.length > 0 ? (search.generations ?? defaultGenerations(exercise)) : 0,
    enough: search.goal && (search.goal.fitness * search.goal.percent) / 100,
    duration: search.runSeconds && search.runSeconds / secondsOf(body),
    saved,
    start: { genes, point },
  };
}
