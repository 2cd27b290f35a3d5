import { badInput } from '../../core/errors.ts';
import type { ParticleFile } from '../../core/particle-file.ts';
import { faultAt, quote } from '../text.ts';
import { Collector } from './collector.ts';
import { guessHeading, type Heading, isHeader, readHeader } from './csv-header.ts';
import { checkFrameCount, checkParticleCount, chooseFrame, Lines } from './lines.ts';
import { isNumber } from './numbers.ts';

/** A comma comes after the others that can separate numbers with decimal commas. A space stands for any run of them. */
export const SEPARATORS = ['\t', ';', '|', ',', ' '];
export const MOST_TITLE_ROWS = 200;

/** Takes the next row, which runs over several lines if a quoted cell does. */
export function nextRow(lines: Lines, separator: string): string[] | undefined {
  let line = lines.next();
  if (line === undefined) return undefined;
  if (separator === ' ')
    return (line.replace(/^\s*#/, '').match(/"[^"]*"|\S+(?:\s+[([][^\s)\]]*[)\]])?/g) ?? []).map(unquote);
  if (!line.includes('"')) return line.split(separator).map((cell) => cell.trim());
  const cell = new RegExp(`( *"(?:[^"]|"")*(?:" *|$)|[^${separator}]*)([${separator}]|$)`, 'y');
  const cells: string[] = [];
  for (let at = 0; ; ) {
    cell.lastIndex = at;
    const [whole, text, end] = cell.exec(line) as RegExpExecArray;
    const isOpen = /^ *"(?:[^"]|"")*$/.test(text);
    if (isOpen && text.length < 4096 && lines.offset < lines.text.length) line += ` ${lines.next()}`;
    else if (isOpen) return line.split(separator).map((each) => each.trim());
    else {
      cells.push(unquote(text.trim()));
      at += whole.length;
      if (end === '') return cells;
    }
  }
}

const unquote = (cell: string): string => (/^".*"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"').trim() : cell);

const isData = (cells: string[]): boolean =>
  cells.length >= 2 && isNumber(cells[0]) && isNumber(cells[1]) && cells.every((cell) => !cell || isNumber(cell));

interface Table extends Heading {
  separator: string;
  /** At the first row of particles. */
  lines: Lines;
  /** No row has anything in a column past this many. */
  width: number;
}

/** The first row near the top that passes a test, with the first separator under which it does. */
export function findRow(
  text: string,
  test: (cells: string[], line: string, after: Lines, separator: string) => boolean,
): { cells: string[]; separator: string; before: Lines; after: Lines } | undefined {
  for (const lines = new Lines(text); lines.number < MOST_TITLE_ROWS; lines.next())
    for (const separator of SEPARATORS) {
      const after = lines.copy();
      const cells = nextRow(after, separator);
      if (!cells) return undefined;
      if (test(cells, lines.copy().next() ?? '', after, separator)) return { cells, separator, before: lines, after };
    }
  return undefined;
}

/** A title may mention x and y too, and then the real header comes before any numbers. */
function isLastHeader(after: Lines): boolean {
  for (const lines = after.copy(); lines.number < MOST_TITLE_ROWS; ) {
    const line = lines.next();
    const splits = SEPARATORS.map((separator) => line?.split(separator).map((cell) => cell.trim()) ?? []);
    if (splits.some(isHeader)) return false;
    if (line === undefined || splits.some((cells) => cells.filter(isNumber).length >= 2)) break;
  }
  return true;
}

function findTable(text: string, warn: (message: string) => void): Table {
  const header = findRow(text, (cells, _, after) => isHeader(cells) && isLastHeader(after));
  if (header) {
    const { cells, separator, before, after } = header;
    const heading = readHeader(cells, before.number + 1, warn);
    const pastUnits = after.copy();
    const isUnits = nextRow(pastUnits, separator)?.every((cell) => !isNumber(cell));
    return { ...heading, separator, lines: isUnits ? pastUnits : after, width: cells.length };
  }
  const first = findRow(text, (cells, line) => isData(cells) && !line.trimStart().startsWith('#'));
  if (!first)
    throw badInput(
      'is neither XYZ, which starts with the number of particles, nor a table with a header that names x and y.',
      { place: 'line 1' },
    );
  const { cells, separator, before } = first;
  const above = text.slice(0, before.offset).trimEnd().split('\n');
  const names = nextRow(new Lines(above[above.length - 1]), separator) ?? [];
  if (names.filter(Boolean).length === cells.filter(Boolean).length && !above[above.length - 1].startsWith('#'))
    throw faultAt(
      above.length,
      `no columns of ${quote(names.join(', '))} are named x and y. Name the positions x, y and z.`,
    );
  return { ...guessHeading(cells, before.number + 1, warn), separator, lines: before, width: cells.length };
}

/** Visits each row of particles. Blank rows, comments and repeats of the header are passed over. */
function eachRow(table: Table, visit: (cells: string[], line: number) => void): void {
  const { separator, columns, width } = table;
  for (const lines = table.lines.copy(); ; ) {
    const [line, isComment] = [lines.number + 1, lines.text[lines.offset] === '#'];
    const cells = nextRow(lines, separator);
    if (!cells) return;
    const isColor = columns.color?.[0] === 0 && /^#[\da-f]{3,8}$/i.test(cells[0]);
    if ((isComment && !isColor) || cells.every((cell) => cell === '')) continue;
    if (!isNumber(cells[columns.position[0]] ?? '') && isHeader(cells)) continue;
    if (/^(total|sum|mean|average):?$/i.test(cells[0]))
      throw faultAt(line, `is a row of ${quote(cells[0])}, and not a particle. Remove it.`);
    if (cells.findLastIndex(Boolean) >= width)
      throw faultAt(
        line,
        `has ${cells.length} columns, and the table ${width}. ` +
          (separator === ',' ? 'With decimal commas, separate the columns by semicolons.' : 'Make them agree.'),
      );
    visit(cells, line);
  }
}

/** Counting the rows takes a small part of the time and none of the memory that reading them does. */
function checkRowCount(table: Table): void {
  const lines = table.lines.copy();
  for (let rows = 1; lines.nextFilled() !== undefined; rows++) checkParticleCount(rows, lines.number);
}

export function readCsv(text: string, wanted: number, warn: (message: string) => void): ParticleFile {
  const table = findTable(text, warn);
  const frameOf = (cells: string[]): string => (table.frame === undefined ? '' : cells[table.frame]);
  const keys = new Set<string>(table.frame === undefined ? [''] : []);
  if (table.frame !== undefined)
    eachRow(table, (cells, line) => {
      if (!frameOf(cells)) throw faultAt(line, 'does not say which frame it is in. Fill that column.');
      // A closing remark is not one more frame.
      if (cells.some(isNumber)) checkFrameCount(keys.add(frameOf(cells)).size, line);
    });
  else checkRowCount(table);
  const frames = Math.max(1, keys.size);
  const frame = chooseFrame(wanted, frames);
  const key = [...keys][frame];
  const collector = new Collector(table.columns);
  let count = 0;
  eachRow(table, (cells, line) => {
    if (frameOf(cells) !== key) return;
    checkParticleCount(++count, line);
    collector.add(cells, line);
  });
  collector.numbers.check(table.separator !== ',');
  const particles = collector.finish();
  if (particles.count === 0) throw faultAt(table.lines.number, 'no rows follow the header. Add one for each particle.');
  return { ...particles, frames, frame };
}
