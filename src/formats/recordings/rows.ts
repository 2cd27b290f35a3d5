// Gathers the rows of a table by body.
import { composed } from '../../core/accents.ts';
import { nextRow } from '../particles/csv.ts';
import { isNumber, NumberReader, parseNumber } from '../particles/numbers.ts';
import { faultAt, quote } from '../text.ts';
import type { Group } from './layout.ts';
import { METRES, MOST_BODIES, MOST_POSITIONS, SECONDS } from './recording.ts';
import { isLost, type Table } from './table.ts';

/** One body's rows, in the file's order. */
export interface Sightings {
  name: string;
  lines: number[];
  times: number[];
  positions: number[];
  /** NaN once two rows differ: trackpy's `mass` is a brightness, and Tracker's `r` a distance from the origin. */
  mass?: number;
  radius?: number;
}

const CLOCK_TIME = /^(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)$/;

/** By how much to multiply each column, so that times are in seconds and lengths in the unit of the first. */
function factorsOf({ labels, layout, names, lines }: Table): number[] {
  const lengths = layout.groups.flatMap(({ axes }) => axes);
  const first = lengths.find((column) => labels[column].unit) ?? lengths[0];
  const common = labels[first].unit ?? '';
  return labels.map(({ unit = common }, column) => {
    if (unit in SECONDS) return SECONDS[unit];
    if (unit === common || !(lengths.includes(column) || column === layout.radius)) return 1;
    if (unit in METRES && common in METRES) return METRES[unit] / METRES[common];
    if (column === layout.radius) return Number.NaN;
    throw faultAt(lines.number, `${quote(names[first])} and ${quote(names[column])} differ in unit. Give them in one.`);
  });
}

function checkPositionCount(positions: number, line: number): void {
  if (positions > MOST_POSITIONS)
    throw faultAt(line, `brings the positions to over ${MOST_POSITIONS}, the most in one file. Split it.`);
}

/** Counts the rows that are all numbers, so that most files with too many are refused before any is stored. */
function checkFullRows({ layout, names, separator, lines: start }: Table): void {
  if (start.text.length < 2 * MOST_POSITIONS) return;
  const full = new RegExp(`^(?:-?\\d[^${separator}]*[${separator}]){${names.length - 1}}-?\\d`);
  let rows = 0;
  for (const lines = start.copy(); lines.offset < lines.text.length; )
    if (full.test(lines.next() ?? '')) checkPositionCount(++rows * layout.groups.length, lines.number);
}

/** `clockOf` gives the column that a body's times are in. With none, each row is a frame. */
export function gatherRows(table: Table, clockOf: (group: Group) => number | undefined): Sightings[] {
  checkFullRows(table);
  const { layout, names, separator, width } = table;
  const [numbers, factors] = [new NumberReader(), factorsOf(table)];
  const bodies = new Map<string, Sightings>();
  let [cells, line, row, positions]: [string[], number, number, number] = [[], 0, 0, 0];
  // Tracks may be saved one below another, each under its own header, and then time starts again.
  let [block, afterText, lastTime] = [0, false, -Infinity];

  const read = (column: number): number => numbers.read(cells[column] ?? '', line, names[column]) * factors[column];
  const readTime = (column: number): number => {
    const clock = CLOCK_TIME.exec(cells[column]);
    return clock ? 3600 * Number(clock[1] ?? 0) + 60 * Number(clock[2]) + parseNumber(`0${clock[3]}`) : read(column);
  };
  const bodyNamed = (key: string, name: string): Sightings => {
    const body = bodies.get(composed(key)) ?? { name, lines: [], times: [], positions: [] };
    if (bodies.set(composed(key), body).size <= MOST_BODIES) return body;
    throw faultAt(line, `brings the bodies to over ${MOST_BODIES}, the most in one recording. Keep fewer.`);
  };
  const add = (group: Group, index: number): void => {
    const clock = clockOf(group);
    const time = clock === undefined ? row : readTime(clock);
    if (afterText && time <= lastTime && layout.groups.length === 1) block++;
    [afterText, lastTime] = [false, time];
    const cell = layout.id === undefined ? undefined : cells[layout.id];
    const id = cell !== undefined && /^\d+[.,]0+$/.test(cell) ? `${Number.parseInt(cell, 10)}` : cell;
    const body =
      id === undefined ? bodyNamed(`${block + index}`, group.name || `${block + index + 1}`) : bodyNamed(id, id);
    body.lines.push(line);
    body.times.push(time);
    for (let axis = 0; axis < 3; axis++) body.positions.push(axis < group.axes.length ? read(group.axes[axis]) : 0);
    for (const quantity of ['mass', 'radius'] as const) {
      const column = layout[quantity];
      if (column === undefined || isLost(cells[column])) continue;
      const value = parseNumber(cells[column]) * factors[column];
      body[quantity] = (body[quantity] ?? value) === value ? value : Number.NaN;
    }
    checkPositionCount(++positions, line);
  };

  if (layout.groups.length > 1)
    for (const [index, { name }] of layout.groups.entries()) bodyNamed(`${index}`, name || `${index + 1}`);
  for (const lines = table.lines.copy(); lines.offset < lines.text.length; ) {
    const startsWithHash = lines.text[lines.offset] === '#';
    line = lines.number + 1;
    cells = nextRow(lines, separator) ?? [];
    if ((startsWithHash && !isLost(cells[0])) || !cells.some(isNumber)) {
      afterText = true;
      if (cells.length > 1 && cells.every(isLost)) row++;
      continue;
    }
    if (cells.findLastIndex(Boolean) >= width || (separator === ' ' && cells.length < names.length))
      throw faultAt(
        line,
        `has ${cells.length} columns, and the table ${names.length}. ` +
          (separator === ',' ? 'With decimal commas, separate the columns by semicolons.' : 'Make them agree.'),
      );
    if (layout.id === undefined || !isLost(cells[layout.id]))
      for (const [index, group] of layout.groups.entries())
        if (!group.axes.some((column) => isLost(cells[column]))) add(group, index);
    row++;
  }
  numbers.check(separator !== ',');
  return [...bodies.values()];
}
