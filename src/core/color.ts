import * as z from 'zod';
import type { Material } from './take.ts';

/** Shades that look well on a lit ball, and so are softer than those of CSS. */
const NAMED = new Map([
  ['white', '#f4f1e8'],
  ['black', '#17181c'],
  ['grey', '#8a8f98'],
  ['gray', '#8a8f98'],
  ['red', '#d2232a'],
  ['orange', '#f07818'],
  ['yellow', '#f5c211'],
  ['green', '#1f9d4d'],
  ['cyan', '#19b5c9'],
  ['blue', '#1f56c9'],
  ['purple', '#6f35a8'],
  ['pink', '#f279ad'],
  ['maroon', '#7d1f2b'],
  ['brown', '#7a4a26'],
]);

export const isColor = (text: string): boolean =>
  NAMED.has(text.toLowerCase()) || /^#([\da-f]{3}|[\da-f]{6}|[\da-f]{8})$/i.test(text);

export const COLOR_HELP = `"#rrggbb", "#rrggbbaa" or one of ${[...NAMED.keys()].join(', ')}`;

export const colorField = z.string().refine(isColor, {
  error: ({ input }) => `${JSON.stringify(String(input).slice(0, 40))} is not a colour. Give ${COLOR_HELP}.`,
});

/** sRGB's curve as a polynomial, good to 0.002, since `**` differs between JavaScript engines. */
export const toLinear = (value: number): number => value * (value * (value * 0.305306011 + 0.682171111) + 0.012522878);

/** `#rrggbb` or `#rrggbbaa`, from a text that `isColor`. */
export const hexOf = (text: string): string =>
  (NAMED.get(text.toLowerCase()) ?? text).replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3');

/** sRGB's own curve. It is rounded, since the last bits of `**` differ between JavaScript engines. */
const toLinearExactly = (value: number): number =>
  Number((value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4).toFixed(5));

function channelsOf(text: string, curve: (value: number) => number): Material['color'] {
  const pairs = hexOf(text).slice(1).match(/../g) as string[];
  const [red, green, blue, opacity = 1] = pairs.map((pair) => Number.parseInt(pair, 16) / 255);
  return [curve(red), curve(green), curve(blue), opacity];
}

/** Linear red, green, blue and opacity, from a text that `isColor`. */
export const linearColor = (text: string): Material['color'] => channelsOf(text, toLinear);

/** The same, to five places. A liquid's tint is raised to a power by its depth, and the error with it. */
export const exactLinearColor = (text: string): Material['color'] => channelsOf(text, toLinearExactly);
