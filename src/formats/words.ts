// Numbers, sizes and names, written for people.

export const capital = (words: string): string => words.charAt(0).toUpperCase() + words.slice(1);

/** A count with its thousands set off. */
export const inFull = (count: number): string => count.toLocaleString('en');

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${inFull(count)} ${count === 1 ? one : many}`;

/** Rounds to so many significant digits. */
export const toDigits = (value: number, digits: number): number => Number(value.toPrecision(digits));

/** To the nearest three digits. */
export function formatBytes(bytes: number): string {
  const units = ['bytes', 'kB', 'MB', 'GB', 'TB'];
  const rounded = toDigits(bytes, 3);
  const power = Math.min(Math.floor(Math.log10(Math.max(rounded, 1)) / 3), units.length - 1);
  return `${toDigits(rounded / 1000 ** power, 3)} ${units[power]}`;
}

/** Three digits, rounded up, so that a size that a message suggests is enough. */
export function formatBytesUp(bytes: number): string {
  const [unit, size] = bytes >= 1e9 ? ['GB', 1e9] : bytes >= 1e6 ? ['MB', 1e6] : ['kB', 1e3];
  const steps = bytes >= 100 * size ? 1 : bytes >= 10 * size ? 10 : 100;
  return `${Math.ceil((bytes * steps) / size) / steps} ${unit}`;
}
