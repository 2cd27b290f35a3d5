// Finds where the numbers of a recording start, and what its columns are called.
import { badInput } from '../../core/errors.ts';
import { most } from '../../core/numbers.ts';
import { findRow, MOST_TITLE_ROWS, nextRow, SEPARATORS } from '../particles/csv.ts';
import { Lines } from '../particles/lines.ts';
import { isNumber, parseNumber } from '../particles/numbers.ts';
import { faultAt, quote } from '../text.ts';
import { guessNames } from './guess.ts';
import { type Label, readLabel, unitOf } from './labels.ts';
import { columnsOf, findLayout, type Layout } from './layout.ts';

export interface Table {
  names: string[];
  labels: Label[];
  layout: Layout;
  separator: string;
  /** At the first row of numbers. */
  lines: Lines;
  /** No row has anything in a column past this many. */
  width: number;
}

const EXAMPLE = '["time", "x1", "y1", "x2", "y2"]';
const ROWS_TO_GUESS_FROM = 5000;
/** What trackers and spreadsheets write where a body was lost. */
const LOST = /^(|[-–—?.]+|-?nan|#?n\/?a|<na>|#[a-z/0]+!|null|none|missing)$/i;

export const isLost = (cell = ''): boolean => LOST.test(cell);

const isData = (cells: string[]): boolean => {
  const numbers = cells.filter(isNumber).length;
  return numbers >= 3 && numbers >= cells.filter((cell) => !isLost(cell)).length - 2 && !cells[0].startsWith('#');
};

/** A title may hold numbers too. A row with words is data only if the next is too, with no numbers under them. */
function startsData(cells: string[], after: Lines, separator: string): boolean {
  if (!isData(cells)) return false;
  const words = [...cells.keys()].filter((column) => !isNumber(cells[column]) && !isLost(cells[column]));
  if (words.length === 0) return true;
  const next = nextRow(new Lines(after.copy().nextFilled() ?? ''), separator);
  return !next || (isData(next) && !words.some((column) => isNumber(next[column] ?? '')));
}

/** The last row of names above the numbers, since a title may mention x and y too. Units may have a row below it. */
function findHeader(text: string): Table | undefined {
  let table: Table | undefined;
  for (const lines = new Lines(text); lines.number < MOST_TITLE_ROWS && lines.offset < text.length; lines.next()) {
    if (table) {
      const cells = nextRow(lines.copy(), table.separator) ?? [];
      const isWhole = table.separator !== ' ' || cells.length === table.width;
      if (isWhole && columnsOf(table.layout).some((column) => isNumber(cells[column] ?? ''))) {
        const { labels } = table;
        return { ...table, layout: findLayout(labels) ?? table.layout, lines };
      }
      for (const [column, label] of table.labels.entries()) label.unit ??= unitOf(cells[column] ?? '');
    }
    for (const separator of SEPARATORS) {
      const names = nextRow(lines.copy(), separator) ?? [];
      const labels = names.some((name) => /x/i.test(name)) ? names.map(readLabel) : [];
      const layout = findLayout(labels);
      if (!layout) continue;
      // TrackMate repeats its names in other words, and its first row is the plainest.
      if (table?.layout.id === undefined || names.length !== table.width)
        table = { names, labels, layout, separator, lines, width: names.length };
      break;
    }
  }
  return undefined;
}

function withNames(names: string[], separator: string, lines: Lines, width: number): Table {
  const labels = names.map(readLabel);
  const layout = findLayout(labels);
  if (layout) return { names, labels, layout, separator, lines, width };
  throw badInput(`tracks.columns names no x and y. Give names such as ${EXAMPLE}, or ["frame", "id", "x", "y"].`);
}

function firstNumbers(text: string): { separator: string; lines: Lines; rows: number[][]; width: number } | undefined {
  const first = findRow(
    text,
    (cells, line, after, separator) => startsData(cells, after, separator) && !line.trimStart().startsWith('#'),
  );
  if (!first) return undefined;
  const rows: number[][] = [];
  for (const lines = first.before.copy(); rows.length < ROWS_TO_GUESS_FROM; ) {
    const cells = nextRow(lines, first.separator);
    if (!cells) break;
    if (isData(cells)) rows.push(cells.map(parseNumber));
  }
  const width = most(rows.map((row) => row.findLastIndex(Number.isFinite) + 1));
  return { separator: first.separator, lines: first.before, rows, width };
}

/** Whether a text is a table of several bodies over time, though perhaps a faulty one. */
export function isRecording(text: string): boolean {
  const layout = findHeader(text)?.layout;
  if (layout) return layout.groups.length > 1 || (layout.groups[0].time ?? layout.groups[0].frame) !== undefined;
  const numbers = firstNumbers(text);
  return numbers !== undefined && guessNames(numbers.rows, numbers.width).length > 0;
}

export function findTable(text: string, columns: string[] | undefined, warn: (message: string) => void): Table {
  const headed = columns ? undefined : findHeader(text);
  if (headed) return headed;
  const numbers = firstNumbers(text);
  if (!numbers)
    throw badInput('has no rows of numbers. Give a table with a time and the x and y of each body on each row.');
  const { separator, lines, rows, width } = numbers;
  const line = lines.number + 1;
  if (columns) {
    if (columns.length === width || columns.length === rows[0].length)
      return withNames(columns, separator, lines, Infinity);
    throw faultAt(line, `has ${width} columns, and tracks.columns names ${columns.length}. Name each, or give "".`);
  }
  const above = text.slice(0, lines.offset).trimEnd().split('\n');
  const names = (nextRow(new Lines(above[above.length - 1]), separator) ?? []).filter(Boolean);
  if (names.length === width && separator !== ' ')
    throw faultAt(
      above.length,
      `no columns of ${quote(names.join(', '))} are named x and y. Name them in tracks.columns, as in ${EXAMPLE}.`,
    );
  const guesses = guessNames(rows, width);
  if (guesses.length === 0)
    throw faultAt(line, `has ${width} columns and no header. Add one, or give tracks.columns, as in ${EXAMPLE}.`);
  if (guesses.length > 1)
    throw faultAt(
      line,
      `has no header, and could hold ${(width - 1) / 2} bodies in a plane or ${(width - 1) / 3} in space. ` +
        `Add one, or give tracks.columns: ${guesses.map((guess) => JSON.stringify(guess)).join(' or ')}.`,
    );
  warn(`line ${line}: with no header, the columns are read as ${guesses[0].join(', ')}. If not, give tracks.columns.`);
  return withNames(guesses[0], separator, lines, width);
}
