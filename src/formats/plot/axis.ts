import { log } from '../../core/exponential.ts';
import { clamp, times } from '../../core/numbers.ts';
import { toDigits } from '../words.ts';

export interface Axis {
  low: number;
  high: number;
  ticks: { value: number; label: string }[];
  logarithmic?: boolean;
}

const MOST_INTERVALS = 7;

/** 1, 2 or 5 times a power of ten. */
function roundStep(span: number): number {
  const power = Number(`1e${Math.floor(Math.log10(span / MOST_INTERVALS))}`);
  return power * ([1, 2, 5].find((digit) => digit * power * MOST_INTERVALS >= span) ?? 10);
}

function ticksBetween(low: number, high: number, step: number): Axis['ticks'] {
  const first = Math.ceil(low / step - 1e-6);
  const decimals = clamp(Math.ceil(-Math.log10(step) - 1e-6), 0, 100);
  const plain = decimals <= 6 && Math.max(-low, high) < 1e9;
  return times(Math.floor(high / step + 1e-6) - first + 1, (index) => {
    const value = toDigits((first + index) * step, 12);
    const label = plain || value === 0 ? value.toFixed(plain ? decimals : 0) : value.toExponential();
    return { value, label: label.replace(/^-/, '−') };
  });
}

/** An axis that holds these values and ends on ticks. If they are all but equal, they lie in its middle. */
export function valueAxis(least: number, most: number): Axis {
  const size = Math.max(Math.abs(least), Math.abs(most));
  const room = most - least > Math.max(1e-6 * size, 1e-300) ? 0 : size > 1e-290 ? size / 10 : 1;
  const step = roundStep(most - least + 2 * room);
  const [low, high] = [step * Math.floor((least - room) / step), step * Math.ceil((most + room) / step)];
  return { low, high, ticks: ticksBetween(low, high, step) };
}

/** An axis of whole numbers, from the first to the last. A lone one lies in its middle. */
export function countAxis(first: number, last: number): Axis {
  const [low, high] = first === last ? [first - 0.5, last + 0.5] : [first, last];
  return { low, high, ticks: ticksBetween(low, high, Math.max(1, roundStep(high - low))) };
}

const superscript = (power: number): string =>
  String(power).replace(/./g, (digit) => (digit === '-' ? '⁻' : '⁰¹²³⁴⁵⁶⁷⁸⁹'[Number(digit)]));

/** A logarithmic axis that holds these positive values and ends on powers of ten. */
export function logAxis(least: number, most: number): Axis {
  const exponentOf = (value: number): number => Number(value.toExponential().split('e')[1]);
  const tenTo = (power: number): number => Number(`1e${power}`);
  const first = exponentOf(least);
  const last = Math.max(first + 1, exponentOf(most) + Number(most > tenTo(exponentOf(most))));
  const step = Math.ceil((last - first) / MOST_INTERVALS);
  const ticks = times(Math.ceil((last - first) / step) + 1, (index) => {
    const power = first + index * step;
    return { value: tenTo(power), label: power === 0 ? '1' : `10${superscript(power)}` };
  });
  return { low: ticks[0].value, high: ticks[ticks.length - 1].value, ticks, logarithmic: true };
}

/** How far along an axis a value lies, from 0 to 1. */
export const share = ({ low, high, logarithmic }: Axis, value: number): number =>
  logarithmic ? log(value / low) / log(high / low) : (value - low) / (high - low);
