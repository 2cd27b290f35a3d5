import { quote } from '../text.ts';

/** A field's path as a user would type it, such as `obstacles[0].mesh.file`. The whole document has none. */
export function formatPath(path: readonly PropertyKey[]): string | undefined {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    return /^[\p{L}\d_$-]{1,40}$/u.test(String(step)) ? `.${String(step)}` : `[${quote(String(step))}]`;
  });
  return steps.join('').replace(/^\./, '') || undefined;
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** An object's own field or a list's item, never an inherited one. */
export const childOf = (parent: unknown, key: PropertyKey): unknown =>
  typeof parent === 'object' && parent !== null && Object.hasOwn(parent, key) ? Reflect.get(parent, key) : undefined;

/** A value in a few words, for saying what was found. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (Array.isArray(value)) return value.length === 0 ? 'an empty list' : `a list of ${value.length}`;
  return isRecord(value) ? 'an object' : String(value);
}
