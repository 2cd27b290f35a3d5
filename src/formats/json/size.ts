import { badInput } from '../../core/errors.ts';
import { inFull } from '../words.ts';

export const MAX_DEPTH = 64;
const MAX_VALUES = 5e6;

export const TOO_DEEP = `is nested more than ${MAX_DEPTH} levels deep. Check the brackets.`;

/** Where the text that opens at `start` ends. An unclosed one ends with its line, as a quote in a comment must. */
function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"' && text[at] !== '\n') at += text[at] === '\\' ? 2 : 1;
  return at;
}

/** Refuses JSON with too many values, without building any, and gives how deeply it is nested. */
export function measureJson(text: string): number {
  let [values, depth, deepest] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === ']' || character === '}') depth--;
    else if (character === ',') values++;
    else if (character === '[' || character === '{') {
      values++;
      deepest = Math.max(deepest, ++depth);
    }
    if (values > MAX_VALUES)
      throw badInput(`has over ${inFull(MAX_VALUES)} values, the limit for JSON. Is this the right file?`);
  }
  return deepest;
}

const MANY_VALUES = 100_000;

/** Whether data holds more values than anyone would have typed. */
export function isLarge(data: unknown): boolean {
  const values = [data];
  for (const value of values) {
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) continue;
    for (const member of Array.isArray(value) ? value : Object.values(value))
      if (values.push(member) > MANY_VALUES) return true;
  }
  return false;
}
