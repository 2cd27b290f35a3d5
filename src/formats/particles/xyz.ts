import type { ParticleFile } from '../../core/particle-file.ts';
import { faultAt, quote } from '../text.ts';
import { Collector, type Columns } from './collector.ts';
import { isHeader } from './csv-header.ts';
import { checkFrameCount, checkParticleCount, chooseFrame, Lines } from './lines.ts';
import { isNumber } from './numbers.ts';
import { findSlips, readCell, readPairs, readProperties } from './xyz-comment.ts';

const COUNT = /^\+?(\d+)(?:\s+(?:atoms?|particles?)|\s*[#!].*)?;*$/i;

const MOST_TITLE_LINES = 10;

const splitRow = (row: string): string[] =>
  row.includes('"') || row.includes(';')
    ? (row.match(/"[^"]*"|[^\s;]+/g) ?? []).map((cell) => cell.replace(/^"|"$/g, ''))
    : row.split(/\s+/);

/** The start of the text, or of a count that has only a few lines of words above it. */
function pastTitle(text: string): Lines {
  for (const lines = new Lines(text); lines.number <= MOST_TITLE_LINES; ) {
    const before = lines.copy();
    const line = lines.nextFilled();
    if (line !== undefined && COUNT.test(line)) return before;
    const cells = line?.split(/[\s,;]+/) ?? [];
    const numbers = cells.filter(isNumber).length;
    const isRow = numbers > 1 && numbers >= cells.filter(Boolean).length - 1;
    if (line === undefined || line.includes('=') || isHeader(cells) || isRow) break;
  }
  return new Lines(text);
}

/** Takes the line after a count. It may be empty, but in a double-spaced file the comment is the one after that. */
function takeComment(lines: Lines): string {
  const comment = lines.next() ?? '';
  if (comment.trim() !== '') return comment;
  const ahead = lines.copy();
  const [next = '', gap] = [ahead.next()?.trim(), ahead.next()?.trim()];
  const [, second = '', third = ''] = splitRow(next);
  const isRow = !next.includes('=') && isNumber(second) && isNumber(third);
  return gap === '' && !isRow && !COUNT.test(next) ? (lines.next() ?? '') : comment;
}

/** A table's title may look like a count, but what follows it is a header or has commas. */
export function isXyz(text: string): boolean {
  const lines = pastTitle(text);
  const [first = '', second = '', third = ''] = [lines.nextFilled(), takeComment(lines), lines.nextFilled()];
  if (/\b(Lattice|Properties)\s*=/.test(`${first} ${second}`)) return true;
  const isAtom = /^[A-Z][a-z]?(;[-−+\d.,eE]+){3};*$/.test(third) && !isHeader(second.split(';'));
  return COUNT.test(first) && (isAtom || !/;|,\s|,\S*,/.test(third)) && !isHeader(third.split(/[\s,]+/));
}

interface Place {
  count: number;
  /** Just after the count. */
  lines: Lines;
}

/** Finds every whole frame. A run that is still being written may end in part of one. */
function findFrames(text: string, warn: (message: string) => void): Place[] {
  const lines = pastTitle(text);
  const frames: Place[] = [];
  for (let head = lines.nextFilled(); head !== undefined; head = lines.nextFilled()) {
    const [count, previous] = [Number(COUNT.exec(head)?.[1]), frames.at(-1)];
    if (Number.isNaN(count))
      throw faultAt(
        lines.number,
        previous
          ? `${quote(head)} follows the ${previous.count} particles that line ${previous.lines.number} counts. ` +
              'Correct that count, or remove this line.'
          : `${quote(head)} is not a number of particles. An XYZ file starts with that, on a line of its own.`,
      );
    checkParticleCount(count, lines.number);
    checkFrameCount(frames.length + 1, lines.number);
    const frame = { count, lines: lines.copy() };
    takeComment(lines);
    let rows = 0;
    for (let row: string | undefined; rows < count; rows++) {
      row = lines.nextFilled();
      if (row === undefined || COUNT.test(row)) break;
    }
    if (rows === count) {
      frames.push(frame);
      continue;
    }
    const cause = `counts ${count} particles, and ${rows} follow its comment line`;
    if (!previous || lines.nextFilled() !== undefined)
      throw faultAt(frame.lines.number, `${cause}. Correct the count, or add what is missing.`);
    warn(`line ${frame.lines.number}: ${cause}. That last frame is left out.`);
  }
  return frames;
}

/** Without Properties, a row is a species and a position, and whatever follows has no agreed meaning. */
function plainColumns(cells: string[]): Columns {
  if (cells.length === 3 && !isNumber(cells[0])) return { species: 0, position: [1, 2] };
  return cells.length === 3 ? { position: [0, 1, 2] } : { species: 0, position: [1, 2, 3] };
}

export function readXyz(text: string, wanted: number, warn: (message: string) => void): ParticleFile {
  const frames = findFrames(text, warn);
  const frame = chooseFrame(wanted, frames.length);
  const { count, lines } = frames[frame];
  if (count === 0) throw faultAt(lines.number, 'this frame has no particles. Give one that has some.');
  const pairs = readPairs(takeComment(lines));
  const cell = readCell(pairs, lines.number);
  for (const slip of findSlips(pairs)) warn(`line ${lines.number}: ${slip}`);
  const properties = pairs.get('properties');
  const declared = properties?.includes(':') ? readProperties(properties, lines.number) : undefined;
  const first = splitRow(lines.copy().nextFilled() ?? '');
  if (!declared && first.length > 4 && isNumber(first[4]))
    warn(`line ${lines.number}: no Properties names the columns, so those after the position are not read.`);

  const collector = new Collector(declared?.columns ?? plainColumns(first));
  for (let row = 0; row < count; row++) {
    const cells = splitRow((lines.nextFilled() ?? '').replace(/\s#\s.*/, '').trimEnd());
    if (declared && cells.length !== declared.width)
      throw faultAt(
        lines.number,
        `has ${cells.length} columns, and Properties lists ${declared.width}. Make them agree.`,
      );
    if (!declared && Math.min(cells.length, 4) !== Math.max(3, Math.min(first.length, 4)))
      throw faultAt(lines.number, `has ${cells.length} columns. Give each particle a species, x, y and z.`);
    collector.add(cells, lines.number);
  }
  collector.numbers.check(true);
  return { ...collector.finish(), ...(cell && { cell }), frames: frames.length, frame };
}
