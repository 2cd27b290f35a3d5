import * as z from 'zod';
import { GambolError, locate } from '../../core/errors.ts';
import type { ParticleFile } from '../../core/particle-file.ts';
import { byAxis } from '../../core/vector.ts';
import type { Facts } from '../../core/world.ts';
import { checkData } from '../../formats/json/check.ts';
import { readParticles } from '../../formats/particles/index.ts';
import { looksRecorded, readRecording } from '../../formats/recordings/index.ts';
import { decodeText } from '../../formats/text.ts';
import type { Source } from '../host.ts';
import { withOverrides } from '../open-scene.ts';
import { type TracksSpec, tracksSchema } from '../train/collisions/tracks/schema.ts';
import { describeSurvey, survey } from '../train/collisions/tracks/survey.ts';
import type { InspectOptions, Report } from '../types.ts';
import { collectWarnings } from '../warnings.ts';

type Warn = (message: string) => void;

const MOST_SPECIES_SHOWN = 20;
/** In a larger file of particles, collisions are looked for only if a field of `tracks` is set. */
const MOST_POSITIONS_SEARCHED = 1e6;

function range(values: Float64Array, first = 0, stride = 1): { min: number; max: number } {
  let [min, max] = [Infinity, -Infinity];
  for (let index = first; index < values.length; index += stride) {
    min = Math.min(min, values[index]);
    max = Math.max(max, values[index]);
  }
  return { min, max };
}

function boundsOf(vectors: Float64Array): object {
  return { min: byAxis((axis) => range(vectors, axis, 3).min), max: byAxis((axis) => range(vectors, axis, 3).max) };
}

function countSpecies(species: string[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const name of species) counts.set(name, (counts.get(name) ?? 0) + 1);
  const shown = [...counts].slice(0, MOST_SPECIES_SHOWN);
  const others = shown.reduce((left, [, count]) => left - count, species.length);
  return Object.fromEntries(others > 0 ? [...shown, ['(others)', others]] : shown);
}

function describe(file: ParticleFile): object {
  const { count, dimensions, frames, positions, velocities, masses, radii, species, colors, cell } = file;
  const given = Object.entries({ positions, velocities, masses, radii, species, colors });
  return {
    particles: count,
    dimensions,
    frames,
    gives: given.filter(([, values]) => values).map(([name]) => name),
    bounds: boundsOf(positions),
    ...(velocities && { velocities: boundsOf(velocities) }),
    ...(masses && { masses: range(masses) }),
    ...(radii && { radii: range(radii) }),
    ...(species && { species: countSpecies(species) }),
    ...(cell && { cell }),
  };
}

/** A table's layout has a line with one number on it near the top. */
const LONE_COUNT = /^[ \t]*\d+[^\d\n]*$/m;

const overridesSchema = z.strictObject({ tracks: tracksSchema.omit({ file: true }).default({}) });

function describeRecording(bytes: Uint8Array, spec: Partial<TracksSpec>, warn: Warn): Facts {
  return describeSurvey(survey(readRecording(bytes, spec, warn), spec, warn));
}

/** What a reader makes of a file and has to say of it, or why it cannot. */
function attempt<Value>(read: (warn: Warn) => Value): { value?: Value; fault?: GambolError; notes: string[] } {
  const notes: string[] = [];
  try {
    return { value: read((message) => notes.push(message)), notes };
  } catch (error) {
    if (error instanceof GambolError) return { fault: error, notes };
    throw error;
  }
}

/** A table may be both particles for a scene and a recording to learn from, as our own tracks are. */
function understand(
  bytes: Uint8Array,
  spec: Partial<TracksSpec>,
): { facts: Facts & { kind: string }; notes: string[] } {
  const isAsked = Object.keys(spec).length > 0;
  const { value: file, fault, notes } = attempt((warn) => readParticles(bytes, 0, warn));
  const isLarge = file !== undefined && file.count * file.frames > MOST_POSITIONS_SEARCHED;
  const isRecorded = isAsked || (file?.format !== 'xyz' && !isLarge && looksRecorded(bytes));
  const recording = isRecorded ? attempt((warn) => describeRecording(bytes, spec, warn)) : undefined;
  if (recording?.fault && (isAsked || !file)) throw recording.fault;
  if (recording?.value && (!file || spec.columns || recording.value.layout === 'wide'))
    return { facts: { kind: 'recording', ...recording.value }, notes: recording.notes };
  if (!file) throw fault;
  const facts = { kind: 'particle-file', format: file.format, ...describe(file) };
  if (!recording?.value) return { facts, notes };
  return { facts: { ...facts, recording: recording.value }, notes: [...notes, ...recording.notes] };
}

/** Whether a file whose name does not say so holds a recording. */
export const holdsRecording = async (source: Source): Promise<boolean> =>
  source.read().then(
    (bytes) => !LONE_COUNT.test(decodeText(bytes.subarray(0, 512)).replace(/\n.*$/, '')) && looksRecorded(bytes),
    () => false,
  );

/** Says what was understood from the first frame of an XYZ or CSV file, and which collisions a recording holds. */
export async function inspectParticles(source: Source, options: InspectOptions): Promise<Report> {
  try {
    const { tracks } = checkData(overridesSchema, withOverrides({}, { overrides: options.overrides }));
    const { facts, notes } = understand(await source.read(), tracks);
    const { warnings, warn } = collectWarnings(options);
    for (const note of notes) warn(`${source.name}: ${note}`);
    return { ...facts, warnings };
  } catch (error) {
    throw locate(error, { file: source.name });
  }
}
