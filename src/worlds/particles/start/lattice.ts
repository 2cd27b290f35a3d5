import { badInput } from '../../../core/errors.ts';
import { square } from '../../../core/numbers.ts';
import { byAxis, type Vec3 } from '../../../core/vector.ts';
import { sideOf } from '../fields.ts';
import type { Item } from './schema.ts';

interface Pattern {
  dimensions: 2 | 3;
  /** The cell's height over its width. */
  aspect: number;
  /** As shares of the cell. They keep clear of its faces, so that a crystal sits evenly between walls. */
  sites: Vec3[];
}

// biome-ignore format: a table.
const PATTERNS: Record<NonNullable<Item['lattice']>, Pattern> = {
  sc: { dimensions: 3, aspect: 1, sites: [[0.5, 0.5, 0.5]] },
  bcc: { dimensions: 3, aspect: 1, sites: [[0.25, 0.25, 0.25], [0.75, 0.75, 0.75]] },
  fcc: { dimensions: 3, aspect: 1, sites: [[0.25, 0.25, 0.25], [0.75, 0.75, 0.25], [0.75, 0.25, 0.75], [0.25, 0.75, 0.75]] },
  square: { dimensions: 2, aspect: 1, sites: [[0.5, 0.5, 0]] },
  hexagonal: { dimensions: 2, aspect: Math.sqrt(3), sites: [[0.25, 0.25, 0], [0.75, 0.75, 0]] },
};

export const isFlatLattice = ({ lattice }: Item): boolean => !!lattice && PATTERNS[lattice].dimensions === 2;

interface Lattice {
  /** Of its box, which starts at the origin. */
  size: Vec3;
  /** How many sites the box has, before any are trimmed. */
  sites: number;
  forEachSite(visit: (x: number, y: number, z: number) => void): void;
}

export function latticeOf({ lattice = 'sc', cells = [], density, spacing = 1, round }: Item, place: string): Lattice {
  const { dimensions, aspect, sites } = PATTERNS[lattice];
  if (cells.length !== dimensions && !(dimensions === 2 && cells.length === 3 && cells[2] === 1))
    throw badInput(
      `has ${cells.length} numbers, and "${lattice}" has ${dimensions} dimensions. ` +
        `Give one for each, such as [${Array(dimensions).fill(10).join(', ')}].`,
      { place: `${place}.cells` },
    );
  const width = density ? sideOf(sites.length / (density * aspect), dimensions) : spacing;
  const edges: Vec3 = [width, width * aspect, dimensions === 3 ? width : 0];
  const [across, up, deep = 1] = cells;
  const isOutside = (x: number, y: number, z: number): boolean =>
    square(x / across - 0.5) + square(y / up - 0.5) + (dimensions === 3 ? square(z / deep - 0.5) : 0) > 0.25;
  return {
    size: byAxis((axis) => edges[axis] * (cells[axis] ?? 1)),
    sites: sites.length * across * up * deep,
    forEachSite(visit) {
      for (let layer = 0; layer < deep; layer++)
        for (let row = 0; row < up; row++)
          for (let column = 0; column < across; column++)
            for (const site of sites) {
              const [x, y, z] = [column + site[0], row + site[1], layer + site[2]];
              if (!(round && isOutside(x, y, z))) visit(x * edges[0], y * edges[1], z * edges[2]);
            }
    },
  };
}
