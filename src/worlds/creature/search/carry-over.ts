// Takes a search over from a release whose simulation, body or genes were not this one's.
import type { CmaState } from '../../../search/cma.ts';
import { ranking } from '../../../search/optimiser.ts';
import { decodeGenes, fitGenes, freeGenes, type GeneRanges } from '../genes.ts';
import type { RunTrials } from '../trial-task.ts';
import type { Evolution } from './evolution.ts';
import { encodeGenes, type Lesson } from './lesson.ts';
import { type Candidate, score } from './score.ts';

/** `from` gives each gene's earlier index, or -1. A new gene varies as much as any, and with no other. */
function reshape(cma: CmaState, mean: number[], from: number[]): CmaState {
  const entry = (row: number, column: number): number => {
    const [low, high] = [Math.min(from[row], from[column]), Math.max(from[row], from[column])];
    return low < 0 ? Number(row === column) : cma.covariance[high][low];
  };
  const covariance = from.map((_, row) => from.slice(0, row + 1).map((_, column) => entry(row, column)));
  const [path, spreadPath] = [cma.path, cma.spreadPath].map((vector) => from.map((at) => vector[at] ?? 0));
  return { ...cma, mean, covariance, path, spreadPath };
}

/** The same search in the lesson's genes. Those that it lacked are at their priors. Its scores are still the old ones. */
export function withGenesOf({ ranges }: Lesson, evolution: Evolution, before: GeneRanges): Evolution {
  const { cma, genetic, shortlist, start } = evolution;
  const moved = (point: number[]): number[] => encodeGenes(ranges, fitGenes(ranges, decodeGenes(before, point)));
  const fitted = (candidate: Candidate): Candidate => ({ ...candidate, genes: fitGenes(ranges, candidate.genes) });
  const from = freeGenes(ranges).map((gene) => freeGenes(before).indexOf(gene));
  return {
    ...evolution,
    cma: cma && reshape(cma, moved(cma.mean), from),
    genetic: genetic && { ...genetic, kept: genetic.kept.map((one) => ({ ...one, genome: moved(one.genome) })) },
    shortlist: shortlist.map(fitted),
    start: fitted(start),
  };
}

const fittestFirst = <Scored extends { fitness: number }>(all: Scored[]): Scored[] =>
  ranking(all.map(({ fitness }) => fitness)).map((at) => all[at]);

/** Tries again every genome that the search holds, so that none outranks a new one by an old score. */
export async function rescore(lesson: Lesson, evolution: Evolution, run: RunTrials): Promise<Evolution> {
  const { ranges, search } = lesson;
  const { genetic, shortlist, start, trials } = evolution;
  const listed = [start, ...shortlist];
  const points = genetic?.kept.map(({ genome }) => genome) ?? [];
  const genomes = [
    ...listed.map(({ genes }) => ({ genes, point: encodeGenes(ranges, genes) })),
    ...points.map((point) => ({ genes: decodeGenes(ranges, point), point })),
  ];
  const scored = await score(lesson, genomes, 0, run);
  const [first, ...others] = listed.map(({ generation }, at) => ({ ...scored[at], generation }));
  const kept = points.map((genome, at) => ({ genome, fitness: scored[listed.length + at].fitness }));
  return {
    ...evolution,
    genetic: genetic && { ...genetic, kept: fittestFirst(kept) },
    shortlist: fittestFirst(others),
    start: first,
    trials: trials + genomes.length * search.instances,
  };
}
