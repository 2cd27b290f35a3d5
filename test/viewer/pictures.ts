export type Colour = [red: number, green: number, blue: number];

/** Pixels in reading order. */
export type Picture = Colour[];

export function toPicture(rgba: Uint8Array): Picture {
  return Array.from({ length: rgba.length / 4 }, (_, i) => [rgba[4 * i], rgba[4 * i + 1], rgba[4 * i + 2]]);
}

export const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

export const brightness = ([red, green, blue]: Colour): number => (red + green + blue) / 3;

/** The indices of the pixels that show a magenta block. */
export const magentaPixels = (picture: Picture): number[] =>
  picture.flatMap(([red, green, blue], i) => (red > green + 30 && blue > green + 30 ? [i] : []));

/** The mean difference of a channel, from 0 to 255. */
export const difference = (a: Picture, b: Picture): number =>
  mean(a.flatMap((colour, i) => colour.map((value, channel) => Math.abs(value - b[i][channel]))));

export function correlation(a: number[], b: number[]): number {
  const covariance = (u: number[], v: number[]) => mean(u.map((value, i) => value * v[i])) - mean(u) * mean(v);
  return covariance(a, b) / Math.sqrt(covariance(a, a) * covariance(b, b));
}
