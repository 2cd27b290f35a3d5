// The genetic algorithm of Quinn and others (2018), §2.4 and §4.1: the best K genomes are kept, and each has N children.
import * as z from 'zod';
import { times } from '../core/numbers.ts';
import { Random } from '../core/random.ts';
import {
  checkFitnessCount,
  checkSavedDimensions,
  generationSchema,
  type Optimiser,
  ranking,
  type SearchSettings,
  startOf,
  storable,
  storableFitness,
} from './optimiser.ts';

export interface GeneticSettings extends SearchSettings {
  /** K: how many genomes are kept. */
  keep: number;
  /** N: how many children each has. A generation is `keep` × `children` genomes. */
  children: number;
  /** The share of children that are made by crossover. The rest are made by mutation. */
  crossover: number;
  /** The chance that a mutation changes each gene. It changes at least one. */
  mutationRate: number;
  /** The standard deviation of the change to a gene. */
  mutationSize: number;
}

export const geneticStateSchema = z.strictObject({
  generation: generationSchema,
  /** The best genomes so far, the fittest first. The fitness of one that failed is null. */
  kept: z.array(z.strictObject({ genome: z.array(z.number()), fitness: z.number().nullable() })),
});

type GeneticState = z.output<typeof geneticStateSchema>;

const below = (count: number, random: Random): number => Math.floor(count * random.uniform());

function founders(settings: GeneticSettings, random: Random): number[][] {
  const start = startOf(settings);
  return times(settings.keep * settings.children, (index) =>
    start.map((gene) => (index === 0 ? gene : gene + settings.spread * random.normal())),
  );
}

function mutate(parent: number[], { mutationRate, mutationSize }: GeneticSettings, random: Random): number[] {
  const changes = parent.map(() => random.uniform() < mutationRate);
  if (!changes.includes(true)) changes[below(parent.length, random)] = true;
  return parent.map((gene, at) => (changes[at] ? gene + mutationSize * random.normal() : gene));
}

/** Gives nothing if the child is a copy of a parent: copies would waste trials, and soon fill the kept genomes. */
function cross(parents: number[][], first: number, random: Random): number[] | undefined {
  const pair = [first, (first + 1 + below(parents.length - 1, random)) % parents.length].map((at) => parents[at]);
  const child = pair[0].map((_, at) => pair[below(2, random)][at]);
  return parents.some((parent) => parent.every((gene, at) => gene === child[at])) ? undefined : child;
}

function breed({ generation, kept }: GeneticState, settings: GeneticSettings): number[][] {
  const { seed, keep, children, crossover } = settings;
  const random = new Random(seed, generation);
  if (kept.length === 0) return founders(settings, random);
  const parents = kept.map(({ genome }) => genome);
  const crossed = Math.round(crossover * keep * children);
  // Parents take turns, so each has its share of both kinds of child.
  return times(keep * children, (index) => {
    const parent = index % parents.length;
    return (index < crossed ? cross(parents, parent, random) : undefined) ?? mutate(parents[parent], settings, random);
  });
}

/** A kept genome is not tried again, and gives way only to a child that is fitter. */
function select({ generation, kept }: GeneticState, brood: number[][], fitnesses: number[], keep: number) {
  const all = [
    ...kept,
    ...brood.map((genome, index) => ({ genome: genome.map(storable), fitness: storableFitness(fitnesses[index]) })),
  ];
  const order = ranking(all.map(({ fitness }) => fitness));
  return { generation: generation + 1, kept: order.slice(0, keep).map((index) => all[index]) };
}

/** A genetic algorithm with uniform crossover and normal mutation, which never loses its best genome. */
export function createGenetic(settings: GeneticSettings, saved?: GeneticState): Optimiser<GeneticState> {
  let state = saved ?? { generation: 0, kept: [] };
  for (const { genome } of state.kept) checkSavedDimensions(genome, settings.dimensions);
  let brood: number[][] | undefined;
  const current = (): number[][] => (brood ??= breed(state, settings));
  return {
    ask: () => current().map((genome) => [...genome]),
    tell(fitnesses) {
      checkFitnessCount(fitnesses, current().length);
      state = select(state, current(), fitnesses, settings.keep);
      brood = undefined;
    },
    get state() {
      return state;
    },
  };
}
