// Small helpers on numbers and lists of them.

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

export const square = (value: number): number => value * value;

/** The part after the point, from 0 up to 1, for negative numbers too. */
export const fraction = (value: number): number => value - Math.floor(value);

/** Rises from 0 at 0 to 1 at 1, level at both ends and beyond them. */
export function ease(value: number): number {
  const share = clamp(value, 0, 1);
  return share * share * (3 - 2 * share);
}

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** 0 for an empty list. */
export const mean = (values: readonly number[]): number => sum(values) / (values.length || 1);

/** The upper of the middle two in a list of even length, and 0 for an empty one. */
export const median = (values: ArrayLike<number>): number => Float64Array.from(values).sort()[values.length >> 1] ?? 0;

export const least = (values: readonly number[]): number => values.reduce((a, b) => Math.min(a, b), Infinity);

export const most = (values: readonly number[]): number => values.reduce((a, b) => Math.max(a, b), -Infinity);

/** The first item with the highest score. */
export function best<Item>(items: readonly Item[], score: (item: Item) => number): Item {
  const scores = items.map(score);
  return items[Math.max(0, scores.indexOf(most(scores)))];
}

/** `make(0)` to `make(count - 1)`. */
export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  const items: Item[] = [];
  for (let index = 0; index < count; index++) items.push(make(index));
  return items;
}

/** Rounds to so many significant figures. */
export const toFigures = (value: number, figures: number): number => Number(value.toPrecision(figures));

/** A measure for people to read, in a message or a report. */
export const brief = (value: number): number => toFigures(value, 3);

/** The same, for a size or a time that a user may want to copy into a scene. */
export const fourFigures = (value: number): number => toFigures(value, 4);
