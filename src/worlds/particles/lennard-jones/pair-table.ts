import { composed, sameName } from '../../../core/accents.ts';
import { guessAt } from '../../../core/closest.ts';
import { badInput } from '../../../core/errors.ts';
import { brief } from '../../../core/numbers.ts';
import type { System } from '../system.ts';
import type { LennardJonesSpec } from './schema.ts';

const DEFAULT_CUTOFF = 2.5;

/** The law between two particles, in the scene's units. */
interface Pair {
  epsilon: number;
  sigma: number;
  cutoff: number;
  /** Taken from the energy inside the cutoff. */
  offset: number;
}

/** Species that the force does not name are all of one type. */
export interface PairTable {
  types: number;
  /** For each particle. */
  typeOf: Uint16Array;
  /** That of types a and b is at `a * types + b`. */
  pairs: Pair[];
}

function checkNames({ species = {}, pairs = [] }: LennardJonesSpec, known: readonly string[]): string[] {
  const uses = [
    ...Object.keys(species).map((name) => ({ name, place: `species.${name}` })),
    ...pairs.flatMap(({ between }, index) => between.map((name) => ({ name, place: `pairs[${index}].between` }))),
  ];
  for (const { name, place } of uses)
    if (!known.some((each) => sameName(each, name))) {
      const listed = known.slice(0, 12).map((each) => JSON.stringify(each));
      const fix = guessAt(name, known) ?? `Their species are ${listed.join(', ')}.`;
      throw badInput(`no particle is of the species "${name}". ${fix}`, { place });
    }
  return uses.map(({ name }) => name);
}

/** Lorentz–Berthelot mixing, unless `pairs` has these two. */
function pairOf(spec: LennardJonesSpec, a: string | undefined, b: string | undefined): Pair {
  const [first, second] = [a, b].map((name) => (name === undefined ? undefined : spec.species?.[name]));
  const [depthA, depthB] = [first?.epsilon ?? spec.epsilon, second?.epsilon ?? spec.epsilon];
  const given = spec.pairs?.findLast(({ between: [p, q] }) => (p === a && q === b) || (p === b && q === a));
  const epsilon = given?.epsilon ?? (depthA === depthB ? depthA : Math.sqrt(depthA * depthB));
  const sigma = given?.sigma ?? ((first?.sigma ?? spec.sigma) + (second?.sigma ?? spec.sigma)) / 2;
  const cutoff = given?.cutoff ?? spec.cutoff ?? DEFAULT_CUTOFF * sigma;
  const square = (sigma / cutoff) * (sigma / cutoff);
  const sixth = square * square * square;
  return { epsilon, sigma, cutoff, offset: spec.shift ? 4 * epsilon * sixth * (sixth - 1) : 0 };
}

export function makePairTable(spec: LennardJonesSpec, { species, speciesNames }: System): PairTable {
  const named = new Map(checkNames(spec, speciesNames).map((name) => [composed(name), name]));
  const keys = speciesNames.map((name) => named.get(composed(name)));
  const types = keys.length > 0 ? [...new Set(keys)] : [undefined];
  const typeOfSpecies = keys.map((key) => types.indexOf(key));
  return {
    types: types.length,
    typeOf: types.length > 1 ? species.map((index) => typeOfSpecies[index]) : new Uint16Array(species.length),
    pairs: types.flatMap((a) => types.map((b) => pairOf(spec, a, b))),
  };
}

/** Warns of a cutoff that looks like a multiple of sigma, where a length was wanted. */
export function checkCutoffs({ pairs }: PairTable, warn: (message: string) => void): void {
  const odd = pairs.find(({ sigma, cutoff }) => cutoff < sigma || cutoff > 1e6 * sigma);
  if (odd)
    warn(
      `forces: the Lennard-Jones cutoff, ${odd.cutoff}, is ${brief(odd.cutoff / odd.sigma)} sigma. ` +
        `It is a length: for the usual ${DEFAULT_CUTOFF} sigma, leave it out.`,
    );
}
