import { badInput, type GambolError } from '../core/errors.ts';
import { checkFileSize, TEXT_LIMIT } from './limits.ts';
import { inFull } from './words.ts';

const MAX_LINES = 25e6;

// Bytes 0x80 to 0x9f, where Windows-1252 differs from Latin-1. Some releases of Node decode it as Latin-1.
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** Without a byte-order mark, UTF-16 shows in the zero byte that each ASCII character has on one side. */
function sixteenBitEncoding(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const zeros = [0, 0];
  const head = bytes.subarray(0, 4096);
  head.forEach((byte, index) => {
    if (byte === 0) zeros[index % 2]++;
  });
  if (Math.max(...zeros) <= head.length / 8 || Math.min(...zeros) > Math.max(...zeros) / 8) return undefined;
  return zeros[1] > zeros[0] ? 'utf-16le' : 'utf-16be';
}

function decode(bytes: Uint8Array): string {
  const wide = sixteenBitEncoding(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  const body = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(body);
  } catch {
    const latin = new TextDecoder('windows-1252').decode(body);
    return latin.replace(/[\x80-\x9f]/g, (character) => WINDOWS_1252[character.charCodeAt(0) - 0x80]);
  }
}

/** Stops once it is past the limit. */
function countLines(bytes: Uint8Array): number {
  const counts = [0x0a, 0x0d].map((end) => {
    let count = 0;
    for (let at = bytes.indexOf(end); at >= 0 && count <= MAX_LINES; at = bytes.indexOf(end, at + 1)) count++;
    return count;
  });
  return Math.max(...counts);
}

/**
 * Text as people save it: UTF-8 or UTF-16, with or without a byte-order mark, or else Windows-1252.
 * Every line of the result ends in `\n`, whether it had CRLF, CR or LF.
 */
export function decodeText(bytes: Uint8Array): string {
  checkFileSize(bytes.length, TEXT_LIMIT);
  if (bytes.length > MAX_LINES && countLines(bytes) > MAX_LINES)
    throw badInput(`has over ${inFull(MAX_LINES)} lines, the limit for a text file. Make it smaller.`);
  return decode(bytes)
    .replace(/^\uFEFF+/, '')
    .replace(/\r\r?\n|\r/g, '\n');
}

/** The text of a table of numbers. A binary file is known by its start, and refused with this advice. */
export function decodeTable(bytes: Uint8Array, fix: string): string {
  const checked = (text: string): string => {
    if (text.includes('\0')) throw badInput(`is not text. Unpack it if it is compressed, or ${fix}.`);
    return text;
  };
  checked(decodeText(bytes.subarray(0, 4096)));
  // DOS ended its text files with Ctrl-Z.
  return checked(decodeText(bytes)).replaceAll('\x1a', '');
}

/** Turns the dashes that word processors put in place of a minus sign back into one. */
export const plainMinus = (text: string): string => text.replace(/[\u2010-\u2014\u2212\uFE63\uFF0D]/g, '-');

/** A piece of a user's file, in quotes, made short and printable for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

/** Lines count from 1. */
export const faultAt = (line: number, detail: string): GambolError => badInput(detail, { place: `line ${line}` });
