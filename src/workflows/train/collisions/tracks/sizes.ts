// Settles the radii and the masses, between what is given and what the contacts show.
import { badInput } from '../../../../core/errors.ts';
import { median } from '../../../../core/numbers.ts';
import type { Track } from '../../../../formats/recordings/recording.ts';
import { toDigits } from '../../../../formats/words.ts';
import { distanceMiss, inferMasses, inferRadii, type Miss, shareMiss } from './bodies.ts';
import type { Contact } from './contact.ts';
import type { TracksSpec } from './schema.ts';

/** A value for each body. */
export interface Settled {
  values: number[];
  source: 'given' | 'inferred';
}

/** The share by which given values may be off, on top of the noise. */
const LEEWAY = 0.05;

export const brief = (value: number): number => toDigits(value, 4);

/** From the recipe, or else from the file's own column. */
export function givenValues(
  spec: Partial<TracksSpec>,
  field: 'masses' | 'radii',
  tracks: Track[],
): number[] | undefined {
  const given = spec[field];
  if (typeof given === 'number') return tracks.map(() => given);
  if (given && given.length !== tracks.length)
    throw badInput(
      `follows ${tracks.length} bodies, and tracks.${field} lists ${given.length}. Give one for each, or one number for all.`,
    );
  const own = tracks.flatMap((track) => track[field === 'masses' ? 'mass' : 'radius'] ?? []);
  return given ?? (own.length === tracks.length ? own : undefined);
}

export const missesOf = (
  contacts: Contact[],
  values: number[],
  compare: (contact: Contact, first: number, second: number) => Miss,
): Miss[] => contacts.map((contact) => compare(contact, values[contact.bodies[0]], values[contact.bodies[1]]));

const mostAgree = (misses: Miss[], leeway: (index: number) => number): boolean =>
  misses.filter(({ by, doubt }, index) => Math.abs(by) < 3 * doubt + leeway(index)).length >= 0.7 * misses.length;

export function settleRadii(
  count: number,
  contacts: Contact[],
  given: number[] | undefined,
  warn: (message: string) => void,
): Settled {
  if (given) {
    const leeway = (index: number): number => LEEWAY * contacts[index].distance;
    if (mostAgree(missesOf(contacts, given, distanceMiss), leeway)) return { values: given, source: 'given' };
    const ratio = median(contacts.map(({ bodies: [a, b], distance }) => distance / (given[a] + given[b])));
    const hint = Math.abs(ratio - 0.5) < LEEWAY ? 'Are they diameters?' : "Are they in the file's unit, and in order?";
    warn(
      `bodies touch with their centres ${brief(median(contacts.map(({ distance }) => distance)))} apart, ` +
        `${brief(ratio)} times what the given radii add up to. ${hint} The measured distances are used.`,
    );
  }
  return { values: inferRadii(count, contacts), source: 'inferred' };
}

export function settleMasses(
  count: number,
  contacts: Contact[],
  given: number[] | undefined,
  warn: (message: string) => void,
): Settled {
  if (given && mostAgree(missesOf(contacts, given, shareMiss), () => LEEWAY)) return { values: given, source: 'given' };
  const values = inferMasses(count, contacts);
  if (given) {
    const misses = missesOf(contacts, given, shareMiss).map(({ by, doubt }) => Math.abs(by) / (doubt + LEEWAY));
    const [a, b] = contacts[misses.indexOf(misses.toSorted((x, y) => x - y)[Math.floor(0.8 * misses.length)])].bodies;
    warn(
      `the given masses do not balance the momentum: masses[${b}] is ${brief(given[b] / given[a])} times masses[${a}], ` +
        `and the tracks say ${brief(values[b] / values[a])}. Are they in one unit, and in order? The tracks' are used.`,
    );
  }
  return { values, source: 'inferred' };
}
