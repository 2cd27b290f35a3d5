// Parts of schemas that several kinds of scene share, so that one idea has one name, unit and default.
import { vec3 } from './scene.ts';

export const gravityField = vec3.default([0, -9.81, 0]).describe('In m/s².');

/** The names of the fields that an object gives, out of these. */
export const givenOf = (item: object, fields: readonly string[]): string[] =>
  fields.filter((field) => (item as Record<string, unknown>)[field] !== undefined);

/** The arguments of a `refine` that wants exactly one of these fields. */
export function oneOf(what: string, fields: readonly string[]): [(item: object) => boolean, { error: string }] {
  const quoted = fields.map((field) => `"${field}"`);
  const error = `needs exactly one ${what}. Give one of ${quoted.slice(0, -1).join(', ')} and ${quoted.at(-1)}.`;
  return [(item) => givenOf(item, fields).length === 1, { error }];
}
