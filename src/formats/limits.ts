// How large a file may be. docs/input.md lists these, with the limits that each reader and world sets.
import { badInput } from '../core/errors.ts';
import { inFull } from './words.ts';

export interface SizeLimit {
  bytes: number;
  what: string;
  fix: string;
}

export const JSON_LIMIT: SizeLimit = { bytes: 64e6, what: 'a scene or other JSON', fix: 'Is this the right file?' };
/** Below the longest string that any JavaScript engine allows. */
export const TEXT_LIMIT: SizeLimit = { bytes: 500e6, what: 'a text file', fix: 'Make it smaller.' };
const ANY_LIMIT: SizeLimit = { bytes: 2e9, what: 'a file', fix: 'Make it smaller.' };

/** The limit that a file's name suggests, by which it is refused before it is read. */
export function limitFor(fileName: string): SizeLimit {
  if (/\.json$/i.test(fileName)) return JSON_LIMIT;
  return /\.([ct]sv|txt|dat|(ex|ext)?xyz|obj|mtl|gltf)$/i.test(fileName) ? TEXT_LIMIT : ANY_LIMIT;
}

export function checkFileSize(bytes: number, { bytes: most, what, fix }: SizeLimit): void {
  if (bytes > most) throw badInput(`is over ${inFull(most / 1e6)} MB, the limit for ${what}. ${fix}`);
}

/** Joins the pieces of a download or a pipe, whose size is not known in advance, and stops at the limit. */
export async function gather(pieces: AsyncIterable<Uint8Array>, limit: SizeLimit): Promise<Uint8Array> {
  const kept: Uint8Array[] = [];
  let size = 0;
  for await (const piece of pieces) {
    size += piece.length;
    checkFileSize(size, limit);
    kept.push(piece);
  }
  const whole = new Uint8Array(size);
  for (const piece of kept.reverse()) {
    size -= piece.length;
    whole.set(piece, size);
  }
  return whole;
}
