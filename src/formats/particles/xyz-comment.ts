// The second line of a frame of extended XYZ: key=value pairs, or else a free comment.

import { slipFor } from '../../core/closest.ts';
import type { ParticleFile } from '../../core/particle-file.ts';
import { byAxis, cross, dot, length, unit, type Vec3 } from '../../core/vector.ts';
import { faultAt, quote } from '../text.ts';
import type { Columns } from './collector.ts';
import { parseNumber } from './numbers.ts';

const QUOTED = String.raw`"(?:\\.|[^"\\])*"|“[^“”]*”`;
const VALUE = String.raw`${QUOTED}|'[^']*'|\{[^{}]*\}|\[(?:[^[\]]|\[[^[\]]*\])*\]|\S+`;
const PAIR = new RegExp(String.raw`(${QUOTED}|[^\s="]+)(?:\s*=\s*(${VALUE}))?`, 'g');

const unquote = (text: string): string => text.replace(/^["'“]|["'”]$/g, '');
const itemsOf = (value: string): string[] => value.split(/[\s,;"'“”[\]{}]+/).filter(Boolean);

/** Keys are in lower case. Values keep their quotes or brackets. */
export function readPairs(comment: string): Map<string, string> {
  const pairs = [...comment.matchAll(PAIR)].filter((match) => match[2] !== undefined);
  return new Map(pairs.map(([, key, value]) => [unquote(key).toLowerCase(), value]));
}

const KEYS = ['Lattice', 'Properties', 'Origin'];
const PROPERTIES = 'positions velo velocity velocities momenta mass masses radius radii diameter species element color';

/** A warning for each key or property that would be passed over, and looks like a misspelling of one that is read. */
export function findSlips(pairs: Map<string, string>): string[] {
  const slips = (names: string[], known: string[]): string[] =>
    names.flatMap((name) => {
      const meant = /^(position|vel|momentum|colours?|colors|elements)$/i.test(name) ? undefined : slipFor(name, known);
      return meant ? `${quote(name)} is not read. Did you mean "${meant}"?` : [];
    });
  const properties = unquote(pairs.get('properties') ?? '').split(':');
  const names = properties.filter((_, at) => at % 3 === 0);
  return [...slips([...pairs.keys()], KEYS), ...slips(names, PROPERTIES.split(' '))].slice(0, 5);
}

/** Where the quantities are, and how many columns a row has. */
export function readProperties(value: string, line: number): { columns: Columns; width: number } {
  const parts = unquote(value).replace(/:$/, '').split(':');
  const found = new Map<string, number[]>();
  let width = 0;
  for (let at = 0; at < parts.length; at += 3) {
    const [name, type = '', size = ''] = parts.slice(at, at + 3);
    if (!/^[SRIL]$/i.test(type) || !/^[1-9]\d{0,3}$/.test(size))
      throw faultAt(
        line,
        `Properties has ${quote(parts.slice(at, at + 3).join(':'))}. Give name:type:columns for each, as in pos:R:3.`,
      );
    // Nothing that is read has over three columns.
    const columns = Array.from({ length: Math.min(4, Number(size)) }, (_, column) => width + column);
    found.set(name.toLowerCase().replace(/[\s_]/g, ''), columns);
    width += Number(size);
  }
  const find = (sizes: number[], ...names: string[]): number[] | undefined =>
    names.map((name) => found.get(name)).find((columns) => columns && sizes.includes(columns.length));
  const scalar = (...names: string[]): number | undefined => find([1], ...names)?.[0];
  const position = find([2, 3], 'pos', 'positions', 'position');
  if (!position) throw faultAt(line, 'Properties has no positions. Add pos:R:3 where their columns are.');
  const columns = {
    position,
    velocity: find([2, 3], 'velo', 'vel', 'velocities', 'velocity'),
    momentum: find([2, 3], 'momenta', 'momentum'),
    mass: scalar('mass', 'masses'),
    radius: scalar('radius', 'radii'),
    diameter: scalar('diameter'),
    species: scalar('species', 'element', 'symbols', ...(scalar('z') === undefined ? ['type', 'particletype'] : [])),
    atomicNumber: scalar('z', 'numbers'),
    color: find([3], 'color', 'colour', 'colors'),
  };
  return { columns, width };
}

function readNumbers(key: string, value: string, sizes: number[], line: number): number[] {
  // Commas are decimal if the other separators alone give the numbers that are wanted.
  for (const items of [value.match(/[^\s;"'“”[\]{}]+/g) ?? [], itemsOf(value)]) {
    const numbers = items.map(parseNumber);
    if (sizes.includes(numbers.length) && numbers.every(Number.isFinite)) return numbers;
  }
  throw faultAt(line, `${key} is ${quote(unquote(value))}. Give ${sizes[0]} numbers, in double quotes.`);
}

/** Nine numbers, or four in two dimensions, or the three sides of a box. */
function readVectors(value: string, line: number): Vec3[] {
  const numbers = readNumbers('Lattice', value, [9, 4, 3], line);
  const size = numbers.length === 4 ? 2 : 3;
  return [0, 1, 2].map((row) =>
    byAxis((axis) => {
      if (numbers.length === 3) return axis === row ? numbers[row] : 0;
      return row < size && axis < size ? numbers[size * row + axis] : 0;
    }),
  );
}

function readPeriodic(value: string, line: number): boolean[] {
  const flags = itemsOf(value.replace(/\b([TF])([TF])([TF])\b/, '$1 $2 $3'));
  if (flags.length < 1 || flags.length > 3 || !flags.every((flag) => /^\.?(t|f|true|false|0|1)\.?$/i.test(flag)))
    throw faultAt(line, `pbc is ${quote(unquote(value))}. Give T or F for each edge, as in pbc="T T F".`);
  return [0, 1, 2].map((axis) => /[t1]/i.test(flags[flags.length === 1 ? 0 : axis] ?? 'F'));
}

/** ASE writes a zero vector where a slab or a wire has no edge. It becomes a unit vector square to the others. */
function fillMissing(vectors: Vec3[]): void {
  for (const axis of [0, 1, 2]) {
    if (length(vectors[axis]) > 0) continue;
    const [next, last] = [1, 2].map((step) => unit(vectors[(axis + step) % 3]));
    const axes = [2, 0, 1].map((step) => byAxis((part) => Number(part === (axis + step) % 3)));
    const normals = [cross(next, last), ...axes.flatMap((other) => [cross(next, other), cross(last, other)])];
    vectors[axis] = unit(normals.find((normal) => length(normal) > 1e-9) ?? axes[1]);
  }
}

export function readCell(pairs: Map<string, string>, line: number): ParticleFile['cell'] {
  const [lattice, pbc, origin] = ['lattice', 'pbc', 'origin'].map((key) => pairs.get(key));
  // A free comment may say "lattice=fcc".
  if (lattice === undefined || !(pairs.has('properties') || /^["'“[{][\s[]*[-+.\d]/.test(lattice))) return undefined;
  const vectors = readVectors(lattice, line);
  const present = vectors.map((vector) => length(vector) > 0);
  if (!present.includes(true)) return undefined;
  const periodic = (pbc === undefined ? present : readPeriodic(pbc, line)).map((flag, axis) => flag && present[axis]);
  fillMissing(vectors);
  const [a, b, c] = vectors;
  if (!(Math.abs(dot(unit(a), cross(unit(b), unit(c)))) > 1e-9))
    throw faultAt(line, 'the edges of Lattice lie in one plane. Give three edges in turn, each as x, y and z.');
  const corner = origin === undefined ? undefined : readNumbers('Origin', origin, [3, 2], line);
  return {
    vectors: [a, b, c],
    periodic: [periodic[0], periodic[1], periodic[2]],
    ...(corner && { origin: byAxis((axis) => corner[axis] ?? 0) }),
  };
}
