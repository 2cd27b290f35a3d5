// What was found in recordings, for reports. Lengths there are in the file's own unit.
import { median, sum } from '../../../../core/numbers.ts';
import { length } from '../../../../core/vector.ts';
import type { Facts } from '../../../../core/world.ts';
import { METRES, type Recording } from '../../../../formats/recordings/recording.ts';
import { toDigits } from '../../../../formats/words.ts';
import { type Findings, findCollisions } from './find.ts';
import { fitRestitution, type Restitution } from './restitution.ts';
import type { TracksSpec } from './schema.ts';
import { brief, type Settled } from './sizes.ts';

export interface Survey {
  recording: Recording;
  findings: Findings;
  /** In the file's unit of length, if that is known. */
  metres?: number;
}

interface Summary {
  noise: number;
  collisions: number;
  ignored: Record<'bounces' | 'tangles' | 'faint', number>;
  contactDistance?: number;
  /** One figure for all the collisions, whatever the model makes of them, and its standard error. */
  restitution?: number;
  restitutionError?: number;
}

const MOST_SHOWN = 20;

export function survey(recording: Recording, spec: Partial<TracksSpec>, warn: (message: string) => void): Survey {
  const { unit = recording.lengthUnit ?? '' } = spec;
  const [metres, stated] = [typeof unit === 'number' ? unit : METRES[unit], METRES[recording.lengthUnit ?? '']];
  if (stated !== undefined && stated !== metres)
    warn(`its header gives lengths in ${recording.lengthUnit}, and tracks.unit, which is used, says ${unit}.`);
  return { recording, metres, findings: findCollisions(recording, spec, warn) };
}

export function summarise(surveys: Survey[], { value, error, isClear }: Restitution): Summary {
  const all = surveys.map(({ findings }) => findings);
  const collisions = isClear.filter(Boolean).length;
  return {
    noise: brief(median(all.map(({ noise }) => noise))),
    collisions,
    ignored: {
      bounces: sum(all.map(({ bounces }) => bounces)),
      tangles: sum(all.map(({ tangles }) => tangles)),
      faint: isClear.length - collisions,
    },
    ...(collisions > 0 && {
      contactDistance: brief(median(all.flatMap(({ contacts }) => contacts.map(({ distance }) => distance)))),
      restitution: brief(value),
      restitutionError: toDigits(error, 2),
    }),
  };
}

/** All that `inspect` says of a recording. Long lists are cut short. */
export function describeSurvey(surveyed: Survey): Facts {
  const { recording, findings, metres } = surveyed;
  const { tracks, layout, columns, frames, timeUnit } = recording;
  const restitution = fitRestitution(findings.contacts);
  const { gravity, drag, friction } = findings.flight;
  const slowing = Object.entries({ gravity: length(gravity), drag, friction }).filter(([, size]) => size > 0);
  const shown = ({ values, source }: Settled): Facts => ({ [source]: values.slice(0, MOST_SHOWN).map(brief) });
  const events = findings.contacts
    .filter((_, index) => restitution.isClear[index])
    .slice(0, MOST_SHOWN)
    .map(({ time, bodies, closing, parting }) => ({
      time: toDigits(time, 7),
      bodies: bodies.map((body) => tracks[body].name),
      closingSpeed: brief(closing),
      restitution: brief(parting / closing),
    }));
  return {
    layout,
    columns: columns.slice(0, MOST_SHOWN),
    bodies: tracks.length,
    names: tracks.slice(0, MOST_SHOWN).map(({ name }) => name),
    frames,
    dimensions: findings.dimensions,
    timeUnit,
    lengthUnit: metres === undefined ? 'not given' : `${metres} m`,
    ...(slowing.length > 0 && { flight: Object.fromEntries(slowing.map(([name, size]) => [name, brief(size)])) }),
    ...summarise([surveyed], restitution),
    ...(events.length > 0 && { radii: shown(findings.radii), masses: shown(findings.masses), events }),
  };
}
