import { composed } from '../../core/accents.ts';
import { isRecord } from './path.ts';

/**
 * Data in which texts that differ only in how their accents are encoded are all written as the first of them is. A goal
 * then finds the body that it names, and the outputs still have the user's own spelling. The original is left as it was.
 */
export function withOneSpelling<Data>(data: Data): Data {
  const firsts = new Map<string, string>();
  const spell = (text: string): string => {
    if (!/[^ -~]/.test(text)) return text;
    if (!firsts.has(composed(text))) firsts.set(composed(text), text);
    return firsts.get(composed(text)) as string;
  };
  const respell = (value: unknown): unknown => {
    if (typeof value === 'string') return spell(value);
    if (Array.isArray(value)) return value.every((item) => typeof item === 'number') ? value : value.map(respell);
    if (!isRecord(value) || Object.getPrototypeOf(value) !== Object.prototype) return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [spell(key), respell(member)]));
  };
  return respell(data) as Data;
}
