import { slipFor } from '../../core/closest.ts';
import { faultAt, quote } from '../text.ts';
import type { Columns } from './collector.ts';
import { isNumber } from './numbers.ts';

/** What a table's columns mean. */
export interface Heading {
  columns: Columns;
  /** The column whose value changes from one frame to the next. */
  frame?: number;
}

const UNIT = /\s*(?:[([{](.*)[)\]}]|\/(.*)|\sin\s(.*))$/;
const VECTORS = {
  position: ['', 'pos', 'position', 'positions', 'r', 'coord', 'coordinate', 'center', 'centre', 'points', 'p'],
  velocity: ['v', 'vel', 'velo', 'velocity', 'velocities', 'speed'],
  momentum: ['p', 'momentum', 'momenta'],
};

const SCALARS = ['mass', 'radius', 'diameter', 'species', 'color', 'frame'];
const MOST_LETTERS = 200;

const nameOf = (cell: string): string =>
  cell
    .slice(0, MOST_LETTERS)
    .normalize('NFKC')
    .replace(UNIT, '')
    .toLowerCase()
    .replace(/[^\p{L}\d]/gu, '');

/** The spellings of one part of a vector: `vx`, `x velocity`, `Velocity:0`, `x0`, and LAMMPS's `xu`. */
function spellings(stem: string, axis: number): string[] {
  const letter = 'xyz'[axis];
  return stem === '' ? [letter, `${letter}u`, `${letter}0`] : [stem + letter, letter + stem, stem + axis];
}

function findVector(names: string[], stems: string[]): (number | undefined)[] | undefined {
  const parts = stems.map((stem) =>
    [0, 1, 2].map((axis) =>
      spellings(stem, axis)
        .map((name) => names.indexOf(name))
        .find((column) => column >= 0),
    ),
  );
  return parts.find(([x, y]) => x !== undefined && y !== undefined);
}

export const isHeader = (cells: string[]): boolean => findVector(cells.map(nameOf), VECTORS.position) !== undefined;

/** Numbers are taken as they stand, so kilometres beside metres a second would be wrong without a word. */
function mixedLengths(cells: string[], { position, velocity = [], radius }: Columns): string | undefined {
  const units = [...position, ...velocity, radius ?? -1].flatMap((column) => {
    const unit = UNIT.exec(cells[column]?.slice(0, MOST_LETTERS) ?? '')?.slice(1) ?? [];
    return /^\p{L}+/u.exec(unit.join('').trim())?.[0] ?? [];
  });
  const other = units.find((unit) => unit.toLowerCase() !== units[0].toLowerCase());
  return other && `lengths are in both ${units[0]} and ${other}, and units are not converted. Give them in one.`;
}

export function readHeader(cells: string[], line: number, warn: (message: string) => void): Heading {
  const names = cells.map(nameOf);
  const used = new Set<number | undefined>();
  const scalar = (...wanted: string[]): number | undefined => {
    const column = wanted.map((name) => names.indexOf(name)).find((index) => index >= 0 && !used.has(index));
    used.add(column);
    return column;
  };
  const vector = (stems: string[]): number[] | undefined => {
    const parts = findVector(names, stems)?.filter((column) => column !== undefined);
    if (!parts || used.has(parts[0])) return undefined;
    for (const column of parts) used.add(column);
    return parts;
  };
  const channels = [
    ['red', 'green', 'blue'],
    ['colorr', 'colorg', 'colorb'],
    ['r', 'g', 'b'],
  ].find((three) => three.every((name) => names.includes(name)));
  const color = (channels?.map((name) => scalar(name)) ?? [scalar('color', 'colour')]).filter((at) => at !== undefined);
  const columns: Columns = {
    position: vector(VECTORS.position) ?? [],
    velocity: vector(VECTORS.velocity),
    momentum: vector(VECTORS.momentum),
    mass: scalar('mass', 'masses', 'm'),
    radius: scalar('radius', 'radii', 'r'),
    diameter: scalar('diameter'),
    species: scalar('species', 'element', 'symbol', 'type', 'particletype', 'atom'),
    color: color.length > 0 ? color : undefined,
  };
  const id = scalar('id', 'particle', 'particleid', 'index', 'body', 'name');
  const frame = scalar('frame', 'step', 'timestep', ...(id === undefined ? [] : ['time', 't']));

  for (const column of used)
    if (column !== undefined && names.lastIndexOf(names[column]) !== column)
      throw faultAt(line, `two columns are named ${quote(cells[column])}. Rename or remove one.`);
  const unread = cells.filter((_, column) => !used.has(column) && !/^(|t|time|id|name|index)$/.test(names[column]));
  const shown = unread.slice(0, 12);
  const meant = shown.flatMap((cell) => slipFor(nameOf(cell), SCALARS) ?? []);
  const guess = meant.length > 0 ? ` Did you mean ${meant.map(quote).join(' and ')}?` : '';
  if (shown.length > 0) warn(`line ${line}: these columns are not read: ${shown.map(quote).join(', ')}.${guess}`);
  const mixed = mixedLengths(cells, columns);
  if (mixed) warn(`line ${line}: ${mixed}`);
  return { columns, frame };
}

const UNNAMED: Record<number, Columns> = {
  2: { position: [0, 1] },
  3: { position: [0, 1, 2] },
  6: { position: [0, 1, 2], velocity: [3, 4, 5] },
  7: { position: [0, 1, 2], velocity: [3, 4, 5], mass: 6 },
  8: { position: [0, 1, 2], velocity: [3, 4, 5], mass: 6, radius: 7 },
};

/** For a table with no header, from its first row. */
export function guessHeading(cells: string[], line: number, warn: (message: string) => void): Heading {
  const width = cells.findLastIndex(isNumber) + 1;
  const names = ['x', 'y', 'z', 'vx', 'vy', 'vz', 'mass', 'radius'];
  if (!UNNAMED[width])
    throw faultAt(
      line,
      `has ${width} columns, and no header above it names x and y. Add one, from these names: ${names.join(', ')}.`,
    );
  if (width > 3) warn(`line ${line}: with no header, the columns are read as ${names.slice(0, width).join(', ')}.`);
  return { columns: UNNAMED[width] };
}
