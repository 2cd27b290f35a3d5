// Plain data with typed arrays in it, as bytes that give back every bit, and that show any damage.
//
// A parcel is three little-endian words (the length of its JSON, that JSON's checksum, and the checksum of the JSON and
// the arrays), the JSON, and each array's bytes. The checksums go on from the parcel before, so the last of a file
// vouches for all.
import { checksum } from '../../core/digest.ts';
import type { NumberArray } from '../../core/keeper.ts';

const ARRAYS = { Uint8Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array };
const HEAD_BYTES = 12;

/** Stands in the JSON for what JSON cannot hold: an array by its type and length, or else `undefined` or a number. */
interface Stub {
  $: string;
  length?: number;
}

/** Where the next parcel of a file starts. */
export interface Mark {
  position: number;
  checksum: number;
}

interface ReadableFile {
  readonly size: number;
  read(position: number, length: number): Promise<Uint8Array>;
}

const bytesOf = ({ buffer, byteOffset, byteLength }: NumberArray): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** The chunks are views of the value's arrays. `end` is the mark after them. */
export function packParcel(value: object, from: Mark): { chunks: Uint8Array[]; end: Mark } {
  const arrays: Uint8Array[] = [];
  const withStubs = (_key: string, part: unknown): unknown => {
    if (ArrayBuffer.isView(part)) {
      const array = part as NumberArray;
      arrays.push(bytesOf(array));
      return { $: array[Symbol.toStringTag], length: array.length };
    }
    if (Object.is(part, -0)) return { $: '-0' };
    return part === undefined || (typeof part === 'number' && !Number.isFinite(part)) ? { $: String(part) } : part;
  };
  const json = new TextEncoder().encode(JSON.stringify(value, withStubs));
  const ofJson = checksum(json, from.checksum);
  const ofAll = arrays.reduce((sum, bytes) => checksum(bytes, sum), ofJson);
  const chunks = [bytesOf(Uint32Array.of(json.length, ofJson, ofAll)), json, ...arrays];
  const position = chunks.reduce((total, { length }) => total + length, from.position);
  return { chunks, end: { position, checksum: ofAll } };
}

/** Whether a file starts with this line of ASCII, which no checksum covers. */
export const startsWith = async (file: ReadableFile, header: string): Promise<boolean> =>
  new TextDecoder().decode(await file.read(0, Math.min(file.size, header.length))) === header;

/** Gives the value with its arrays still empty, or nothing if it is not JSON or they would not fit in `room` bytes. */
function parseStubs(json: Uint8Array, room: number): { value: unknown; arrays: NumberArray[] } | undefined {
  const arrays: NumberArray[] = [];
  let bytes = 0;
  try {
    const value = JSON.parse(new TextDecoder().decode(json), (_key, part: Partial<Stub> | null) => {
      if (part?.$ === undefined) return part;
      if (part.length === undefined) return part.$ === 'undefined' ? undefined : Number(part.$);
      const Type = ARRAYS[part.$ as keyof typeof ARRAYS];
      bytes += part.length * Type.BYTES_PER_ELEMENT;
      if (!(Number.isInteger(part.length) && bytes <= room)) throw new RangeError();
      return arrays[arrays.push(new Type(part.length)) - 1];
    });
    return { value, arrays };
  } catch {
    return undefined;
  }
}

/** Gives nothing if the parcel is damaged or cut short. */
export async function readParcel(file: ReadableFile, from: Mark): Promise<{ value: unknown; end: Mark } | undefined> {
  let { position } = from;
  const take = async (length: number): Promise<Uint8Array | undefined> => {
    position += length;
    return position <= file.size ? file.read(position - length, length) : undefined;
  };
  const head = await take(HEAD_BYTES);
  if (!head) return undefined;
  const [jsonBytes, ofJson, ofAll] = new Uint32Array(head.buffer);
  const json = await take(jsonBytes);
  if (!json || checksum(json, from.checksum) !== ofJson) return undefined;

  const parsed = parseStubs(json, file.size - position);
  if (!parsed) return undefined;
  const { value, arrays } = parsed;
  let sum = ofJson;
  for (const array of arrays) {
    const bytes = await take(array.byteLength);
    if (!bytes) return undefined;
    bytesOf(array).set(bytes);
    sum = checksum(bytes, sum);
  }
  return sum === ofAll ? { value, end: { position, checksum: sum } } : undefined;
}
