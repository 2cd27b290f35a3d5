// The overlays' colour scale, and the numbers beside it.
import { linearColor } from '../../core/color.ts';
import type { Quantity, Readings } from '../../core/probe.ts';
import { toDigits } from '../../formats/words.ts';

export const QUANTITIES: Quantity[] = ['velocity', 'force', 'pressure', 'energy'];

/** From 0 to the top. It grows lighter all the way, so it reads without its hues, and its start shows on a dark sky. */
export const STOPS = ['#3534a8', '#8a35b8', '#d9447f', '#ff8a3c', '#ffe95c'];
const LINEAR_STOPS = STOPS.map((stop) => linearColor(stop));

/** The share of the readings that lie under the top, so that a few wild ones do not darken the rest. */
const COVERED = 0.98;
const MOST_SAMPLED = 2000;

export const isVector = (quantity: Quantity): quantity is 'velocity' | 'force' =>
  quantity === 'velocity' || quantity === 'force';

export function sizeAt(readings: Readings, quantity: Quantity, place: number): number {
  const values = readings[quantity];
  if (!isVector(quantity)) return values[place];
  return Math.sqrt(values[3 * place] ** 2 + values[3 * place + 1] ** 2 + values[3 * place + 2] ** 2);
}

export function topsOf(readings: Readings): Record<Quantity, number> {
  const count = readings.energy.length;
  const length = Math.min(count, MOST_SAMPLED);
  const topOf = (quantity: Quantity): number => {
    const sizes = Float64Array.from({ length }, (_, at) =>
      sizeAt(readings, quantity, Math.floor((at * count) / length)),
    );
    const above = sizes.filter((size) => size > 0).sort();
    return above[Math.floor(COVERED * above.length)] ?? 0;
  };
  return { velocity: topOf('velocity'), force: topOf('force'), pressure: topOf('pressure'), energy: topOf('energy') };
}

/** The next round number up. */
export function roundUp(value: number): number {
  if (!(value > 0 && value < Infinity)) return 1;
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 1.5, 2, 3, 4, 6, 8].find((lead) => lead * power >= value) ?? 10);
}

/** Writes the linear red, green and blue for a share of the top. */
export function writeColour(share: number, colours: { [at: number]: number }, place: number): void {
  const along = (share > 0 ? Math.min(share, 1) : 0) * (STOPS.length - 1);
  const stop = Math.min(Math.floor(along), STOPS.length - 2);
  for (let channel = 0; channel < 3; channel++) {
    const low = LINEAR_STOPS[stop][channel];
    colours[3 * place + channel] = low + (along - stop) * (LINEAR_STOPS[stop + 1][channel] - low);
  }
}

/** A share, to two figures. */
export const percent = (share: number): string =>
  share > 0 && share < 1e-4 ? 'under 0.01%' : `${toDigits(100 * share, 2)}%`;

/** To three figures. */
export function figure(value: number): string {
  const size = Math.abs(value);
  const isPlain = size === 0 || (size >= 1e-3 && size < 1e6);
  const text = isPlain
    ? value.toLocaleString('en', { maximumSignificantDigits: 3 })
    : value.toExponential(1).replace(/\.0|\+/g, '');
  return text.replace(/^-/, '−');
}
