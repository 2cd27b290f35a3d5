// Tells a user's change to a scene or a recipe from what a later release has added to its schema.
import type * as z from 'zod';
import { childOf, formatPath, isRecord } from '../../formats/json/path.ts';
import { withOneSpelling } from '../../formats/json/spellings.ts';

const NOTES: PropertyKey[] = ['description', '$schema'];
/** A longer value is not quoted. */
const MOST_LETTERS = 60;

/**
 * What a checkpoint stored, with this release's defaults and one spelling for each name, as in what it is compared
 * with. If this release would refuse it, it gets no defaults, and so differs.
 */
export const withDefaults = (schema: z.ZodType, stored: unknown): unknown =>
  withOneSpelling(schema.safeParse(stored).data ?? stored);

/** The first difference that matters, as a clause such as "seed was 1 and is now 7". */
export function findChange(before: unknown, now: unknown, path: PropertyKey[] = []): string | undefined {
  if (before === now) return undefined;
  const areLists = Array.isArray(before) && Array.isArray(now) && before.length === now.length;
  if (!areLists && !(isRecord(before) && isRecord(now))) {
    const [was, is] = [before, now].map((value) => JSON.stringify(value) ?? 'left out');
    const isBrief = Math.max(was.length, is.length) <= MOST_LETTERS;
    return `${formatPath(path) ?? 'everything'} ${isBrief ? `was ${was} and is now ${is}` : 'has changed'}`;
  }
  for (const key of areLists ? now.keys() : Object.keys({ kind: '', ...before, ...now })) {
    const change = !NOTES.includes(key) && findChange(childOf(before, key), childOf(now, key), [...path, key]);
    if (change) return change;
  }
  return undefined;
}
