import { badInput, GambolError } from '../../core/errors.ts';
import { decodeTable, faultAt, quote } from '../text.ts';
import { evenTimes } from './even-times.ts';
import { columnsOf, type Group } from './layout.ts';
import type { Recording, RecordingOptions, Track } from './recording.ts';
import { gatherRows, type Sightings } from './rows.ts';
import { findTable, isRecording } from './table.ts';

const textOf = (bytes: Uint8Array): string => decodeTable(bytes, 'save it as CSV');

/** Whether a file is a table of bodies over time, though perhaps a faulty one. */
export function looksRecorded(bytes: Uint8Array): boolean {
  try {
    return isRecording(textOf(bytes));
  } catch (error) {
    if (error instanceof GambolError) return false;
    throw error;
  }
}

/** Numbers in names count by their value, so that "ball 2" comes before "ball 10". */
function byName(a: Sightings, b: Sightings): number {
  const [first, second] = [a, b].map(({ name }) => name.replace(/\d+/g, (digits) => digits.padStart(20, '0')));
  return first < second ? -1 : Number(first > second);
}

/** Puts a body's rows in order of time. A row that is merely repeated is dropped. */
function trackOf(body: Sightings, timeOf: (written: number) => number, hasIds: boolean): Track {
  const { name, lines, times, positions, mass = 0, radius = 0 } = body;
  const sorted = times.map((_, row) => row).sort((a, b) => times[a] - times[b]);
  const rows = sorted.filter((row, index) => {
    const previous = sorted[index - 1];
    if (times[row] !== times[previous]) return true;
    if ([0, 1, 2].every((axis) => positions[3 * row + axis] === positions[3 * previous + axis])) return false;
    throw faultAt(
      lines[row],
      `puts body ${quote(name)} in a second place at the time of line ${lines[previous]}. ` +
        (hasIds ? 'Give each body its own id' : 'Tell bodies apart by a column named id') +
        ', write times with more digits, and keep each recording in its own file.',
    );
  });
  const ordered = new Float64Array(3 * rows.length);
  for (let at = 0; at < ordered.length; at++) ordered[at] = positions[3 * rows[Math.floor(at / 3)] + (at % 3)];
  return {
    name,
    times: new Float64Array(rows.map((row) => timeOf(times[row]))),
    positions: ordered,
    ...(mass > 0 && { mass }),
    ...(radius > 0 && { radius }),
  };
}

/** Reads a table of the positions of bodies over time, as trackers and spreadsheets save it. Errors name the line. */
export function readRecording(
  bytes: Uint8Array,
  { columns, fps }: RecordingOptions = {},
  warn: (message: string) => void = () => {},
): Recording {
  const text = textOf(bytes);
  const table = findTable(text, columns, warn);
  const { groups, id } = table.layout;
  const isTimed = groups[0].time !== undefined && (fps === undefined || groups[0].frame === undefined);
  if (isTimed && fps !== undefined) warn('has times and no frame numbers, so tracks.fps is not used.');
  if (!isTimed && groups[0].frame === undefined && (id !== undefined || fps === undefined))
    throw faultAt(
      table.lines.number,
      'no column is named time or frame. Name one, in the file or in tracks.columns' +
        (id === undefined ? ', or give tracks.fps if each row is a frame.' : '.'),
    );
  const bodies = gatherRows(table, (group: Group) => (isTimed ? group.time : group.frame));
  if (id !== undefined || groups.every(({ name }) => /\d/.test(name))) bodies.sort(byName);

  const distinct = new Set<number>();
  for (const body of bodies) for (const time of body.times) distinct.add(time);
  const written = [...distinct].sort((a, b) => a - b);
  const times = isTimed ? evenTimes(written) : written.map((frame) => frame / (fps ?? 1));
  const meant = new Map(written.map((time, index) => [time, times[index]]));
  const tracks = bodies.map((body) => trackOf(body, (time) => meant.get(time) as number, id !== undefined));
  const seen = tracks.filter((track) => track.times.length > 0).length;
  if (seen < 2)
    throw badInput(
      `follows ${seen === 1 ? 'one body' : 'no body'}, and a collision takes two. ` +
        'Save all the tracks in one file, side by side or with a column named id.',
    );
  return {
    layout: id === undefined ? 'wide' : 'long',
    columns: columnsOf(table.layout).map((column) => table.names[column]),
    dimensions: groups.some(({ axes }) => axes.length === 3) ? 3 : 2,
    frames: written.length,
    timeUnit: isTimed || fps !== undefined ? 's' : 'frame',
    lengthUnit: groups.flatMap(({ axes }) => axes.flatMap((column) => table.labels[column].unit ?? []))[0],
    tracks,
  };
}
