import { badInput } from '../../core/errors.ts';
import type { PeriodicCell, Swarm } from '../../core/take.ts';
import { atomicNumberOf } from '../particles/elements.ts';
import type { OpenWriter } from '../take-writer.ts';
import { openText } from './text-output.ts';

/** A column's entry in `Properties`, and its text for the particle with an id. */
type Column = [property: string, cell: (id: number) => string | number];

/** One word of ASCII for each name, and no two the same. */
function safeNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    const stem = name.replace(/[^\w+.-]+/g, '_') || 'X';
    let safe = stem;
    for (let copy = 2; taken.has(safe); copy++) safe = `${stem}_${copy}`;
    taken.add(safe);
    return safe;
  });
}

function columnsOf({ speciesNames, species, masses, trueRadii }: Swarm): [species: Column, ...rest: Column[]] {
  const names = safeNames(speciesNames);
  const numbers = names.map((name) => atomicNumberOf(name) ?? 0);
  const rest: Column[] = [['masses:R:1', (id) => masses[id]]];
  if (trueRadii?.some((radius) => radius > 0)) rest.push(['radius:R:1', (id) => trueRadii[id]]);
  // ASE refuses a species that is no element, unless it has atomic numbers to go by.
  if (names.some((name, at) => numbers[at] === 0 && name !== 'X'))
    rest.push(['Z:I:1', (id) => numbers[species[id]] ?? 0]);
  return [['species:S:1', (id) => names[species[id]] ?? 'X'], ...rest];
}

/** With a point or an exponent always, since ASE takes `1` for an integer. */
const real = (value: number): string => (/^-?\d+$/.test(String(value)) ? `${value}.0` : String(value));

const cellFields = ({ vectors, origin }: PeriodicCell): string =>
  `Lattice="${vectors.flat().map(real).join(' ')}" Origin="${origin.map(real).join(' ')}" `;

/** Writes every frame of a take's points as extended XYZ, at full precision. */
export const openExtendedXyz: OpenWriter = async (path, { hasPoints, swarm }, storage) => {
  if (!hasPoints) throw badInput('this take has no particles to write as XYZ. Write a .glb instead.', { file: path });
  const unknown: Column[] = [
    ['species:S:1', () => 'X'],
    ['id:I:1', (id) => id],
  ];
  const [first, ...rest] = swarm ? columnsOf(swarm) : unknown;
  const properties = [first[0], 'pos:R:3', 'velo:R:3', ...rest.map(([property]) => property)].join(':');
  const pbc = [0, 1, 2].map((axis) => (swarm?.cell?.periodic[axis] ? 'T' : 'F')).join(' ');
  const comment = `${swarm?.cell ? cellFields(swarm.cell) : ''}Properties=${properties} pbc="${pbc}"`;
  return openText(path, storage, {
    needs: ['points'],
    *linesOf({ time, points }) {
      if (!points) return;
      const { ids, positions, velocities } = points;
      yield `${ids.length}\n${comment} Time=${real(time)}`;
      for (let point = 0; point < ids.length; point++) {
        let line = first[1](ids[point]);
        for (const vectors of [positions, velocities])
          line += ` ${vectors[3 * point]} ${vectors[3 * point + 1]} ${vectors[3 * point + 2]}`;
        for (const [, cell] of rest) line += ` ${cell(ids[point])}`;
        yield String(line);
      }
    },
  });
};
